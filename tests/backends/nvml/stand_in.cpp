// Stands in for libnvidia-ml.so.1. It has three cards, whose device numbers are not their indexes,
// and of which the second has fallen off the bus. NVML_STAND_IN_DRIVER=absent unloads the driver.

#include <array>
#include <cstdlib>
#include <cstring>

namespace {

struct Card {
  const char* name;
  const char* uuid;
  unsigned long long memory;
  unsigned minor;
};

struct Memory {
  unsigned long long total, free, used;
};

constexpr std::array<Card, 3> cards = {{{"NVIDIA A100-SXM4-80GB", "GPU-aaaa", 80ULL << 30, 2},
                                        {},
                                        {"NVIDIA L4", "GPU-cccc", 24ULL << 30, 0}}};

enum : int { success = 0, uninitialized = 1, too_small = 7, no_driver = 9, gpu_lost = 15 };

bool initialized = false;

int copy(const char* text, char* into, unsigned size) {
  if (std::strlen(text) >= size) return too_small;
  std::memcpy(into, text, std::strlen(text) + 1);
  return success;
}

}  // namespace

extern "C" {

int nvmlInit_v2() {
  initialized = std::getenv("NVML_STAND_IN_DRIVER") == nullptr;
  return initialized ? success : no_driver;
}

int nvmlShutdown() {
  initialized = false;
  return success;
}

const char* nvmlErrorString(int code) {
  if (code == no_driver) return "Driver Not Loaded";
  return code == gpu_lost ? "GPU is lost" : "Unknown Error";
}

int nvmlDeviceGetCount_v2(unsigned* count) {
  if (!initialized) return uninitialized;
  *count = cards.size();
  return success;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, const Card** card) {
  *card = &cards.at(index);
  return (*card)->name ? success : gpu_lost;
}

int nvmlDeviceGetName(const Card* card, char* into, unsigned size) {
  return copy(card->name, into, size);
}

int nvmlDeviceGetUUID(const Card* card, char* into, unsigned size) {
  return copy(card->uuid, into, size);
}

int nvmlDeviceGetMemoryInfo(const Card* card, Memory* memory) {
  *memory = {card->memory, card->memory - 1000, 1000};
  return success;
}

int nvmlDeviceGetMinorNumber(const Card* card, unsigned* minor) {
  *minor = card->minor;
  return success;
}
}
