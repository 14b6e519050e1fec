#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>

#include <malloc.h>
#include "api/service.hpp"
#include "backends/kubernetes/kubernetes.hpp"
#include "backends/local/local.hpp"
#include "base/open_files.hpp"
#include "cli/app_entrance.hpp"
#include "cli/client.hpp"
#include "cli/demo.hpp"
#include "cli/entrance.hpp"
#include "cli/standby.hpp"
#include "cli/storage.hpp"
#include "cli/subjects.hpp"
#include "late/libraries.hpp"
#include "platform/cluster/steward.hpp"
#include "platform/identity/welcome.hpp"
#include "platform/leader.hpp"
#include "platform/log.hpp"
#include "platform/notifications/courier.hpp"
#include "platform/planning/clerk.hpp"
#include "platform/platform.hpp"
#include "platform/scratch/keeper.hpp"
#include "platform/storage/storekeeper.hpp"
#include "scratch/workshop.hpp"
#include "site/checks.hpp"

namespace tenure::cli {
namespace {

using platform::log;

constexpr std::int64_t most_simulated_gpus = site::most_devices;

Result<backends::LocalOptions> local_options(const Arguments& arguments) {
  const std::string count = arguments.text("--simulated-gpus", "0");
  const std::int64_t gpus = parse_integer(count).value_or(-1);
  if (gpus < 0 || gpus > most_simulated_gpus) {
    return fail(Fault::invalid, "--simulated-gpus is {}, but takes a whole number from 0 to {}",
                count, most_simulated_gpus);
  }
  backends::LocalOptions options{
      .data = data_path(arguments),
      .simulated_gpus = static_cast<int>(gpus),
      .host_network = arguments.has("--host-network"),
      .may_stand_by = arguments.has("--database") && !arguments.has("--recover-admin")};
  if (arguments.has("--no-mps")) options.mps_program.clear();
  if (arguments.has("--scratch")) {
    if (::geteuid() != 0 || arguments.has("--demo")) {
      return fail(Fault::invalid, "--scratch formats real disks, so it takes root, and no --demo");
    }
    options.other_errand = scratch::take_order;
  }
  return options;
}

Result<backends::LocalHost> start_backend(const Arguments& arguments,
                                          const backends::LocalOptions& options) {
  const std::optional<std::string> settings = arguments.find("--kubernetes");
  if (!settings) return backends::start_local(options);
  for (const char* option : {"--simulated-gpus", "--host-network", "--no-mps", "--scratch"}) {
    if (!arguments.has(option)) continue;
    return fail(Fault::invalid, "{} is for one machine, and cannot go with --kubernetes", option);
  }
  return backends::start_kubernetes(*settings, options, log);
}

void announce_cluster(const backends::Inventory& inventory) {
  std::size_t cards = 0;
  for (const backends::Machine& machine : inventory.machines) cards += machine.cards.size();
  log(fmt::format("The cluster has {} nodes, with {} GPUs.", inventory.machines.size(), cards));
  for (const auto& [limit, reason] : inventory.unenforced) log("Warning: " + reason);
}

void announce_machines(const backends::Inventory& inventory) {
  if (inventory.is_cluster) return announce_cluster(inventory);
  for (const backends::Machine& machine : inventory.machines) {
    log(fmt::format("{} has {} {}GPUs.", machine.name, machine.cards.size(),
                    machine.simulated ? "simulated " : ""));
  }
  for (const auto& [limit, reason] : inventory.unenforced) {
    log(fmt::format("Not enforced: {}. {}", limit, reason));
  }
}

void announce_link(const std::string& url, const std::string& code) {
  log(fmt::format(
      "To choose a password for admin, open this link. It works once:\n  {}/invitation#code={}",
      url, code));
}

void announce(const std::string& url, const std::filesystem::path& data) {
  log(fmt::format(
      "Serving on {0}. In another terminal:\n"
      "  export TENURE_URL={0} TENURE_TOKEN=$({1}cat {2})",
      url, std::getenv("SUDO_USER") != nullptr ? "sudo " : "", (data / "admin.token").string()));
}

// Holds back the signals that stop the server, in this thread and all that it starts.
sigset_t defer_stop_signals() {
  sigset_t signals{};
  ::sigemptyset(&signals);
  ::sigaddset(&signals, SIGINT);
  ::sigaddset(&signals, SIGTERM);
  ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

Result<int> serve(const Arguments& arguments) {
  late::load_all();
  const auto address = TRY(http::parse_address(arguments.text("--listen", default_address)));
  const backends::LocalOptions options = TRY(local_options(arguments));
  const std::unique_ptr<demo::Demo> demo = TRY(demo_of(arguments));
  const Entrance entrance = TRY(read_entrance(arguments));
  AppOptions app_options = TRY(read_app_options(arguments));
  const sigset_t stop_signals = defer_stop_signals();
  // A write that fails is an error to report, and no reason to die.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  allow_many_open_files();  // each WebSocket takes two
  // Or each handler's thread would keep the memory of the largest reply that it ever made.
  ::mallopt(M_ARENA_MAX, 2);

  const backends::LocalHost host =
      TRY(demo ? demo->start_host() : start_backend(arguments, options));
  if (demo) app_options.programs = demo->programs();
  std::optional<scratch::Workshop> workshop;
  if (options.other_errand) workshop.emplace(*host.errands);
  std::atomic<bool> backend_lost = false;
  const auto give_up = [&](const Error& error) {
    if (!backend_lost.exchange(true)) log("Cannot run work any more: " + error.message);
    ::kill(::getpid(), SIGTERM);
  };
  std::unique_ptr<platform::Platform> platform;  // declared first, to outlive the server
  AppEntrance apps(app_options);
  const auto server = TRY(http::Server::listen(address, {}, entrance.certificate));
  warn_if_in_clear(entrance, address);
  const store::Connector connect = TRY(connector(arguments, host.data));
  Standby standby(*server, stop_signals);
  const store::Connector lead =
      TRY(platform::become_leader({.connect = connect,
                                   .folder = platform::data_folder(host.data, host.known_as),
                                   .try_to_lock_folder = host.try_to_lock,
                                   .wait = [&] { return standby.wait(); }}));
  if (!lead) return 0;
  platform = TRY(platform::Platform::open({.connect = connect,
                                           .lead = lead,
                                           .admin_token = host.data / "admin.token",
                                           .admin_account = host.starter,
                                           .recover_admin = arguments.has("--recover-admin"),
                                           .sign_in = entrance.sign_in.get(),
                                           .backend_lost = give_up,
                                           .workshop = workshop ? &*workshop : nullptr},
                                          *host.backend));
  const platform::Storekeeper storekeeper(*platform, *host.backend);
  const platform::Steward steward(*platform, *host.backend);
  const platform::Courier courier(*platform, entrance.mail);
  const platform::Clerk clerk(*platform);
  const std::jthread scratch_keeper = TRY(platform::keep_scratch(*platform));
  http::Service service = TRY(apps.open(*platform, api::service(*platform, entrance.console),
                                        server->address(), entrance.certificate));
  const std::jthread crowd = demo ? TRY(demo->populate(*platform)) : std::jthread();
  const auto code =
      demo ? std::nullopt
           : TRY(platform::invite_first_admin(*platform, arguments.has("--recover-admin")));
  standby.take_over(std::move(service));
  const std::string url = entrance.url(server->address());
  demo ? announce_demo(url) : announce_machines(*host.backend->inventory());
  if (code) announce_link(url, *code);
  announce(url, demo ? host.known_as : options.data);

  int received = 0;
  ::sigwait(&stop_signals, &received);
  log(demo ? "Stopping."
           : "Stopping. Running work goes on, and the next start takes charge of it.");
  return backend_lost ? 1 : 0;
}

}  // namespace

Command serve_command() {
  return {
      "serve",
      "Run the server, for this machine or for a cluster",
      {data_option,
       database_option,
       {"--listen HOST:PORT", fmt::format("Where to listen (default: {})", default_address)},
       {"--kubernetes FILE", "Run work on the cluster that these settings describe"},
       {"--tls-cert FILE", "Serve HTTPS with this certificate and its chain, in PEM"},
       {"--tls-key FILE", "Its private key"},
       {"--sign-in FILE", "Settings for LDAP, OIDC and sessions"},
       {"--mail FILE", "Settings for sending notifications by e-mail"},
       {"--console DIR", "Serve the web console from this folder, in place of the built-in one"},
       apps_domain_option,
       apps_ports_option,
       programs_option,
       {"--host-network", "Let work share this machine's network, with no isolation"},
       {"--scratch", "Build file systems for jobs, on the disks that the site file lists"},
       {"--recover-admin", "Restore the user admin, and replace admin.token"},
       {"--simulated-gpus N", "Stand in for N cards; commands really run"},
       {"--no-mps", "Leave shares of a card advisory, even where NVIDIA's MPS is installed"},
       {"--demo", "Serve a temporary sample site on simulated machines, which anyone can enter"},
       {"--demo-nodes N", "How many machines it has (default: 9)"},
       {"--demo-waiting N", "Begin it full, with this many workloads waiting"}},
      {"tenure serve --demo", "tenure serve --simulated-gpus 8",
       "sudo tenure serve --data /var/lib/tenure --listen 127.0.0.1:8080"},
      serve};
}

}  // namespace tenure::cli
