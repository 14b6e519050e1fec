#include <fcntl.h>
#include <pwd.h>
#include <sched.h>
#include <sys/mount.h>

#include "machine.hpp"

namespace tenure::backends {
namespace {

using testing::Contains;
using testing::Field;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

auto names(const std::string& limit) { return Contains(Field(&Unenforced::limit, limit)); }

Launch as(Identity identity, const std::string& text, const std::string& folder = "") {
  Launch launch = script(text);
  launch.identity = std::move(identity);
  launch.folder = folder;
  return launch;
}

class Isolation : public OneMachine {
 protected:
  // Gives the server a private /etc/passwd, in which "ada" has a home and a project.
  void add_accounts() {
    fs::permissions(scratch, fs::perms(0755));
    home = scratch / "home";
    project = scratch / "project";
    for (const auto& folder : {home, project}) {
      write_file(folder / "note", folder.filename().native() + "\n");
      ASSERT_EQ(chown(folder.c_str(), 4242, 4242), 0);
    }
    write_file(scratch / "passwd", fmt::format("root:x:0:0::/root:/bin/sh\ntoor:x:0:7::/:/bin/sh\n"
                                               "wheel:x:7:0::/:/bin/sh\nserver:x:{}:7::/:/bin/sh\n"
                                               "ada:x:4242:4242::{}:/bin/sh\n",
                                               options.first_uid, home.native()));
    before_serving = [this] {
      ASSERT_EQ(unshare(CLONE_NEWNS), 0);
      ASSERT_EQ(mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr), 0);
      ASSERT_EQ(mount((scratch / "passwd").c_str(), "/etc/passwd", nullptr, MS_BIND, nullptr), 0);
      setenv("SUDO_USER", "ada", 1);
    };
  }

  fs::path home;
  fs::path project;
};

TEST_F(Isolation, TheServerGivesUpRootAndStillReachesItsFolder) {
  NEEDS_ROOT();
  write_file(options.data / "tenure.db", "restored by root");
  write_file(scratch / "other", "");
  fs::create_symlink(scratch / "other", options.data / "tenure.link");
  serve([&](Server& server) {
    EXPECT_EQ(getuid(), options.first_uid);
    EXPECT_NE(setuid(0), 0);
    EXPECT_EQ(getgroups(0, nullptr), 0);
    EXPECT_TRUE(open_file(server.host.data / "tenure.db", O_RDWR));
    EXPECT_TRUE(open_file(server.host.data / "new", O_RDWR | O_CREAT));
    EXPECT_FALSE(open_file(server.host.data / "tenure.link", O_RDWR));
    EXPECT_FALSE(open_file(server.host.data / "work/new", O_RDWR | O_CREAT));
    EXPECT_THAT(server.host.backend->inventory()->unenforced, Not(names("identity")));
    EXPECT_THAT(server.host.backend->inventory()->unenforced, Not(names("sandbox")));
  });
  EXPECT_EQ(fs::status(options.data).permissions(), fs::perms::owner_all);
}

TEST_F(Isolation, UnlinkedWorkRunsAsItsGroupInAPrivateFolder) {
  NEEDS_ROOT();
  before_serving = [] { umask(077); };
  serve([&](Server& server) {
    const auto uid = options.first_uid + 7;
    server.want(1, as({.group_number = 7}, "id; pwd; echo $HOME; touch mine", "/usr"));
    server.await_end(1);
    EXPECT_EQ(server.log(1), fmt::format("uid={0}(tenure-7) gid={0}(tenure-7) groups={0}(tenure-7)"
                                         "\n/tenure/work\n/tenure/work\n",
                                         uid));
    EXPECT_EQ(server.output_of(as({.group_number = 7}, "ls -A . /tmp")),
              ".:\ncheckpoint\noutput\n\n/tmp:\n");
    EXPECT_THAT(server.output_of(script("cat /etc/shadow")), HasSubstr("Permission denied"));
    EXPECT_THAT(server.output_of(as({.group_number = 0}, "true")), HasSubstr("not from 1"));
  });
  struct stat status{};
  ASSERT_EQ(stat((folder_of(1) / "files/mine").c_str(), &status), 0);
  EXPECT_EQ(status.st_uid, options.first_uid + 7);
}

TEST_F(Isolation, LinkedWorkSeesItsHomeAndWhereItCameFromAndNoMore) {
  NEEDS_ROOT();
  add_accounts();
  serve([&](Server& server) {
    EXPECT_EQ(server.host.starter, "ada");
    EXPECT_EQ(server.output_of(as({"ada"}, "id -un; cat ~/note note; touch new; ls ..", project)),
              "ada\nhome\nproject\nhome\nproject\n");
    const std::string peek = fmt::format("cat {}/note", project.native());
    EXPECT_THAT(server.output_of(as({"ada"}, peek, home)), HasSubstr("No such file"));
    EXPECT_THAT(server.output_of(as({}, peek, project)), HasSubstr("No such file"));
    for (const std::string closed : {"/gone", "/root", "/", "/dev", "/proc", "relative"}) {
      EXPECT_EQ(server.output_of(as({"ada"}, "pwd", closed)),
                "[tenure] " + closed +
                    " is not open to this work, so it starts in /tenure/work.\n/tenure/work\n");
    }
  });
  EXPECT_TRUE(fs::exists(project / "new"));
}

TEST_F(Isolation, NothingRunsAsRootOrAsTheServer) {
  NEEDS_ROOT();
  add_accounts();
  serve([](Server& server) {
    for (const char* account : {"root", "toor", "wheel"}) {
      EXPECT_THAT(server.output_of(as({account}, "echo ran")), HasSubstr("nothing runs as root"));
    }
    EXPECT_THAT(server.output_of(as({"server"}, "echo ran")), HasSubstr("which Tenure keeps"));
    EXPECT_THAT(server.output_of(as({"eve"}, "echo ran")), HasSubstr("no Unix account 'eve'"));
  });
}

TEST_F(Isolation, WorkRunsWhenOnlyRootMayReachOrRunTheProgram) {
  NEEDS_ROOT();
  const fs::path copy = scratch / "program";
  fs::copy_file("/proc/self/exe", copy);
  fs::permissions(copy, fs::perms::owner_all);
  in_child([&] {
    const Fd report = open_file(scratch / "report", O_WRONLY | O_CREAT).value();
    dup2(*report, STDOUT_FILENO);
    unsetenv("GTEST_OUTPUT");
    execl(copy.c_str(), "program", "--gtest_filter=*.WorkSeesOnlyItsOwnProcesses", nullptr);
  });
  EXPECT_THAT(read_file(scratch / "report").value(), HasSubstr("PASSED  ] 1 test."));
}

TEST_F(Isolation, WorkSeesOnlyItsOwnProcesses) {
  serve([](Server& server) {
    EXPECT_EQ(server.output_of(script("echo /proc/[0-9]*")), "/proc/1 /proc/2 /proc/3\n");
    EXPECT_EQ(server.output_of(script("kill -9 1; sleep 0.05; echo alive")), "alive\n");
  });
}

TEST_F(Isolation, AnOrdinaryUsersWorkRunsAsThatUserAndCannotSeeTheData) {
  start_as_ordinary_user();
  serve([&](Server& server) {
    const std::string me = getpwuid(getuid())->pw_name;
    EXPECT_EQ(server.host.starter, me);
    EXPECT_THAT(server.host.backend->inventory()->unenforced, names("identity"));
    write_file(server.host.data / "admin.token", "secret\n");
    write_file(scratch / "beside", "open\n");
    EXPECT_EQ(server.output_of(as({me}, "id -un; cat beside; ls -A data", scratch)),
              me + "\nopen\n");
    EXPECT_THAT(server.output_of(as({me}, "cat admin.token", options.data)),
                Not(HasSubstr("secret")));
    EXPECT_THAT(server.output_of(as({"root"}, "id -un; cat beside", scratch)),
                StartsWith(me + "\ncat: beside: No such file"));
  });
}

TEST_F(Isolation, AMemoryKillSaysSoOrTheLimitIsNamedAsUnenforced) {
  const auto check_limit = [](Server& server) {
    Launch launch = {.command = {"dd", "if=/dev/zero", "of=/dev/null", "bs=200M", "count=1"},
                     .workers = {{.memory = Bytes{100 << 20}}}};
    server.want(1, launch);
    if (testing::Value(server.host.backend->inventory()->unenforced, names("memory"))) {
      EXPECT_EQ(server.await_end(1).exit_code, 0);
      return;
    }
    EXPECT_EQ(server.await_end(1).ending, Ending::out_of_memory);
    EXPECT_THAT(server.log(1), HasSubstr("memory limit of 100Mi"));
    launch.workers[0].memory = Bytes{400 << 20};
    server.want(2, launch);
    EXPECT_EQ(server.await_end(2).exit_code, 0);
  };
  serve(check_limit);
  options.data = scratch / "second";
  start_as_ordinary_user();
  serve(check_limit);
}

TEST_F(Isolation, AFolderWithOtherUsesIsNotTaken) {
  fs::permissions(scratch, fs::perms(01777));
  write_file(scratch / "file", "");
  in_child([&] {
    EXPECT_THAT(start_local({.data = scratch}).error().message, HasSubstr("has other uses"));
    EXPECT_THAT(start_local({.data = scratch / "file"}).error().message,
                HasSubstr("Cannot make the data folder"));
  });
  EXPECT_EQ(fs::status(scratch).permissions(), fs::perms(01777));
}

TEST_F(Isolation, RootDoesNotTrustRecordsThatAnotherUserCouldWrite) {
  NEEDS_ROOT();
  start_as_ordinary_user();
  serve([](Server&) {});
  in_child([&] { EXPECT_THAT(start_local(options).error().message, HasSubstr("chown -R 0")); });
}

}  // namespace
}  // namespace tenure::backends
