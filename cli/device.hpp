// The device that a subcommand runs on.
#pragma once

#include "cli/report/text.hpp"
#include "client/client.hpp"

namespace spgpu::cli {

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

}  // namespace spgpu::cli
