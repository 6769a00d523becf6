// Runs of `spgpu bench` in a folder of their own.
#pragma once

#include <fstream>

#include "tests/support/backend.hpp"
#include "tests/support/command.hpp"

namespace spgpu::test {

class BenchOutput : public testing::Test {
 protected:
  void write(const std::string& name, const std::string& content) const {
    std::filesystem::create_directories((folder.path() / name).parent_path());
    std::ofstream(folder.path() / name) << content;
  }
  void add(const std::string& name, const std::string& comment = "") const {
    write(name, "%%MatrixMarket matrix coordinate real general\n%" + comment +
                    "\n2 2 3\n1 1 1\n2 1 1\n2 2 1\n");
  }
  [[nodiscard]] std::string read(const char* name) const {
    return text(std::ifstream(folder.path() / name).rdbuf());
  }

  [[nodiscard]] Outcome inFolder(const std::string& line) const {
    return runInShell(text("cd ", folder.path(), " && ", line));
  }
  static std::string bench(const std::string& arguments) {
    return text(commandPath(), " bench --device host --format csr --columns 1 ", arguments);
  }

  TemporaryFolder folder;
};

}  // namespace spgpu::test
