#pragma once

#include <span>

#include "backends/local/messages.hpp"

// The parts that this program plays in a pod, each with the arguments that places.hpp gives. They
// return only with an error, or when they are done.
namespace tenure::backends::kubernetes {

Result<> set_up(std::span<const std::string> arguments);
Result<> run_worker(std::span<const std::string> arguments);
Result<> run_porter(std::span<const std::string> arguments);

// What the supervisor is on one machine: it tells init to go, and brings it its visitors.
[[noreturn]] void run_doorman(Fd door, int init, const std::string& token, int rank,
                              const std::vector<std::string>& peers);

// The variables of the image and its drivers, with the attempt's own laid over them.
std::vector<std::string> merge_variables(const std::vector<std::string>& of_image,
                                         const std::vector<std::string>& of_attempt);

}  // namespace tenure::backends::kubernetes
