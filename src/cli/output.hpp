#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include "base/quantity.hpp"
#include "cli/client.hpp"

namespace tenure::cli {

inline const Parameter json_flag{"--json", "Print JSON instead"};

Result<> print_json(std::string_view text);

// Prints a reply: as it came under `--json`, else through `render`.
template <class Reply>
Result<int> present(const Arguments& arguments, std::string_view body,
                    std::string (*render)(const Reply&)) {
  if (arguments.has("--json")) {
    TRY(print_json(body));
  } else {
    fmt::print("{}", render(TRY(read_reply<Reply>(body))));
  }
  return 0;
}

// Makes the call, and presents its reply.
template <class Reply>
Result<int> show(const Arguments& arguments, const Call& call,
                 std::string (*render)(const Reply&)) {
  return present(arguments, TRY(send(call)), render);
}

// The last line of every view of cards that are stand-ins.
std::string simulated_note(bool simulated);

template <class Entry>
std::string simulated_note(const std::vector<Entry>& entries) {
  return simulated_note(std::ranges::any_of(entries, &Entry::simulated));
}

// These are for reading at a glance. JSON has the exact values.
std::string local_time(std::optional<Time> time);  // `2027-03-27 18:00:05`, or `-`
std::string rounded(Bytes bytes);                  // `2.9Gi`
std::string line(std::string_view text);           // printable, with a newline

}  // namespace tenure::cli
