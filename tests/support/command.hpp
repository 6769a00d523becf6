// The spgpu command, run as a user runs it. It is found beside this program.
#pragma once

#include <sys/wait.h>

#include <filesystem>

#include "runtime/error.hpp"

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

}  // namespace spgpu::test
