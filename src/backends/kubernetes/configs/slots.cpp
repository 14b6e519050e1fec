#include "backends/kubernetes/configs/slots.hpp"

#include "base/text.hpp"

namespace tenure::backends::kubernetes {
namespace {

constexpr std::string_view function = "gpuClaimName";
constexpr std::string_view mark = "tenure.slot.";
constexpr std::string_view form = R"('{{ gpuClaimName "NAME" }}')";
constexpr std::size_t longest_slot = 63;
constexpr std::size_t longest_call = 200;

bool is_slot_name(std::string_view name) {
  const auto allowed = [](unsigned char byte) {
    return byte < 0x80 && (std::isalnum(byte) != 0 || byte == '-' || byte == '_' || byte == '.');
  };
  return !name.empty() && name.size() <= longest_slot && std::ranges::all_of(name, allowed);
}

// The name in what stands between the braces. Inside double quotes, YAML has its quotes as `\"`.
std::optional<std::string_view> name_in(std::string_view call) {
  call = trimmed(call);
  if (!call.starts_with(function)) return std::nullopt;
  call = trimmed(call.substr(function.size()));
  for (const std::string_view quote : {"\"", "\\\""}) {
    if (call.size() < 2 * quote.size() || !call.starts_with(quote) || !call.ends_with(quote))
      continue;
    const std::string_view name = call.substr(quote.size(), call.size() - 2 * quote.size());
    if (is_slot_name(name)) return name;
  }
  return std::nullopt;
}

Result<Mention> read_slot(const Part& value) {
  const std::string text = value.text();
  if ((*value).is_array() || text.find(mark) != text.rfind(mark)) {
    return value.refuse(one_claim_for_all);
  }
  const std::string name = text.starts_with(mark) ? text.substr(mark.size()) : "";
  if (is_slot_name(name)) return Mention{name, value.line()};
  return value.refuse(fmt::format(
      "this must be a slot, as in {}, whose name has letters, digits, '-', '_' and '.'. A claim is "
      "chosen for it when the config is deployed",
      form));
}

}  // namespace

std::string mark_slots(std::string_view text) {
  std::string marked;
  for (std::size_t open = 0; (open = text.find("{{")) != std::string_view::npos;) {
    marked += text.substr(0, open);
    text.remove_prefix(open);
    const std::string_view near = text.substr(0, longest_call);
    const std::size_t close = near.substr(0, near.find('\n')).find("}}");
    const auto name =
        close == std::string_view::npos ? std::nullopt : name_in(text.substr(2, close - 2));
    marked += name ? fmt::format("{}{}", mark, *name) : "{";
    text.remove_prefix(name ? close + 2 : 1);
  }
  return marked.append(text);
}

Result<std::optional<Mention>> slot_in(const Part& metadata) {
  std::optional<Mention> slot;
  for (const char* list : {"labels", "annotations"}) {
    const Part value = metadata / list / slot_key;
    if (!value) continue;
    const Mention found = TRY(read_slot(value));
    if (slot && slot->name != found.name) return value.refuse(one_claim_for_all);
    slot = found;
  }
  return slot;
}

Result<> check_no_slots(const Part& part) {
  const std::string text = text_at(*part, "");
  if (text.contains(mark) || (text.contains("{{") && text.contains(function))) {
    return part.refuse(fmt::format(
        "a slot stands only in a label or an annotation of a Pod, Deployment or Job, as {}: {}",
        slot_key, form));
  }
  for (const Part& item : part.items()) TRY(check_no_slots(item));
  for (const std::string_view key : part.keys()) TRY(check_no_slots(part / key));
  return {};
}

}  // namespace tenure::backends::kubernetes
