#include <atomic>
#include <csignal>

#include "machine.hpp"

namespace tenure::backends {
namespace {

using namespace std::chrono_literals;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using Running = OneMachine;

TEST_F(Running, ReportsTheStartTheLogAndTheExitCode) {
  serve([](Server& server) {
    std::atomic<int> wakes = 0;
    server.host.backend->on_change([&] { ++wakes; });
    server.want(1, script("echo out; echo err >&2; echo again >/dev/stdout; exit 3"));
    const Outcome outcome = server.await_end(1);
    EXPECT_EQ(outcome.ending, Ending::exited);
    EXPECT_EQ(outcome.exit_code, 3);
    EXPECT_FALSE(outcome.noticed);
    EXPECT_TRUE(server.report(1).started);
    EXPECT_EQ(server.log(1), "out\nerr\nagain\n");
    eventually([&] { return wakes == 2; });
    server.host.backend->on_change({});
  });
}

TEST_F(Running, TellsASignalFromAnExitCodeThatLooksLikeOne) {
  serve([](Server& server) {
    server.want(1, script("kill -USR1 0"));
    server.want(2, script("exit 138"));
    EXPECT_EQ(server.await_end(1).ending, Ending::signalled);
    EXPECT_EQ(server.await_end(1).signal, SIGUSR1);
    EXPECT_EQ(server.await_end(1).exit_code, 138);
    EXPECT_EQ(server.await_end(2).ending, Ending::exited);
  });
}

TEST_F(Running, SaysWhyACommandCannotRun) {
  serve([](Server& server) {
    server.want(1, {.command = {"no-such-program"}, .workers = {{}}});
    server.want(2, {.command = {"/etc/passwd"}, .workers = {{}}});
    EXPECT_EQ(server.await_end(1).exit_code, 127);
    EXPECT_EQ(server.log(1), "[tenure] Cannot run 'no-such-program': command not found.\n");
    EXPECT_EQ(server.await_end(2).exit_code, 126);

    server.want(3, script(R"(printf '#!/bin/sh\r\n' >dos; chmod +x dos)"));
    server.await_end(3);
    server.want(3, {.command = {"./dos"}, .workers = {{}}}, 2);
    EXPECT_EQ(server.await_end(3).exit_code, 127);
    EXPECT_THAT(server.log(3), HasSubstr("carriage return"));
  });
}

TEST_F(Running, RefusesALaunchThatCouldNeverRun) {
  const std::vector<std::pair<Launch, std::string>> cases = {
      {{.workers = {{}}}, "command is empty"},
      {{.command = {"true"}}, "no workers"},
      {{.command = {std::string("a\0b", 3)}, .workers = {{}}}, "NUL"},
      {{.command = {"true"}, .environment = {{"A=B", ""}}, .workers = {{}}}, "'A=B'"},
      {{.command = {"true"}, .workers = {{.cards = {4}}}}, "no GPU 4"}};
  serve([&](Server& server) {
    for (int id = 0; const auto& [launch, reason] : cases) {
      server.want(++id, launch);
      EXPECT_EQ(server.await_end(id).ending, Ending::failed_to_start);
      EXPECT_THAT(server.await_end(id).reason, HasSubstr(reason));
      EXPECT_THAT(server.log(id), HasSubstr(reason));
      EXPECT_FALSE(server.report(id).started);
    }
  });
}

TEST_F(Running, PassesWordsAndVariablesAsTheyAreAndNoneOfTheServers) {
  before_serving = [] { setenv("SERVERS_SECRET", "x", 1); };
  serve([](Server& server) {
    EXPECT_EQ(server.output_of({.command = {"printf", "<%s>", "a b", "", "$HOME", "--bind", "é\n"},
                                .workers = {{}}}),
              "<a b><><$HOME><--bind><é\n>");
    Launch launch = script("echo $MINE $CUDA_VISIBLE_DEVICES ${#BIG} $SERVERS_SECRET $RANK.");
    launch.environment = {
        {"MINE", "yes"}, {"CUDA_VISIBLE_DEVICES", "0"}, {"BIG", std::string(100'000, 'x')}};
    launch.workers[0].cards = {1, 3};
    EXPECT_EQ(server.output_of(launch), "yes 1,3 100000 .\n");
    EXPECT_EQ(server.output_of(script("ls /proc/$$/fd; true")), "0\n1\n2\n");
  });
}

TEST_F(Running, LeavesNoProcessBehind) {
  const std::string sleeper = fmt::format("sleep 600.{}", getpid());
  serve([&](Server& server) {
    server.want(1, script(fmt::format("setsid {} & sleep 0.1", sleeper)));
    EXPECT_EQ(server.await_end(1).exit_code, 0);
    EXPECT_THAT(processes_with(sleeper), testing::IsEmpty());
  });
}

TEST_F(Running, NoticeReachesAChildAndWaitsForItAfterItsShellHasDied) {
  serve([](Server& server) {
    server.want(1, script("setsid sh -c 'trap \"sleep 0.3; echo saved; exit\" TERM; echo up; "
                          "while :; do sleep 0.05; done' & wait"));
    server.await_log(1, "up");
    server.give_notice(1, 1h);
    const Outcome outcome = server.await_end(1);
    EXPECT_TRUE(outcome.noticed);
    EXPECT_EQ(outcome.signal, SIGTERM);
    EXPECT_THAT(server.log(1), HasSubstr("saved"));
  });
}

TEST_F(Running, KillsAtTheDeadlineWhichCanMoveEarlier) {
  serve([](Server& server) {
    server.want(1, script("trap 'echo no' TERM; echo up; while :; do sleep 0.05; done"));
    server.await_log(1, "up");
    server.give_notice(1, 1h);
    server.await_log(1, "no\n");
    EXPECT_FALSE(server.report(1).outcome);
    const Time deadline = clock_now() + 1s;
    server.give_notice(1, 1s);
    const Outcome outcome = server.await_end(1);
    EXPECT_EQ(outcome.ending, Ending::killed);
    EXPECT_EQ(outcome.exit_code, 137);
    EXPECT_GE(outcome.at, deadline);
  });
}

TEST_F(Running, NeverStartsAnAttemptThatIsAlreadyUnderNotice) {
  serve([](Server& server) {
    const Attempt attempt{{{1}, 1}, std::make_shared<Launch>(script("echo ran")), clock_now() + 1h};
    server.host.backend->reconcile({&attempt, 1});
    EXPECT_EQ(server.await_end(1).ending, Ending::withdrawn);
    EXPECT_EQ(server.log(1), "");
  });
}

TEST_F(Running, NoticeAtAnyMomentOfTheStartEndsTheAttempt) {
  serve([](Server& server) {
    for (int id = 1; id <= 20; ++id) {
      server.want(id, script("sleep 600"));
      usleep(id * id * 150);
      server.give_notice(id, 1h);
      EXPECT_TRUE(server.await_end(id).noticed) << server.log(id);
    }
  });
}

TEST_F(Running, AttemptsShareALogAndAFolder) {
  serve([](Server& server) {
    const Launch launch = script("printf $TENURE_ATTEMPT >>seen; cat seen");
    for (const int attempt : {1, 2}) {
      server.want(1, launch, attempt);
      server.await_end(1);
    }
    server.forget(1);
    EXPECT_EQ(server.log(1), "1\n[tenure] Attempt 2 starts.\n12");

    const Backend& backend = *server.host.backend;
    const LogPiece piece = backend.read_log({1}, 3, 6).value();
    EXPECT_EQ(std::tie(piece.bytes, piece.next, piece.size), std::tuple("tenure", 9, 31));
    EXPECT_EQ(backend.read_log({1}, 500, 6)->next, 31);
    EXPECT_EQ(backend.read_log({2}, 0, 6)->bytes, "");
    EXPECT_FALSE(backend.read_log({1}, -1, 6));
  });
}

TEST_F(Running, CapsALogAndKeepsItsEnd) {
  options.log_limit = Bytes{1000};
  serve([](Server& server) {
    const std::string log = server.output_of(script("yes | head -c 5000000; echo the error"));
    EXPECT_THAT(log, HasSubstr("at its limit of 1000 bytes"));
    EXPECT_THAT(log, HasSubstr(fmt::format(" {} bytes are left out", 5'000'010 - 1000 - 65'536)));
    EXPECT_THAT(log, EndsWith("y\nthe error\n"));
    EXPECT_LT(log.size(), 67'000);
    EXPECT_THAT(server.output_of(script("yes | head -c 1000")), Not(HasSubstr("tenure")));
  });
}

TEST_F(Running, WorkersHaveRanksAndMeetAtTheMaster) {
  Launch launch = {.command = {"/usr/bin/python3", "-c", R"(
import os, socket, time
e = os.environ
print(e["RANK"], "of", e["WORLD_SIZE"], "on", e["CUDA_VISIBLE_DEVICES"])
master = (e["MASTER_ADDR"], int(e["MASTER_PORT"]))
if e["RANK"] == "0":
    socket.create_server(master).accept()
else:
    while socket.socket().connect_ex(master): time.sleep(0.01)
)"},
                   .workers = {{.cards = {2}}, {.cards = {3}}}};
  launch.environment["PYTHONUNBUFFERED"] = "";
  serve([&](Server& server) {
    server.want(1, launch);
    EXPECT_EQ(server.await_end(1).exit_code, 0);
    EXPECT_THAT(server.log(1), HasSubstr("[0] 0 of 2 on 2\n"));
    EXPECT_THAT(server.log(1), HasSubstr("[1] 1 of 2 on 3\n"));
  });
}

TEST_F(Running, OneWorkersFailureStopsTheRestAndItsSuccessDoesNot) {
  serve([](Server& server) {
    Launch launch = script("[ $RANK = 1 ] && exit 7; sleep 600");
    launch.workers.resize(3);
    server.want(1, launch);
    EXPECT_EQ(server.await_end(1).exit_code, 7);
    EXPECT_FALSE(server.await_end(1).noticed);
    EXPECT_THAT(server.log(1), HasSubstr("Worker 1 failed"));

    launch.command.back() = "[ $RANK = 1 ] || exit 0; sleep 0.3; echo late";
    EXPECT_EQ(server.output_of(launch), "[1] late\n");
  });
}

}  // namespace
}  // namespace tenure::backends
