#include <array>

#include "base/csv.hpp"
#include "base/text.hpp"
#include "base/yaml.hpp"
#include "simulator/workloads.hpp"

namespace tenure::simulator {
namespace {

// A cell as the value that its key would have in a scenario file.
Result<json::value> value_of(std::string_view key, std::string_view cell) {
  if (key == "models") {
    const auto models = split(cell, '|');
    return json::array(models.begin(), models.end());
  }
  if (key == "auto_queue") {
    auto bounds = parse_yaml(cell);
    if (bounds) return std::move(bounds->root);
    return fail(Fault::invalid, "auto_queue: write {} like {{max_wait: 2h, max_requeues: 1}}",
                in_quotes(cell));
  }
  return json::value(json::string_view(cell));
}

}  // namespace

Result<> read_trace(std::string_view bytes,
                    const std::function<Result<>(int, WorkloadEntry)>& take) {
  const std::vector<std::string_view> keys = keys_of<WorkloadEntry>();
  constexpr std::array<std::string_view, 2> required{"id", "duration"};
  return read_csv(bytes, {keys, required}, [&](const CsvRow& row) -> Result<> {
    json::object entry(keys.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (!row.cells[i].empty()) entry.emplace(keys[i], TRY(value_of(keys[i], row.cells[i])));
    }
    for (const std::string_view key : required) {
      if (!entry.contains(key)) return fail(Fault::invalid, "{}: the cell is empty", key);
    }
    return take(row.line,
                TRY(from_json<WorkloadEntry>(std::move(entry), {.scalars_as_text = true})));
  });
}

}  // namespace tenure::simulator
