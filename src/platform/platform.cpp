#include "platform/platform.hpp"

#include "backends/backend.hpp"
#include "platform/audit/audit.hpp"
#include "platform/clock.hpp"
#include "platform/cluster/presence.hpp"
#include "platform/identity/tokens.hpp"
#include "platform/identity/users.hpp"
#include "platform/live.hpp"
#include "platform/network/rules.hpp"
#include "platform/planning/forecaster.hpp"
#include "platform/secrets/seal.hpp"
#include "platform/site/applied.hpp"
#include "platform/storage/owners.hpp"
#include "platform/usage/meter.hpp"

namespace tenure::platform {
namespace {

Result<> prepare_store(const Options& options, const backends::Backend& backend) {
  const std::unique_ptr<store::Connection> db = TRY(options.connect());
  return db->transaction([&]() -> Result<> {
    const Transaction transaction{*db, wall_clock()};
    TRY(create_first_site(transaction));
    TRY(add_archives(transaction));
    TRY(note_backend(transaction, backend));
    TRY(meter_the_past(transaction, TRY(load_site(transaction, *backend.inventory()))));
    TRY(create_first_admin(transaction, options.admin_account, options.admin_token));
    return options.recover_admin ? recover_admin(transaction, options.admin_token) : Result<>{};
  });
}

}  // namespace

Result<std::unique_ptr<Platform>> Platform::open(const Options& options,
                                                 backends::Backend& backend) {
  TRY(load_keys(options.admin_token.parent_path()));
  TRY(prepare_store(options, backend));
  std::unique_ptr<Platform> platform(new Platform(options, backend));
  // First, so that no work starts under rules that a restored database no longer has.
  TRY(enforce_network_rules(*platform));
  TRY(platform->writer_.start());
  return platform;
}

Platform::Platform(const Options& options, backends::Backend& backend)
    : backend_(backend),
      sign_in_(options.sign_in),
      workshop_(options.workshop),
      readers_(options.connect),
      forecaster_(std::make_unique<Forecaster>()),
      live_(std::make_unique<Live>(backend, options.backend_lost)),
      writer_(options.lead, *live_) {
  backend_.on_change([this] {
    live_->expect_reports();
    writer_.wake();
  });
}

Platform::~Platform() { backend_.on_change({}); }

const News& Platform::news() const { return live_->news(); }

Result<> Platform::read(const Access& access, const Work<Read>& work) {
  return readers_.read([&](store::Connection& db) -> Result<> {
    return work(TRY(admit({db, wall_clock()}, access)));
  });
}

Result<> Platform::view(const Access& access, const Work<View>& work) {
  std::shared_ptr<const scheduler::Scheduler> snapshot;
  TRY(writer_.inspect([&] { snapshot = live_->snapshot(); }));
  return read(access,
              [&](const Read& admitted) { return work({admitted, *snapshot, forecaster_.get()}); });
}

Result<> Platform::write(const Access& access, const Work<Write>& apply, const Work<View>& answer) {
  std::optional<Read> admitted;
  const auto admit_and_apply = [&](const Transaction& transaction) -> Result<> {
    admitted.emplace(TRY(admit(transaction, access)));
    return apply({*admitted, *live_});
  };
  const auto look = [&](const Transaction& /*same*/) {
    return answer({*admitted, live_->scheduler()});
  };
  return writer_.write({admit_and_apply, look});
}

Result<> Platform::note_refusal(const Access& access, const Error& error) {
  // What is wrong with a malformed request is told by quoting it, and it may hold a secret.
  const bool quotes = error.fault == Fault::invalid || error.fault == Fault::too_large;
  const auto note = [&](const Transaction& transaction) -> Result<> {
    const Caller caller = TRY(authenticate(transaction, access.token));
    return audit(transaction, {caller.name, access.action, access.address},
                 {.kind = "request",
                  .name = access.path,
                  .refusal = quotes ? "the request was not valid" : error.message});
  };
  return writer_.write({note});
}

Result<Read> Platform::admit(const Transaction& transaction, const Access& access) const {
  if (access.permission.name == anyone.name) return Read{transaction, {}, backend_, access};
  Caller caller = TRY(authenticate(transaction, access.token));
  TRY(authorize(transaction, caller, access.permission, access.target));
  return Read{transaction, std::move(caller), backend_, access};
}

}  // namespace tenure::platform
