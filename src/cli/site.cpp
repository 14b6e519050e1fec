#include "base/file.hpp"
#include "cli/output.hpp"
#include "cli/subjects.hpp"
#include "http/server.hpp"
#include "platform/site/applied.hpp"

namespace tenure::cli {
namespace {

std::string applied_text(const platform::Applied& applied) {
  std::string text = fmt::format("Applied. The site has pools: {}, groups: {}, projects: {}.\n",
                                 applied.pools, applied.groups, applied.projects);
  for (const std::string& note : applied.notes) text += line(note);
  return text;
}

Result<int> apply(const Arguments& arguments) {
  const std::string file = arguments.text("FILE");
  const Bytes limit{static_cast<std::int64_t>(http::Limits{}.body_bytes)};
  std::string text = TRY(read_file(file == "-" ? "/dev/stdin" : file, limit));
  Result<std::string> reply = send({"PATCH", "/site", std::move(text), "application/yaml"});
  const bool files_fault = !reply && reply.error().fault == Fault::refused;
  return present(arguments, TRY(files_fault ? in_file(file, reply) : reply), applied_text);
}

}  // namespace

Subject site_commands() {
  return {"Site",
          {serve_command(),
           {"apply",
            "Make the site match a site file, all or nothing; what it omits is kept",
            {{"FILE", "A site file in YAML or JSON, or - for standard input"}, json_flag},
            {"tenure apply examples/site.yaml"},
            apply}}};
}

}  // namespace tenure::cli
