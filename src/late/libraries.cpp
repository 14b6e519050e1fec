#include "late/libraries.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>

namespace tenure::late {
namespace {

constexpr std::array sonames{
#include "sonames.inc"
};

void* or_exit(void* found) {
  if (found != nullptr) return found;
  fmt::print(stderr, "tenure: cannot load a library: {}\n", dlerror());
  ::_exit(127);
}

void* load(const char* soname) { return or_exit(dlopen(soname, RTLD_LAZY)); }

}  // namespace

void load_all() {
  for (const char* soname : sonames) load(soname);
}

// For stubs.S.
extern "C" void* tenure_find_late(const char* soname, const char* function) {
  const int earlier = errno;
  void* address = or_exit(dlsym(load(soname), function));
  errno = earlier;
  return address;
}

// Asio calls this at every exit, which would load OpenSSL only to unload it. Since 1.1 it cleans up
// after itself.
extern "C" [[gnu::visibility("hidden")]] void CONF_modules_unload(int /*all*/) {
}  // NOLINT(*-naming)

}  // namespace tenure::late
