#pragma once

// What configs, claims and deployments have in common: each has a name in a project, and a table
// with the columns `id`, `project`, `name` and `record`.

#include "base/nearest.hpp"
#include "platform/context.hpp"
#include "platform/records.hpp"
#include "platform/site/entries.hpp"

namespace tenure::platform {

struct InProject {
  std::string project;
  std::string name;

  [[nodiscard]] std::string text() const { return project + "/" + name; }
};

// The id for a new one, if its name will do and the project has room.
Result<std::int64_t> id_for_new(const Transaction& transaction, std::string_view noun,
                                const InProject& which);

// By name. `Record::noun` is its table's name, less the `s`.
template <class Record>
Result<std::vector<Record>> all_in(const Transaction& transaction, const std::string& project) {
  TRY(group_of(transaction, project));
  return query_records<Record>(
      transaction,
      fmt::format("SELECT record FROM {}s WHERE project = $1 ORDER BY name", Record::noun),
      {project});
}

template <class Record>
Result<Record> one_in(const Transaction& transaction, const InProject& which) {
  std::vector<std::string> names;
  for (Record& record : TRY(all_in<Record>(transaction, which.project))) {
    if (names.emplace_back(record.name) == which.name) return std::move(record);
  }
  return fail(Fault::not_found, "{}", unknown_name(Record::noun, which.name, names));
}

template <class Record>
Result<std::optional<Record>> any_in(const Transaction& transaction, const InProject& which) {
  for (Record& record : TRY(all_in<Record>(transaction, which.project))) {
    if (record.name == which.name) return std::move(record);
  }
  return std::nullopt;
}

}  // namespace tenure::platform
