// A file that appears under its name whole, or not at all.
#pragma once

#include <memory>
#include <string>
#include <string_view>

struct gzFile_s;

namespace spgpu {

/// The open file that "-", /dev/stdout, /dev/fd/3 and the like stand for, or else -1.
int descriptorNamed(const std::string& path);

class Output {
 public:
  /// A name that ends in .gz is compressed. A pipe, a device or a descriptor is written in place.
  explicit Output(const std::string& path);
  ~Output();
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;

  void write(std::string_view bytes);
  /// Without this, an earlier file of that name stays as it was.
  void finish();

 private:
  void openDraft(unsigned permissions);
  [[noreturn]] void failToWrite() const;

  std::string name_;
  std::string target_;
  std::string draft_;      ///< A name beside the target,
  bool hasDraft_ = false;  ///< and whether a file bears it now.
  int descriptor_ = -1;    ///< Belongs to the next.
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
};

}  // namespace spgpu
