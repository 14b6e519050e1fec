#include "scheduler/words.hpp"

#include "base/quantity.hpp"
#include "base/text.hpp"

namespace tenure::scheduler {

Resource first_over(const Resources& amount, const Resources& limit) {
  if (amount.gpus > limit.gpus) return Resource::gpus;
  if (amount.cpus > limit.cpus) return Resource::cpus;
  return amount.memory > limit.memory ? Resource::memory : Resource::gpus;
}

std::string number_of(const Resources& amounts, Resource which) {
  if (which == Resource::gpus) return to_text(amounts.gpus);
  return which == Resource::cpus ? to_text(amounts.cpus) : to_text(amounts.memory);
}

std::string in_words(const Resources& amounts, Resource which) {
  const std::string number = number_of(amounts, which);
  if (which == Resource::memory) return number + " of memory";
  return number + (which == Resource::gpus ? " GPU" : " CPU") + (number == "1" ? "" : "s");
}

std::string in_words(const Resources& amounts) {
  std::vector<std::string> parts;
  if (amounts.gpus || !amounts.any()) parts.push_back(in_words(amounts, Resource::gpus));
  if (amounts.cpus) parts.push_back(in_words(amounts, Resource::cpus));
  if (amounts.memory) parts.push_back(in_words(amounts, Resource::memory));
  return some_of(parts);
}

std::string some_of(const std::vector<std::string>& items, std::string_view last) {
  constexpr std::size_t most_named = 6;
  std::vector<std::string_view> words(items.begin(), items.end());
  std::string rest;
  if (words.size() > most_named) {
    words.resize(most_named - 1);
    words.emplace_back(rest = fmt::format("{} more", items.size() - words.size()));
  }
  return listed(words, last);
}

}  // namespace tenure::scheduler
