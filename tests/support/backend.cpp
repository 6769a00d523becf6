#include "tests/support/backend.hpp"

#include <unistd.h>

#include <fstream>

namespace spgpu::test {
namespace {

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::vector<std::string> splitAtTabs(const std::string& line) {
  std::vector<std::string> fields;
  std::istringstream stream(line);
  for (std::string field; std::getline(stream, field, '\t');) fields.push_back(field);
  return fields;
}

}  // namespace

const char* nameOf(Backend backend) {
  return backend == Backend::host ? "host" : "gpu";
}

std::string backendName(const testing::TestParamInfo<Backend>& info) {
  return nameOf(info.param);
}

void HandleTest::open(Backend backend) {
  const bool onGpu = backend == Backend::gpu;
  handle_ = std::make_unique<client::Handle>(onGpu ? SPGPU_DEVICE_AUTO : SPGPU_DEVICE_HOST);
  if (!onGpu || !queue().onHost()) return;
  if (environment("SPGPU_REQUIRE_GPU") == "1") FAIL() << handle_->deviceReason();
  GTEST_SKIP() << handle_->deviceReason();
}

std::filesystem::path dataFolder(const char* name) {
  const std::filesystem::path root = environment("SPGPU_TEST_DATA");
  return !root.empty() && is_directory(root / name) ? root / name : "";
}

std::vector<Record> readTable(const std::filesystem::path& path) {
  std::ifstream file(path);
  std::string line;
  std::getline(file, line);
  const std::vector<std::string> keys = splitAtTabs(line);
  std::vector<Record> records;
  while (std::getline(file, line)) {
    const std::vector<std::string> fields = splitAtTabs(line);
    Record& record = records.emplace_back();
    for (size_t index = 0; index < fields.size(); ++index) record[keys.at(index)] = fields[index];
  }
  return records;
}

TemporaryFile::TemporaryFile(const std::string& content)
    : path_(std::filesystem::temp_directory_path() / "spgpu-XXXXXX") {
  close(mkstemp(path_.data()));
  std::ofstream(path_, std::ios::binary) << content;
}

TemporaryFile::~TemporaryFile() {
  std::remove(path_.c_str());
}

TemporaryFolder::TemporaryFolder() {
  std::string name = testing::TempDir() + "spgpu-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

testing::AssertionResult succeeds(spgpuStatus_t status) {
  if (status == SPGPU_SUCCESS) return testing::AssertionSuccess();
  return testing::AssertionFailure() << spgpuErrorMessage();
}

testing::AssertionResult failsWith(spgpuStatus_t status, spgpuStatus_t expected,
                                   const std::string& words) {
  const std::string message = status != SPGPU_SUCCESS ? spgpuErrorMessage() : "";
  if (status == expected && message.find(words) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << spgpuStatusString(status) << ": " << message;
}

}  // namespace spgpu::test
