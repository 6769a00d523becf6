#include "cli/common.hpp"

#include <fmt/core.h>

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

void printJson(const Json& document) {
  // A file's name need not be UTF-8.
  fmt::print("{}\n", document.dump(1, ' ', false, Json::error_handler_t::replace));
}

std::string printable(const std::string& bytes) {
  const std::string valid =
      Json::parse(Json(bytes).dump(-1, ' ', false, Json::error_handler_t::replace));
  std::string shown;
  for (const unsigned char byte : valid) {
    if (byte == '\t') {
      shown += ' ';
    } else {
      shown += byte < ' ' || byte == 127 ? "�" : std::string(1, static_cast<char>(byte));
    }
  }
  return shown;
}

std::string causeOf(const std::exception& error) {
  const bool lacksMemory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr ||
                           dynamic_cast<const std::length_error*>(&error) != nullptr;
  return lacksMemory ? "the host is out of memory" : error.what();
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
