#include "platform/audit/spreadsheet.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace tenure::platform {
namespace {

TEST(Spreadsheet, TextStaysText) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"ada", R"("ada")"},    {"", R"("")"},           {"a=b", R"("a=b")"},
      {"=1+1", R"("'=1+1")"}, {"+1", R"("'+1")"},      {"-1", R"("'-1")"},
      {"@sum", R"("'@sum")"}, {" \t=1", "\"' \t=1\""}, {R"(a",=1;=2)", R"("a"",=1;=2")"},
  };
  for (const auto& [cell, written] : cases) {
    const std::vector<std::string> cells{cell, "next"};
    EXPECT_EQ(csv_line(cells), written + ",\"next\"\r\n");
  }
}

}  // namespace
}  // namespace tenure::platform
