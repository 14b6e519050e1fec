#include "cli/demo.hpp"

#include "base/json.hpp"
#include "http/url.hpp"
#include "platform/log.hpp"

namespace tenure::cli {
namespace {

Result<int> size_from(const Arguments& arguments, std::string_view option, int demo::Size::* part) {
  const int least = demo::least_size.*part;
  const int most = demo::largest_size.*part;
  const std::optional<std::string> text = arguments.find(option);
  if (!text) return least;
  if (!arguments.has("--demo")) return fail(Fault::invalid, "{} needs --demo", option);
  const std::int64_t number = parse_integer(*text).value_or(-1);
  if (number >= least && number <= most) return static_cast<int>(number);
  return fail(Fault::invalid, "{} is {}, but takes a whole number from {} to {}", option, *text,
              least, most);
}

}  // namespace

Result<std::unique_ptr<demo::Demo>> demo_of(const Arguments& arguments) {
  const int nodes = TRY(size_from(arguments, "--demo-nodes", &demo::Size::nodes));
  const int waiting = TRY(size_from(arguments, "--demo-waiting", &demo::Size::waiting));
  if (!arguments.has("--demo")) return nullptr;
  for (const char* option : {"--data", "--database", "--sign-in", "--recover-admin",
                             "--simulated-gpus", "--kubernetes"}) {
    if (!arguments.has(option)) continue;
    return fail(
        Fault::invalid,
        "--demo makes a temporary site of its own, which anyone can enter, so it takes no {}",
        option);
  }
  return std::make_unique<demo::Demo>(demo::Size{nodes, waiting});
}

void announce_demo(const std::string& url) {
  platform::log(fmt::format(
      "This is a demo: its machines are simulated, no command really runs, and all of it is gone "
      "when it stops. Open {} to enter.",
      url));
  if (http::is_loopback(url)) return;
  platform::log("Anyone who can reach that address can enter, as the admin too.");
}

}  // namespace tenure::cli
