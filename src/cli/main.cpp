#include "backends/local/local.hpp"
#include "cli/subjects.hpp"

int main(int argc, char** argv) {
  if (const auto code = tenure::backends::run_helper(argc, argv)) return *code;

  return tenure::cli::run(tenure::cli::subjects_for(argc > 1 ? argv[1] : ""),
                          {argv + 1, argv + argc});
}
