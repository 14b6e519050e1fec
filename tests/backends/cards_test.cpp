#include "backends/local/cards.hpp"

#include "machine.hpp"

namespace tenure::backends {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using Cards = OneMachine;

auto says(const std::string& text) { return Field(&Unenforced::reason, HasSubstr(text)); }

TEST_F(Cards, AreReadFromTheDriverAndABrokenOneKeepsItsPlace) {
  const FoundCards found = find_cards(NVML_STAND_IN, "");
  EXPECT_THAT(found.cards,
              ElementsAre(Card{"NVIDIA A100-SXM4-80GB", Bytes{80LL << 30}, "GPU-aaaa", one_gpu},
                          Field(&Card::model, "Unreadable"),
                          Card{"NVIDIA L4", Bytes{24LL << 30}, "GPU-cccc", one_gpu}));
  EXPECT_THAT(found.problems, ElementsAre(AllOf(says("GPU 1 is faulty"), says("GPU is lost"))));
}

TEST_F(Cards, OneThatIsClosedOrCannotBeUsedIsLeftOutAndNamed) {
  in_child([&] {
    setenv("NVML_STAND_IN_STATE", scratch.c_str(), 1);
    write_file(scratch / "GPU-cccc.closed", "");
    write_file(scratch / "GPU-aaaa.mig", "");
    EXPECT_THAT(find_cards(NVML_STAND_IN, scratch).problems,
                ElementsAre(AllOf(says("GPU 0 is left out"), says("does not list gpu2/gi2/access")),
                            says("GPU 1 is faulty"),
                            AllOf(says("GPU 2 is left out"), says("Permissions"))));
  });
}

TEST_F(Cards, WithNoDriverThereAreNoneAndSimulationIsOffered) {
  EXPECT_THAT(find_cards("libno-such-driver.so", "").problems,
              ElementsAre(says("--simulated-gpus")));
  EXPECT_THAT(find_cards("libm.so.6", "").problems, ElementsAre(says("lacks nvmlInit_v2")));
  in_child([] {
    setenv("NVML_STAND_IN_DRIVER", "absent", 1);
    EXPECT_THAT(find_cards(NVML_STAND_IN, "").problems, ElementsAre(says("Driver Not Loaded")));
  });
}

TEST_F(Cards, SimulatedOnesAreMarkedAndBounded) {
  serve([](Server& server) {
    const Machine machine = server.host.backend->inventory()->machines.at(0);
    EXPECT_TRUE(machine.simulated);
    EXPECT_EQ(machine.cards.size(), 4);
  });
  options.simulated_gpus = 1025;
  EXPECT_THAT(start_local(options).error().message, HasSubstr("from 0 to 1024"));
}

TEST_F(Cards, WorkSeesOnlyItsOwnByDeviceNumberAndUuid) {
  fs::permissions(scratch, fs::perms(0755));
  options = {.data = options.data, .nvml_library = NVML_STAND_IN, .device_folder = scratch / "dev"};
  for (const char* file : {"nvidia2", "nvidia1", "nvidiactl", "nvidia-uvm"}) {
    write_file(options.device_folder / file, "");
  }
  serve([](Server& server) {
    EXPECT_FALSE(server.host.backend->inventory()->machines.at(0).simulated);
    Launch launch = script("echo \"<$CUDA_VISIBLE_DEVICES>\" /dev/nvidia*");
    EXPECT_EQ(server.output_of(launch), "<> /dev/nvidia*\n");
    launch.workers[0].cards = {0};
    EXPECT_EQ(server.output_of(launch), "<GPU-aaaa> /dev/nvidia-uvm /dev/nvidia2 /dev/nvidiactl\n");

    // The second worker's device file is missing, so the first must not run either.
    launch.workers.push_back({.cards = {2}});
    server.want(1, launch);
    EXPECT_EQ(server.await_end(1).ending, Ending::failed_to_start);
    EXPECT_THAT(server.await_end(1).reason, HasSubstr("nvidia0"));
    EXPECT_THAT(server.log(1), testing::Not(HasSubstr("GPU-aaaa")));
  });
}

}  // namespace
}  // namespace tenure::backends
