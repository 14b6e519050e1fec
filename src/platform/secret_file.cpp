#include "platform/secret_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

namespace tenure::platform {

Result<> write_secret_file(const std::filesystem::path& file, std::string_view text) {
  std::string draft = file.string() + ".XXXXXX";
  const int folder = ::open((file.parent_path() / ".").c_str(), O_RDONLY | O_CLOEXEC);
  const int opened = ::mkostemp(draft.data(), O_CLOEXEC);  // with mode 0600
  const bool written =
      opened >= 0 && ::write(opened, text.data(), text.size()) == std::ssize(text) &&
      ::fsync(opened) == 0 && ::rename(draft.c_str(), file.c_str()) == 0 && ::fsync(folder) == 0;
  const std::error_code cause(errno, std::generic_category());
  ::close(opened);
  ::close(folder);
  if (written) return {};
  if (opened >= 0) ::unlink(draft.c_str());
  return fail(Fault::unavailable, "cannot write {}: {}", file.string(), cause.message());
}

}  // namespace tenure::platform
