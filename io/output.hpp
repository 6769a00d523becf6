// A file that appears under its name whole, or not at all.
#pragma once

#include <memory>
#include <string>
#include <string_view>

struct gzFile_s;

namespace spgpu {

class Output {
 public:
  /// "-" is standard output. A name that ends in .gz is compressed. A pipe or device is written
  /// in place.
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
