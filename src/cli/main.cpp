#include "cli/command.hpp"

int main(int argc, char** argv) {
  using namespace tenure::cli;
  const std::vector<Subject> subjects{};
  return run(subjects, {argv + 1, argv + argc});
}
