// What the subcommands share.
#pragma once

#include <nlohmann/json.hpp>

#include "bench/client.hpp"
#include "io/host_matrix.hpp"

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

/// An existing file wins over a generator of the same name.
bool isGenerated(const std::string& name);
HostMatrix loadMatrix(const std::string& name);

void printJson(const Json& document);

/// "1,234,567".
std::string withCommas(int64_t number);

/// "45 × 45, 217 entries".
std::string describeShape(const Shape& shape);

}  // namespace spgpu::cli
