#include <boost/core/demangle.hpp>
#include <cctype>

#include "base/json_value.hpp"

namespace tenure {
namespace {

// `tenure::api::Page<tenure::api::Loan>` is `PageLoan`, or `ApiPageApiLoan` with its folders.
std::string schema_name(std::string_view type, bool with_folders) {
  std::string name;
  while (!type.empty()) {
    const std::string_view word = type.substr(0, type.find_first_of(":<>,() "));
    type.remove_prefix(std::min(word.size() + 1, type.size()));
    if (word.empty() || word == "tenure" || (std::islower(word.front()) != 0 && !with_folders)) {
      continue;
    }
    name.append(1, static_cast<char>(std::toupper(word.front()))).append(word.substr(1));
  }
  return name;
}

}  // namespace

json::value Schemas::refer_to(const std::type_info& type,
                              const std::function<json::value()>& define) {
  const std::string full_name = boost::core::demangle(type.name());
  const auto [entry, is_new] = names_.try_emplace(full_name, schema_name(full_name, false));
  std::string& name = entry->second;
  if (is_new) {
    if (definitions_.contains(name)) name = schema_name(full_name, true);
    definitions_[name] = nullptr;  // taken, even while its parts are being defined
    json::value definition = define();
    definitions_[name] = std::move(definition);
  }
  return json::object{{"$ref", "#/components/schemas/" + name}};
}

}  // namespace tenure
