#include "site/exchange.hpp"

#include "site/compile.hpp"

namespace tenure::site {

Result<int> share_of(const Exchange& exchange) {
  return parse_percent(exchange.share.value_or("25%"), 0);
}

Result<> check_exchange(const Exchange& exchange, const At& at) {
  constexpr std::string_view zero = "a rate cannot be 0; leave it out to allow no such exchange";
  if (exchange.cpus == MilliCpu{}) return (at / "cpus").fail("{}", zero);
  if (exchange.memory == Bytes{}) return (at / "memory").fail("{}", zero);
  if (exchange.storage == Bytes{}) return (at / "storage").fail("{}", zero);
  if (exchange.cpus.has_value() != exchange.memory.has_value()) {
    return (at / (exchange.cpus ? "cpus" : "memory"))
        .fail("CPUs are exchanged with their memory, so give both cpus and memory, or neither");
  }
  TRY((at / "share").locate(share_of(exchange)));
  return {};
}

}  // namespace tenure::site
