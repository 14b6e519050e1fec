#include <fmt/format.h>

#include "backends/health.hpp"
#include "machine.hpp"

namespace tenure::backends {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// As NVIDIA's daemon, it makes `control` among its pipes and keeps state in /dev/shm.
constexpr const char* daemon_script = R"(#!/bin/sh
[ "$1" = -f ] || exit 2
echo "daemon $$ of $(id -u) on $CUDA_VISIBLE_DEVICES sees" /dev/nvidia[0-9] > /dev/shm/state
touch "$CUDA_MPS_PIPE_DIRECTORY/control"
while sleep 1; do :; done
)";
constexpr const char* tell_all =
    "env | grep ^CUDA_ | sort; ls $CUDA_MPS_PIPE_DIRECTORY /dev/null; cat /dev/shm/*; echo told";

class Shares : public OneMachine {
 protected:
  void SetUp() override {
    OneMachine::SetUp();
    fs::permissions(scratch, fs::perms(0755));
    options = {.data = options.data,
               .nvml_library = NVML_STAND_IN,
               .device_folder = scratch / "dev",
               .driver_folder = scratch,
               .mps_program = scratch / "mps-control"};
    for (const char* file : {"nvidia2", "nvidia0"}) write_file(scratch / "dev" / file, "");
    install_daemon(daemon_script);
    before_serving = [this] { setenv("NVML_STAND_IN_STATE", scratch.c_str(), 1); };
  }

  void install_daemon(const char* text) const {
    write_file(options.mps_program, text);
    fs::permissions(options.mps_program, fs::perms(0755));
  }

  // Starts work that tells what it sees, and stays.
  static std::string start(Server& server, int workload, Worker worker, int group = 1) {
    Launch launch = script(fmt::format("{}; sleep 600", tell_all));
    launch.workers = {std::move(worker)};
    launch.identity.group_number = group;
    server.want(workload, launch);
    server.await_log(workload, "told");
    eventually([&] { return server.report(workload).started.has_value(); });
    return server.log(workload);
  }

  static void stop(Server& server, int workload) {
    server.give_notice(workload, Duration(0));
    server.await_end(workload);
  }

  static std::string daemon_in(const std::string& log) {
    const std::size_t at = log.find("daemon ");
    return at == std::string::npos ? "" : log.substr(at);
  }

  [[nodiscard]] bool daemon_runs() const {
    return !processes_with(options.mps_program.native() + " -f").empty();
  }

  const Worker quarter{.cards = {0}, .gpus = {250}};
};

TEST_F(Shares, OfOneAccountHaveOneDaemonForAsLongAsTheyRun) {
  serve([&](Server& server) {
    const std::string first = start(server, 1, quarter);
    EXPECT_THAT(first,
                AllOf(HasSubstr("CUDA_MPS_ACTIVE_THREAD_PERCENTAGE=25\n"), HasSubstr("control\n"),
                      Not(HasSubstr("MEM_LIMIT")), HasSubstr("on GPU-aaaa sees /dev/nvidia2\n"),
                      Not(HasSubstr("of 0 "))));
    EXPECT_EQ(server.report(1).share_limit, ShareLimit::mps);

    const std::string second =
        start(server, 2, {.cards = {0}, .gpus = {125}, .gpu_memory = {1 << 30}});
    EXPECT_THAT(second, AllOf(HasSubstr("PERCENTAGE=13\n"), HasSubstr("MEM_LIMIT=0=1024M\n")));
    stop(server, 1);
    EXPECT_EQ(daemon_in(start(server, 3, quarter)), daemon_in(first));
    EXPECT_EQ(daemon_in(second), daemon_in(first));

    EXPECT_TRUE(daemon_runs());
    for (const int workload : {2, 3}) stop(server, workload);
    eventually([&] { return !daemon_runs(); });
  });
}

TEST_F(Shares, OfAnotherGroupAreAdvisoryUntilTheCardIsItsOwn) {
  serve([&](Server& server) {
    start(server, 1, quarter);
    const std::string other = start(server, 2, quarter, 2);
    EXPECT_THAT(other, AllOf(HasSubstr("advisory. MPS on this card serves another"),
                             Not(HasSubstr("CUDA_MPS")), Not(HasSubstr("daemon"))));
    EXPECT_EQ(server.report(2).share_limit, ShareLimit::advisory);
    EXPECT_THAT(start(server, 3, {.cards = {2}, .gpus = {500}}, 2), HasSubstr("on GPU-cccc"));

    for (const int workload : {1, 2, 3}) stop(server, workload);
    eventually([&] { return !daemon_runs(); });
    EXPECT_THAT(start(server, 4, quarter, 2), HasSubstr("on GPU-aaaa"));
    stop(server, 4);
  });
}

TEST_F(Shares, AreNotNeededOnAWholeCardAndAreAdvisoryIfTheDaemonFails) {
  install_daemon("#!/bin/sh\nexit 1\n");
  serve([&](Server& server) {
    EXPECT_THAT(start(server, 1, {.cards = {2}, .gpus = one_gpu}), Not(HasSubstr("MPS")));
    EXPECT_EQ(server.report(1).share_limit, std::nullopt);
    EXPECT_THAT(start(server, 2, quarter), HasSubstr("mps-control did not start"));
    EXPECT_EQ(server.report(2).share_limit, ShareLimit::advisory);
    for (const int workload : {1, 2}) stop(server, workload);
  });
}

TEST_F(Shares, OfMigAreDevicesOfTheirOwnAndFailAlone) {
  write_file(scratch / "GPU-aaaa.mig", "");
  write_file(scratch / "nvidia-caps/mig-minors",
             "config 1\ngpu2/gi2/access 21\ngpu2/gi2/ci0/access 22\n"
             "gpu2/gi9/access 84\ngpu2/gi9/ci0/access 85\n");
  for (const int minor : {21, 22, 84, 85}) {
    write_file(scratch / fmt::format("dev/nvidia-caps/nvidia-cap{}", minor), "");
  }
  fs::permissions(scratch, fs::perms(0777));
  serve([&](Server& server) {
    const std::vector<Card> cards = server.host.backend->inventory()->machines.at(0).cards;
    EXPECT_THAT(cards.at(0), testing::FieldsAre(HasSubstr("MIG 3g.40gb"), Bytes{40LL << 30},
                                                "MIG-a1", MilliGpu{428}, "", true, false));
    EXPECT_EQ(cards.at(1).size, MilliGpu{142});

    Launch launch = script("echo $CUDA_VISIBLE_DEVICES /dev/nvidia[0-9] /dev/nvidia-caps/*");
    launch.workers = {{.cards = {1}, .gpus = {142}}};
    server.want(1, launch);
    server.await_end(1);
    EXPECT_EQ(server.log(1),
              "MIG-a2 /dev/nvidia2 /dev/nvidia-caps/nvidia-cap84 /dev/nvidia-caps/nvidia-cap85\n");
    EXPECT_EQ(server.report(1).share_limit, ShareLimit::mig);

    write_file(scratch / "GPU-aaaa.xid", "95 9");
    eventually([&] { return server.host.backend->readings().at(1).error.has_value(); });
    const CardReading spared = server.host.backend->readings().at(0);
    EXPECT_FALSE(spared.error);
    EXPECT_FALSE(spared.utilisation);
    EXPECT_TRUE(spared.quiet_since);
  });
}

}  // namespace
}  // namespace tenure::backends
