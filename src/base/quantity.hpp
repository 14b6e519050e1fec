#pragma once

#include <string>
#include <string_view>

#include "base/amounts.hpp"
#include "base/result.hpp"

namespace tenure {

// The largest amounts that can be written down.
inline constexpr Resources largest_quantity{MilliGpu{1'000'000'000}, MilliCpu{100'000'000'000},
                                            Bytes{std::int64_t{1} << 56}};

// These read Kubernetes' quantities (`500m`, `16Gi`, `0.25`), from zero to `largest_quantity`.
Result<MilliGpu> parse_gpus(std::string_view text);
Result<MilliCpu> parse_cpus(std::string_view text);
Result<Bytes> parse_bytes(std::string_view text);

// These write the shortest text that reads back exactly: `0.25`, `8`, `16Gi`.
std::string to_text(MilliGpu gpus);
std::string to_text(MilliCpu cpus);
std::string to_text(Bytes bytes);

}  // namespace tenure
