// Archives as the system's tar writes them.
#include <cstdlib>
#include <fstream>

#include "io/reader.hpp"
#include "runtime/error.hpp"
#include "tests/support/backend.hpp"

namespace spgpu::test {
namespace {

using testing::HasSubstr;

class Archives : public testing::Test {
 protected:
  /// A matrix that is known by its number of rows.
  void add(const std::filesystem::path& name, int rows) const {
    write(name, text("%%MatrixMarket matrix coordinate real general\n", rows, " 1 1\n1 1 2"));
  }
  void write(const std::filesystem::path& name, const std::string& content) const {
    std::filesystem::create_directories((folder.path() / "in" / name).parent_path());
    std::ofstream(folder.path() / "in" / name) << content;
  }

  [[nodiscard]] std::string pack(const std::string& flags = "") const {
    std::string path = folder.path() / "archive";
    EXPECT_EQ(std::system(
                  text("tar --sort=name ", flags, " -cf ", path, " -C ", folder.path() / "in", " .")
                      .c_str()),
              0);
    return path;
  }

  static std::string refusalOf(const std::string& path) {
    try {
      readMatrix(path);
    } catch (const Error& error) {
      return error.what();
    }
    return "it was read";
  }

  TemporaryFolder folder;
};

TEST_F(Archives, TheMatrixIsNamedAfterItsFolder) {
  add("plate/a_coordinates.mtx", 1);
  add("plate/plate.mtx", 2);
  add("plate/plate_b.mtx", 3);
  for (const char* flags :
       {"--format=v7", "--format=ustar -z", "--format=gnu", "--format=pax -z"}) {
    EXPECT_EQ(readMatrix(pack(flags)).pattern.rows, 2) << flags;
  }
}

TEST_F(Archives, TheRightSidesAreThoseBesideTheMatrix) {
  add("before/before_b.mtx", 1);
  add("plate/plate.mtx", 2);
  add("sequel/sequel_b.mtx", 4);
  EXPECT_FALSE(readMatrixFile(pack(), Reading::system).rightSides);
  add("plate/plate_b.mtx", 3);
  EXPECT_EQ(readMatrixFile(pack(), Reading::system).rightSides.value().pattern.rows, 3);
}

TEST_F(Archives, LongNamesAreReadInEveryDialect) {
  const std::string name(80, 'n');
  add(name + '/' + name + ".mtx", 2);
  add(name + "/other.mtx", 3);
  for (const char* flags : {"--format=ustar", "--format=gnu", "--format=pax"}) {
    EXPECT_EQ(readMatrix(pack(flags)).pattern.rows, 2) << flags;
  }
}

TEST_F(Archives, AnyOtherNameWillDoOnlyIfItIsAlone) {
  write("readme.txt", "words");
  write("._first.mtx", "what macOS adds");
  EXPECT_THAT(refusalOf(pack()), HasSubstr("holds no .mtx file"));
  add("first.mtx", 4);
  EXPECT_EQ(readMatrix(pack()).pattern.rows, 4);
  add("first_b.mtx", 3);
  EXPECT_EQ(readMatrixFile(pack(), Reading::system).rightSides.value().pattern.rows, 3);
  add("second.mtx", 5);
  EXPECT_THAT(refusalOf(pack()), HasSubstr("'./first_b.mtx', './second.mtx'"));
  add("a/a.mtx", 6);
  add("b/b.mtx", 7);
  EXPECT_THAT(refusalOf(pack()), HasSubstr("more than one matrix"));
}

TEST_F(Archives, NoOtherFileIsTakenForALink) {
  const std::filesystem::path plate = folder.path() / "in/plate";
  add("plate/plate_b.mtx", 3);
  std::filesystem::create_symlink(std::string(120, 'x'), plate / "plate.mtx");
  for (const char* flags : {"--format=gnu", "--format=pax"})
    EXPECT_THAT(refusalOf(pack(flags)), HasSubstr("'./plate/plate.mtx' is a link")) << flags;

  std::filesystem::remove(plate / "plate.mtx");
  add("data", 2);
  std::filesystem::create_hard_link(folder.path() / "in/data", plate / "plate.mtx");
  EXPECT_THAT(refusalOf(pack()), HasSubstr("'./plate/plate.mtx' is a link"));

  std::filesystem::remove(plate / "plate.mtx");
  write("plate/plate.mtx.gz", "whatever");
  EXPECT_THAT(refusalOf(pack()), HasSubstr("'./plate/plate.mtx.gz' is compressed"));
}

TEST_F(Archives, ALinkMattersOnlyIfItsFileIsWanted) {
  const std::filesystem::path plate = folder.path() / "in/plate";
  add("plate/final.mtx", 2);
  std::filesystem::create_symlink("final.mtx", plate / "plate.mtx");
  std::filesystem::create_symlink("elsewhere", plate / "final_b.mtx");
  EXPECT_EQ(readMatrix(pack()).pattern.rows, 2);
  EXPECT_THAT([&] { readMatrixFile(pack(), Reading::system); },
              testing::ThrowsMessage<Error>(HasSubstr("'./plate/final_b.mtx' is a link")));
}

TEST_F(Archives, AFaultNamesItsFileAndLine) {
  write("a/a.mtx", "%%MatrixMarket matrix coordinate real general\n1 1 1\n1 1 x\n");
  EXPECT_THAT(refusalOf(pack()), HasSubstr("a/a.mtx': line 3: the value 'x'"));
}

TEST_F(Archives, NoCutOrDamagedHeaderGivesAMatrix) {
  add("a/a.mtx", 2);
  const std::string path = pack("--format=ustar");
  std::fstream(path, std::ios::in | std::ios::out).seekp(1024 + 130).put('7');
  EXPECT_THAT(refusalOf(path), HasSubstr("damaged header"));
  for (const int length : {600, 1550, 2048}) {
    std::filesystem::resize_file(pack("--format=ustar"), length);
    EXPECT_THAT(refusalOf(path), HasSubstr("truncated")) << length;
  }
  std::filesystem::resize_file(path, std::filesystem::file_size(pack("-z")) - 3);
  EXPECT_THAT(refusalOf(path), HasSubstr("truncated"));
}

}  // namespace
}  // namespace spgpu::test
