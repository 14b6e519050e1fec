#pragma once

#include <string>
#include <vector>

#include "backends/backend.hpp"

namespace tenure::backends {

// How work is given one card. Its NVML index, the number of its device file and CUDA's own order
// are three different things, so none is ever derived from another.
struct Device {
  std::string cuda_name;  // for CUDA_VISIBLE_DEVICES
  std::string file;       // "nvidia3"; empty for a simulated card
};

struct FoundCards {
  std::vector<Card> cards;      // in NVML's order, which is nvidia-smi's
  std::vector<Device> devices;  // one for each card
  std::vector<Unenforced> problems;
};

// Asks NVIDIA's management library, which is loaded now so that the program runs without it.
FoundCards find_cards(const std::string& nvml_library);

FoundCards simulate_cards(int count);

}  // namespace tenure::backends
