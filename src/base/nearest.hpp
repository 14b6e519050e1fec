#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tenure {

// The known word that takes the fewest slips of the hand to turn into `word`, ignoring case.
// Empty only when nothing is known.
std::string_view nearest(std::string_view word, std::span<const std::string_view> known);

// `unknown KIND 'gpsu'; did you mean 'gpus'?` When nothing is close, it names the nearest all the
// same, and lists the choices if they are few.
std::string unknown_word(std::string_view kind, std::string_view word,
                         std::span<const std::string_view> known);

// The same, for any range of strings.
template <class Names>
std::string unknown_name(std::string_view kind, std::string_view name, const Names& known) {
  std::vector<std::string_view> words;
  for (const auto& word : known) words.emplace_back(word);
  return unknown_word(kind, name, words);
}

}  // namespace tenure
