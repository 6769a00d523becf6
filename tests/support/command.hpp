// The spgpu command, run as a user runs it. It is found beside this program.
#pragma once

#include <sys/wait.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "runtime/error.hpp"
#include "tests/support/backend.hpp"

namespace spgpu::test {

struct Outcome {
  int status;
  std::string output;
};

inline Outcome runInShell(const std::string& line) {
  FILE* pipe = popen(line.c_str(), "r");
  std::string output;
  for (int next = fgetc(pipe); next != EOF; next = fgetc(pipe)) output += static_cast<char>(next);
  const int status = pclose(pipe);
  return {WEXITSTATUS(status), output};
}

inline std::string commandPath() {
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename("spgpu");
}

inline Outcome run(const std::string& arguments) {
  return runInShell(text('"', commandPath(), "\" ", arguments));
}

class CommandTest : public BackendTest {
 protected:
  static nlohmann::json runJson(const std::string& arguments, int status = 0) {
    const Outcome outcome =
        run(arguments + " --json --device " + (GetParam() == Backend::host ? "host" : "0"));
    EXPECT_EQ(outcome.status, status) << arguments;
    return nlohmann::json::parse(outcome.output);
  }
};

}  // namespace spgpu::test
