#include "backends/local/local.hpp"
#include "cli/subjects.hpp"

int main(int argc, char** argv) {
  if (const auto code = tenure::backends::run_helper(argc, argv)) return *code;

  return tenure::cli::run(tenure::cli::all_subjects(), {argv + 1, argv + argc});
}
