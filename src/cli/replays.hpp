#pragma once

// What the commands that replay a history share.

#include "cli/command.hpp"
#include "simulator/scenario.hpp"

namespace tenure::cli {

inline const Parameter gpus_option{"--gpus N", "With no site file: how many GPUs to make one with"};

// Its name is printable, and it is unpacked if it was gzipped.
Result<simulator::Source> read_source(const std::string& path, Bytes limit);

// `site` and `trace` are paths. It heeds `--gpus`.
Result<simulator::Scenario> read_replay(const Arguments& arguments,
                                        const std::optional<std::string>& site,
                                        const std::optional<std::string>& trace,
                                        std::optional<scheduler::Preset> lending);

Result<scheduler::Preset> read_preset(std::string_view word);

// Refuses an option's file if it is one of `inputs`.
Result<> check_output(const Arguments& arguments, std::string_view option,
                      const std::vector<std::string>& inputs);
Result<> write_output(const std::string& path, std::string_view text);

void print_assumptions(const std::vector<std::string>& notes);

}  // namespace tenure::cli
