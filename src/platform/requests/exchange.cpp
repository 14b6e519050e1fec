#include "platform/requests/exchange.hpp"

#include "base/quantity.hpp"
#include "site/exchange.hpp"

namespace tenure::platform {
namespace {

// Calls `visit` with the name and the member of each amount in a commodity.
Result<> for_each_part(Commodity commodity, const auto& visit) {
  if (commodity == Commodity::gpus) return visit("gpus", &Holding::gpus);
  if (commodity == Commodity::storage) return visit("storage", &Holding::storage);
  TRY(visit("cpus", &Holding::cpus));
  return visit("memory", &Holding::memory);
}

// What the amount was before the unbroken run of exchanges that has led to `amount`.
template <class Amount>
Amount before_exchanges(Amount amount, auto part, const std::optional<std::string>& pool,
                        std::span<const ResourceRequest> earlier) {
  for (const ResourceRequest& request : earlier) {
    const auto& [before, after] = request.effect;
    const bool changed_it =
        request.state == RequestState::approved && after.*part && (!pool || request.pool == pool);
    if (!changed_it) continue;
    if (request.kind != RequestKind::exchange || after.*part != amount) break;
    amount = (before.*part).value_or(amount);
  }
  return amount;
}

// The number of GPUs that an exchange is worth, as a fraction.
struct Worth {
  std::int64_t given = 0;
  std::int64_t for_one_gpu = 1;

  template <class Amount>
  [[nodiscard]] Amount in(Amount rate) const {
    const __int128 exact = static_cast<__int128>(rate.value) * given / for_one_gpu;
    return {static_cast<std::int64_t>(std::min<__int128>(exact, Amount::unlimited().value))};
  }
};

}  // namespace

Result<Effect> exchange(const Ask& ask, const Holding& held, const site::Exchange& rates,
                        std::span<const ResourceRequest> earlier) {
  const Commodity others = ask.cpus ? Commodity::cpus : Commodity::storage;
  const Commodity from = ask.gpus ? Commodity::gpus : others;
  const Commodity to = ask.for_.value_or(from);
  if (from == to) return fail(Fault::invalid, "{} cannot be exchanged for itself", to_word(to));
  const Holding rate{{one_gpu, rates.cpus, rates.memory}, rates.storage};
  const int share = TRY(site::share_of(rates));

  Effect effect;
  Worth worth;
  for (const Commodity commodity : {from, to}) {
    TRY(for_each_part(commodity, [&](std::string_view name, auto part) -> Result<> {
      if (!(rate.*part)) return fail(Fault::refused, "this site has no rate for {}", name);
      if (!(held.*part)) {
        return fail(Fault::refused, "the group has no budget of {} to exchange from or into", name);
      }
      if (ask.*part) worth = {(ask.*part)->value, (rate.*part)->value};
      const auto now = *(held.*part);
      const auto moved = worth.in(*(rate.*part));
      if (!moved) return fail(Fault::refused, "that is too little: it comes to no {}", name);
      effect.before.*part = now;
      effect.after.*part = commodity == to ? now + moved : now - moved;
      if (commodity == to) return {};

      // Storage is the group's in all pools.
      const auto base = before_exchanges(
          now, part, commodity == Commodity::storage ? std::nullopt : ask.pool, earlier);
      const auto least = base - base.scaled(share, 100);
      if (now - moved >= least) return {};
      return fail(Fault::refused,
                  "this gives {} of {}, but only {} can be given: exchanges may take {}% of a "
                  "budget of {}, and the group has {} now",
                  to_text(moved), name, to_text(std::max(now, least) - least), share, to_text(base),
                  to_text(now));
    }));
  }
  return effect;
}

}  // namespace tenure::platform
