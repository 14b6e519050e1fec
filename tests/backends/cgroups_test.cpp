#include "backends/local/cgroups.hpp"

#include <sys/wait.h>

#include <csignal>

#include "machine.hpp"

namespace tenure::backends {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;
using Cgroups = OneMachine;

const Worker limits{.cpus = MilliCpu{1500}, .memory = Bytes{1 << 30}};

TEST_F(Cgroups, AreLocatedInEachLayout) {
  const std::string unified = "35 24 0:30 / /sys/fs/cgroup rw shared:9 - cgroup2 cgroup2 rw\n";
  EXPECT_THAT(locate_hierarchies(unified, "0::/system.slice/a:b.scope\n"),
              ElementsAre(Hierarchy{"/sys/fs/cgroup/system.slice/a:b.scope", true}));
  EXPECT_THAT(locate_hierarchies(unified, "0::/tenure-server\n"),
              ElementsAre(Hierarchy{"/sys/fs/cgroup", true}));
  EXPECT_THAT(locate_hierarchies("", "0::/\n"), IsEmpty());

  // A container on version 1, which has only its own part of each hierarchy mounted.
  EXPECT_THAT(locate_hierarchies("1 0 0:1 /box /cg/set rw - cgroup cgroup rw,cpuset\n"
                                 "2 0 0:2 /box /cg/cpu rw - cgroup cgroup rw,cpu,cpuacct\n"
                                 "3 0 0:3 /box /cg/memory rw - cgroup cgroup rw,memory\n",
                                 "3:cpuset:/box\n2:cpu,cpuacct:/box\n1:memory:/box/a\n0::/\n"),
              ElementsAre(Hierarchy{"/cg/cpu", false, {"cpu"}},
                          Hierarchy{"/cg/memory/a", false, {"memory"}}));
}

// Plain files stand in for those of version 2, as few machines let a test have its controllers.
class UnifiedFiles : public OneMachine {
 protected:
  std::vector<Hierarchy> claim_with(const std::string& processes) {
    write_file(scratch / "cgroup.controllers", "cpuset cpu io memory pids\n");
    write_file(scratch / "cgroup.procs", processes);
    for (const char* file : {"cgroup.type", "cgroup.subtree_control", "tenure-server/cgroup.procs",
                             "w/memory.max", "w/memory.swap.max", "w/cpu.max", "w/pids.max"}) {
      write_file(scratch / file, "");
    }
    return claim_hierarchies({{scratch, true}});
  }
  std::string text(const char* file) { return read_file(scratch / file).value(); }
};

TEST_F(UnifiedFiles, AServerAloneInItsCgroupMovesToALeafAndSetsLimits) {
  const auto claimed = claim_with(fmt::format("{}\n", getpid()));
  EXPECT_THAT(unenforced_by(claimed), IsEmpty());
  EXPECT_EQ(text("tenure-server/cgroup.procs"), "0");
  EXPECT_EQ(text("cgroup.subtree_control"), "+cpu +memory +pids ");

  ASSERT_TRUE(make_cgroup(claimed, "w", limits));
  EXPECT_EQ(text("w/memory.max"), "1073741824");
  EXPECT_EQ(text("w/memory.swap.max"), "0");
  EXPECT_EQ(text("w/cpu.max"), "150000 100000");
  for (const int kills : {0, 2}) {
    write_file(scratch / "w/memory.events", fmt::format("max 9\noom 1\noom_kill {}\n", kills));
    EXPECT_EQ(ran_out_of_memory({scratch / "w"}), kills > 0);
  }
}

TEST_F(UnifiedFiles, ASharedCgroupIsLeftAloneAndItsLimitsAreNamed) {
  EXPECT_THAT(unenforced_by(claim_with(fmt::format("1\n{}\n", getpid()))),
              ElementsAre(Field(&Unenforced::limit, "cpu"), Field(&Unenforced::limit, "memory")));
  EXPECT_EQ(text("cgroup.subtree_control"), "");
}

TEST_F(Cgroups, EachRealHierarchyTakesLimitsAndIsEmptiedBeforeItIsRemoved) {
  NEEDS_ROOT();
  const auto claimed = claim_hierarchies(locate_hierarchies(
      read_file("/proc/self/mountinfo").value(), read_file("/proc/self/cgroup").value()));
  ASSERT_THAT(claimed, testing::Not(IsEmpty()));
  for (const Hierarchy& hierarchy : claimed) {
    SCOPED_TRACE(hierarchy.folder);
    const std::string name = scratch.filename();
    const Cgroup cgroup = name_cgroup({hierarchy}, name);
    ASSERT_TRUE(make_cgroup({hierarchy}, name, limits));
    if (const auto quota = read_file(cgroup[0] / "cpu.cfs_quota_us")) {
      EXPECT_EQ(*quota, "150000\n");
    }
    const pid_t pid = fork();
    if (pid == 0) _exit(join_cgroup(cgroup) ? static_cast<int>(sleep(60)) : 1);
    eventually([&] { return !read_file(cgroup[0] / "cgroup.procs").value().empty(); });
    EXPECT_FALSE(remove_cgroup(cgroup));
    int status = 0;
    waitpid(pid, &status, 0);
    EXPECT_EQ(status, SIGKILL);
    eventually([&] { return remove_cgroup(cgroup); });
    EXPECT_FALSE(fs::exists(cgroup[0]));
  }
}

}  // namespace
}  // namespace tenure::backends
