#pragma once

#include "platform/scratch/topology.hpp"

namespace tenure::cli {

std::string topology_text(const platform::Topology& topology);
std::string scratch_table(const std::vector<platform::JobScratch>& list);
std::string scratch_text(const platform::JobScratch& one);

}  // namespace tenure::cli
