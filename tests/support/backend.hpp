// Running one test on both back ends, and finding the test data.
#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <optional>

#include "client/client.hpp"

namespace spgpu::test {

enum class Backend { host, gpu };

inline const auto bothBackends = testing::Values(Backend::host, Backend::gpu);
const char* nameOf(Backend backend);
std::string backendName(const testing::TestParamInfo<Backend>& info);

class HandleTest : public testing::Test {
 protected:
  /// Skips the test if there is no GPU for it, or fails it under SPGPU_REQUIRE_GPU=1.
  void open(Backend backend);
  void close() { handle_.reset(); }

  [[nodiscard]] const client::Handle& handle() const { return *handle_; }
  [[nodiscard]] Queue queue() const { return handle_->queue(); }

 private:
  std::unique_ptr<client::Handle> handle_;
};

class BackendTest : public HandleTest, public testing::WithParamInterface<Backend> {
  void SetUp() override { open(GetParam()); }
};

class GpuTest : public HandleTest {
  void SetUp() override { open(Backend::gpu); }
};

/// A folder under SPGPU_TEST_DATA; empty if there is no such folder.
std::filesystem::path dataFolder(const char* name);

/// The lines of a tab-separated file, each as a map from the heading's words.
using Record = std::map<std::string, std::string>;
std::vector<Record> readTable(const std::filesystem::path& path);

/// A file that is removed with the object.
class TemporaryFile {
 public:
  explicit TemporaryFile(const std::string& content);
  ~TemporaryFile();
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;

  [[nodiscard]] const char* path() const { return path_.c_str(); }

 private:
  std::string path_;
};

/// The same for a folder and all that it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

testing::AssertionResult succeeds(spgpuStatus_t status);

/// Whether the call failed with this status, and its message has these words.
testing::AssertionResult failsWith(spgpuStatus_t status, spgpuStatus_t expected,
                                   const std::string& words);
inline testing::AssertionResult isRefused(spgpuStatus_t status, const std::string& words) {
  return failsWith(status, SPGPU_INVALID_ARGUMENT, words);
}

}  // namespace spgpu::test
