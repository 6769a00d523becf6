#include "cli/common.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "io/matrix_market.hpp"
#include "matrices/generators.hpp"
#include "runtime/error.hpp"

namespace spgpu::cli {

Device::Device(int requested) : handle(requested), scope(handle.queue().device) {
  scope.check();
}

Json Device::toJson() const {
  return {{"version", spgpuVersionString()},
          {"commit", commitName()},
          {"backend", handle.queue().onHost() ? "host" : "cuda"},
          {"device", handle.deviceName()},
          {"device_reason", handle.deviceReason()}};
}

void Device::print(std::FILE* stream) const {
  fmt::print(stream, "Device: {}; {}\n", handle.deviceName(), handle.deviceReason());
}

bool isGenerated(const std::string& name) {
  std::error_code ignored;
  return isGeneratorName(name) && !std::filesystem::exists(name, ignored);
}

HostMatrix loadMatrix(const std::string& name) {
  if (isGenerated(name)) return generateMatrix(name);
  std::error_code ignored;
  require(name == "-" || name.find_first_of("./") != std::string::npos ||
              std::filesystem::exists(name, ignored),
          name,
          " is neither a file nor a generator's KIND:SIZE, such as stencil7:100; --help lists the "
          "kinds");
  return readMatrixMarket(name);
}

void printJson(const Json& document) {
  // A file's name need not be UTF-8.
  fmt::print("{}\n", document.dump(1, ' ', false, Json::error_handler_t::replace));
}

std::string withCommas(int64_t number) {
  std::string digits = std::to_string(number);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string describeShape(const Shape& shape) {
  return fmt::format("{} × {}, {} {}", withCommas(shape.rows), withCommas(shape.cols),
                     withCommas(shape.entries), shape.entries == 1 ? "entry" : "entries");
}

}  // namespace spgpu::cli
