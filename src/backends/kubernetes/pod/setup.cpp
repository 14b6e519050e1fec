#include <sys/stat.h>

#include "backends/files.hpp"
#include "backends/kubernetes/pod/places.hpp"
#include "backends/kubernetes/pod/roles.hpp"

namespace tenure::backends::kubernetes {

Result<> set_up(std::span<const std::string> arguments) {
  const fs::path made = made_folder;
  std::error_code error;
  fs::copy(kit_folder, made / "kit", fs::copy_options::recursive | fs::copy_options::skip_existing,
           error);
  if (error) return fail(Fault::internal, "Cannot copy {}: {}.", kit_folder, error.message());
  TRY(replace_durably(made / "hosts", TRY(read_file("/etc/hosts"))));

  // The next attempt may run as another account. Only this workload's pods mount the folder.
  umask(0);
  const fs::path own = fs::path(group_folder) / arguments.front();
  const fs::path files = own / private_folder_name;
  for (const fs::path& folder : {own, files}) TRY(make_folder(folder, 0777));
  for (const char* name : {checkpoint_folder, output_folder}) mkdir((files / name).c_str(), 0777);
  return {};
}

std::optional<int> run_in_pod(std::span<const std::string> words) {
  struct Role {
    std::string_view flag;
    std::size_t least_arguments;
    Result<> (*play)(std::span<const std::string>);
  };
  for (const Role& role : {Role{setup_flag, 1, set_up}, Role{worker_flag, 3, run_worker},
                           Role{porter_flag, 0, run_porter}}) {
    if (words.size() <= role.least_arguments || words.front() != role.flag) continue;
    const Result<> outcome = role.play(words.subspan(1));
    if (!outcome) fmt::print(stderr, "[tenure] {}\n", outcome.error().message);
    return outcome ? 0 : 125;
  }
  return std::nullopt;
}

}  // namespace tenure::backends::kubernetes
