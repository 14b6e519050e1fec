#include "backends/local/cards.hpp"

#include <dlfcn.h>

#include <array>

namespace tenure::backends {
namespace {

// The parts of nvml.h that are used. Every call returns 0 for success.
using Handle = struct NvmlDevice*;
using Text = std::array<char, 96>;  // NVML_DEVICE_{NAME,UUID}_V2_BUFFER_SIZE
struct MemoryInfo {
  unsigned long long total, free, used;
};

template <class... Args>
Result<> call(void* nvml, const char* name, Args... args) {
  auto* function = reinterpret_cast<int (*)(Args...)>(dlsym(nvml, name));
  auto* explain = reinterpret_cast<const char* (*)(int)>(dlsym(nvml, "nvmlErrorString"));
  if (!function || !explain) return fail(Fault::unavailable, "the driver lacks {}", name);
  const int code = function(args...);
  if (code != 0) return fail(Fault::unavailable, "{} says \"{}\"", name, explain(code));
  return {};
}

Result<> add_card(void* nvml, unsigned index, FoundCards& found) {
  Handle card = nullptr;
  Text model{};
  Text uuid{};
  MemoryInfo memory{};
  unsigned minor = 0;
  TRY(call(nvml, "nvmlDeviceGetHandleByIndex_v2", index, &card));
  TRY(call(nvml, "nvmlDeviceGetName", card, model.data(), unsigned{sizeof model}));
  TRY(call(nvml, "nvmlDeviceGetUUID", card, uuid.data(), unsigned{sizeof uuid}));
  TRY(call(nvml, "nvmlDeviceGetMemoryInfo", card, &memory));
  TRY(call(nvml, "nvmlDeviceGetMinorNumber", card, &minor));
  found.cards.push_back({model.data(), {static_cast<std::int64_t>(memory.total)}, uuid.data()});
  found.devices.push_back({uuid.data(), fmt::format("nvidia{}", minor)});
  return {};
}

Result<> add_cards(const std::string& library, FoundCards& found) {
  // Never unloaded: the driver's library is not known to survive that.
  void* nvml = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!nvml) return fail(Fault::unavailable, "NVIDIA's driver did not load: {}", dlerror());
  TRY(call(nvml, "nvmlInit_v2"));

  unsigned count = 0;
  auto counted = call(nvml, "nvmlDeviceGetCount_v2", &count);
  for (unsigned index = 0; index < count; ++index) {
    // The count includes cards that are broken, or closed to this process.
    if (const auto added = add_card(nvml, index, found); !added) {
      found.problems.push_back(
          {"gpus", fmt::format("GPU {} is left out: {}.", index, added.error().message)});
    }
  }
  std::ignore = call(nvml, "nvmlShutdown");
  return counted;
}

}  // namespace

FoundCards find_cards(const std::string& nvml_library) {
  FoundCards found;
  const auto added = add_cards(nvml_library, found);
  if (found.cards.empty()) {
    found.problems.push_back(
        {"gpus", fmt::format("No GPU was found ({}), so only CPU work can run. To try Tenure "
                             "without cards, start it with --simulated-gpus 8.",
                             added ? "the driver offers none" : added.error().message)});
  }
  return found;
}

FoundCards simulate_cards(int count) {
  FoundCards found;
  for (int index = 0; index < count; ++index) {
    found.cards.push_back(
        {"Simulated", Bytes{std::int64_t{80} << 30}, fmt::format("simulated-{}", index)});
    found.devices.push_back({std::to_string(index), ""});
  }
  return found;
}

}  // namespace tenure::backends
