// usage: random_simulation FIRST LAST    checks the promises under each of these seeds
//        random_simulation SEED          replays one, and prints every step

#include <unistd.h>

#include <csignal>

#include "promises.hpp"
#include "world.hpp"

namespace {

using namespace tenure::scheduler::testing;

std::string last_words;

// A decision that never returns, or a crash, must still name its seed.
void name_the_seed(int /*signal*/) {
  std::ignore = write(STDOUT_FILENO, last_words.data(), last_words.size());
  _exit(1);
}

void check(std::uint64_t seed, Tally& tally, bool narrate) {
  last_words = fmt::format("seed {}: 5: it hung or crashed\n", seed);
  alarm(30);
  const std::uint64_t digest = run_seed(seed, tally, narrate);
  if (seed % 16 != 0) return;
  Tally again;
  require(digest == run_seed(seed, again, false), "6: the same input gave other decisions");
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2 && argc != 3) {
    fmt::print(stderr, "usage: random_simulation SEED | FIRST LAST\n");
    return 2;
  }
  setlinebuf(stdout);
  for (const int signal : {SIGALRM, SIGSEGV, SIGABRT}) std::signal(signal, name_the_seed);
  const std::uint64_t last = std::stoull(argv[argc - 1]);
  Tally tally;
  int passed = 0;
  int failed = 0;
  for (std::uint64_t seed = std::stoull(argv[1]); seed <= last && failed < 10; ++seed) {
    try {
      check(seed, tally, argc == 2);
      ++passed;
    } catch (const std::exception& broken) {
      fmt::print("seed {}: {}\n", seed, broken.what());
      ++failed;
    }
  }
  for (const auto& [what, count] : tally) fmt::print("{:>10}  {}\n", count, what);
  fmt::print("seeds: {} passed, {} failed\n", passed, failed);
  return failed == 0 ? 0 : 1;
}
