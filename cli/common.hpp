// What the subcommands share.
#pragma once

#include <nlohmann/json.hpp>

#include "client/client.hpp"

namespace spgpu::cli {

using Json = nlohmann::ordered_json;

/// The commit that the command was built from.
const char* commitName();

/// A handle whose device stays current, as the command also works on it directly.
struct Device {
  explicit Device(int requested);

  /// The keys that every subcommand's JSON starts with.
  [[nodiscard]] Json toJson() const;
  void print(std::FILE* stream = stdout) const;

  client::Handle handle;
  DeviceScope scope;
};

void printJson(const Json& document);

/// Valid UTF-8 without control characters, which a file's name or comment need not be.
std::string printable(const std::string& bytes);

/// The exception's words, or better ones where they would mean little.
std::string causeOf(const std::exception& error);

/// "1,234,567".
std::string withCommas(int64_t number);

/// "45 × 45, 217 entries".
std::string describeShape(const Shape& shape);

}  // namespace spgpu::cli
