// Writing dense blocks.
#include "io/array.hpp"

#include <fcntl.h>

#include <fstream>

#include "io/reader.hpp"
#include "io/writer.hpp"
#include "runtime/error.hpp"
#include "tests/support/backend.hpp"
#include "tests/support/dense.hpp"

namespace spgpu::test {
namespace {

TEST(Arrays, EveryBitComesBack) {
  const TemporaryFolder folder;
  std::mt19937_64 random(1);
  for (const Type type : allTypes) {
    const int range = singleOf(type) == type ? 150 : 1075;
    std::vector<Number> numbers{-0.0, INFINITY, -INFINITY};
    const auto part = [&] {
      return std::ldexp(std::uniform_real_distribution<double>(-1, 1)(random),
                        static_cast<int>(random() % (2 * range)) - range);
    };
    while (numbers.size() < 3000) numbers.emplace_back(part(), part());
    const HostArray array{1000, 3, type, upload({}, encode(type, numbers))};
    for (const char* name : {"plain.mtx", "packed.mtx.gz"}) {
      Output output(folder.path() / name);
      writeMatrixMarket(output, array);
      const HostArray read = HostArray::of(readMatrix(folder.path() / name), type);
      EXPECT_EQ(read.rows, 1000);
      EXPECT_TRUE(download({}, read.values) == download({}, array.values)) << nameOf(type);
    }
    EXPECT_EQ(std::ifstream(folder.path() / "packed.mtx.gz").get(), 0x1f);
  }
}

TEST(Outputs, LeaveTheOldFileUnlessTheyFinishAndKeepLinks) {
  const TemporaryFolder folder;
  const std::filesystem::path link = folder.path() / "link";
  const auto content = [&] { return text(std::ifstream(folder.path() / "file").rdbuf()); };
  std::ofstream(folder.path() / "file") << "old";
  std::filesystem::create_symlink("file", link);
  Output(link).write("half");
  EXPECT_EQ(content(), "old");
  Output output(link);
  output.write("new");
  if (const int probe = open(folder.path().c_str(), O_WRONLY | O_TMPFILE, 0600); probe >= 0) {
    close(probe);
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 2)
        << "a kill would leave it";
  }
  output.finish();
  EXPECT_EQ(content(), "new");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 2);
  EXPECT_THROW(Output(folder.path() / "missing" / "file"), Error);
}

void writeWhole(const std::string& path, const char* content) {
  Output output(path);
  output.write(content);
  output.finish();
}

TEST(Outputs, FollowLinksToNothingAndKeepPermissions) {
  namespace fs = std::filesystem;
  const TemporaryFolder folder;
  fs::create_symlink("file", folder.path() / "second");
  fs::create_symlink(folder.path() / "second", folder.path() / "first");
  writeWhole(folder.path() / "first", "old");
  fs::permissions(folder.path() / "file", fs::perms::all);
  writeWhole(folder.path() / "first", "new");
  EXPECT_EQ(text(std::ifstream(folder.path() / "file").rdbuf()), "new");
  EXPECT_EQ(fs::status(folder.path() / "file").permissions(), fs::perms::all);
  fs::create_symlink("loop", folder.path() / "loop");
  EXPECT_THROW(Output(folder.path() / "loop"), Error);
}

TEST(Outputs, AddToADescriptorThatTheyAreNamedAfter) {
  const TemporaryFile log("before ");
  const int descriptor = open(log.path(), O_WRONLY | O_APPEND);
  writeWhole(text("/dev/fd/", descriptor), "after");
  close(descriptor);
  EXPECT_EQ(text(std::ifstream(log.path()).rdbuf()), "before after");
}

}  // namespace
}  // namespace spgpu::test
