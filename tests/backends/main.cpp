#include <gmock/gmock.h>

#include "backends/local/local.hpp"

int main(int argc, char** argv) {
  if (const auto code = tenure::backends::run_helper(argc, argv)) return *code;
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
