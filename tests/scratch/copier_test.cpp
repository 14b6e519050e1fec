#include "scratch/copier.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>

#include <fstream>
#include <random>

namespace tenure::scratch {
namespace {

namespace fs = std::filesystem;

class Copying : public testing::Test {
 protected:
  Copying() {
    fs::create_directories(from);
    fs::create_directories(into);
  }
  ~Copying() override {
    umask(old_mask);
    fs::remove_all(top);
  }

  Result<> copy() {
    return copier.copy_contents(*backends::open_file(from, O_DIRECTORY).value(),
                                *backends::open_file(into, O_DIRECTORY).value());
  }

  // A line for each entry, with all that a copy must keep.
  static std::set<std::string> listing(const fs::path& folder) {
    std::set<std::string> lines;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
      const fs::path& path = entry.path();
      struct stat status{};
      lstat(path.c_str(), &status);
      const std::string content = S_ISREG(status.st_mode)   ? backends::read_file(path).value()
                                  : S_ISLNK(status.st_mode) ? fs::read_symlink(path).native()
                                                            : "";
      lines.insert(fmt::format("{} {:o} {}.{} {} {}", path.lexically_relative(folder).native(),
                               status.st_mode, status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                               status.st_nlink, std::hash<std::string>()(content)));
    }
    return lines;
  }

  const mode_t old_mask = umask(0);
  const fs::path top = fs::temp_directory_path() / fmt::format("copier-{}", getpid());
  const fs::path from = top / "from";
  const fs::path into = top / "into";
  Copier copier;
};

TEST_F(Copying, KeepsARandomTreeAlsoOverAnEarlierCopy) {
  std::mt19937 random(8);
  std::vector<fs::path> folders{from};
  std::vector<fs::path> files;
  for (int number = 0; number < 300; ++number) {
    const fs::path path = folders[random() % folders.size()] / fmt::format("{} \n*", number);
    const auto kind = files.empty() ? 9 : random() % 10;
    if (kind == 0) fs::create_directory(folders.emplace_back(path));
    if (kind == 1) fs::create_symlink(number % 2 == 0 ? "/etc" : "nowhere", path);
    if (kind == 2) fs::create_hard_link(files[random() % files.size()], path);
    if (kind < 3) continue;
    std::ofstream(files.emplace_back(path))
        << std::string(random() % 5000, static_cast<char>(number));
    chmod(path.c_str(), 0400 | (random() % 0400));
  }
  for (int round = 0; round < 2; ++round) {
    ASSERT_TRUE(copy());
    EXPECT_EQ(listing(into), listing(from));
  }
  EXPECT_EQ(copier.files, copier.all_files);
  EXPECT_EQ(copier.bytes, copier.all_bytes);
}

TEST_F(Copying, KeepsTheHolesOfAFileThatItCopiesInParts) {
  {
    std::ofstream file(from / "sparse");
    for (const int mebibytes : {1, 31, 32, 70}) file.seekp((mebibytes << 20) - 2) << "data";
  }
  fs::resize_file(from / "sparse", 100 << 20);
  ASSERT_TRUE(copy());
  EXPECT_EQ(listing(into), listing(from));
  struct stat status{};
  stat((into / "sparse").c_str(), &status);
  EXPECT_LT(status.st_blocks * 512, 10 << 20);
}

TEST_F(Copying, WritesThroughNoLinkAndPassesOnNoSetUserId) {
  fs::create_directories(top / "elsewhere");
  std::ofstream(top / "elsewhere/file") << "theirs";
  std::ofstream(from / "file") << "ours";
  chmod((from / "file").c_str(), 04755);
  fs::create_symlink(top / "elsewhere/file", into / "file");
  ASSERT_TRUE(copy());
  EXPECT_EQ(fs::symlink_status(into / "file").permissions(), fs::perms(0755));

  fs::create_directory(from / "folder");
  std::ofstream(from / "folder/file") << "ours";
  fs::create_symlink("../elsewhere", into / "folder");
  EXPECT_FALSE(copy());
  EXPECT_EQ(backends::read_file(top / "elsewhere/file").value(), "theirs");
}

}  // namespace
}  // namespace tenure::scratch
