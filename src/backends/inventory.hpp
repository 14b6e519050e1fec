#pragma once

#include <string>
#include <vector>

#include "base/amounts.hpp"

// What a backend has to run work on.
namespace tenure::backends {

// A card, or a MIG instance.
struct Card {
  std::string model;  // the driver's name for it: "NVIDIA A100-SXM4-80GB MIG 1g.10gb"
  Bytes memory;
  std::string uuid;
  MilliGpu size = one_gpu;  // the part of a card that an instance is
  std::string device_class;
  bool divisible = true;  // false where the driver can hold work to no share or cap
  bool withheld = false;  // it is missing, or serves pods that are not Tenure's

  friend bool operator==(const Card&, const Card&) = default;
};

struct Machine {
  std::string name;
  MilliCpu cpus;
  Bytes memory;
  std::vector<Card> cards;  // a card's index is its place here
  bool simulated = false;   // the cards are stand-ins; commands really run
  std::string pool;         // empty for the site's first
  bool down = false;
  bool unschedulable = false;

  friend bool operator==(const Machine&, const Machine&) = default;
};

// Something that an admin would expect to hold, and that does not hold here.
struct Unenforced {
  std::string limit;   // one word: "memory", "cpu", "identity", "network"...
  std::string reason;  // a sentence or two: why, and what would change it

  friend bool operator==(const Unenforced&, const Unenforced&) = default;
};

struct Inventory {
  std::vector<Machine> machines;
  std::vector<Unenforced> unenforced;
  bool is_cluster = false;

  friend bool operator==(const Inventory&, const Inventory&) = default;
};

}  // namespace tenure::backends
