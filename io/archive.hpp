// The files of a tar archive, one after another. It never seeks, so a pipe will do.
#pragma once

#include <optional>

#include "io/input.hpp"

namespace spgpu {

class Archive {
 public:
  static constexpr size_t blockBytes = 512;

  static bool startsWithHeader(std::string_view bytes);

  explicit Archive(Input& input) : input_(input) {}

  struct Member {
    std::string path;
    bool isRegular;      ///< Or else a link, a folder, a sparse file or the like.
    std::string target;  ///< Of a link. A long one is cut short.
  };

  /// Moves to the next member. At the end, the input has been checked.
  std::optional<Member> next();
  /// Of that member. Fewer than `count` only at its end.
  size_t read(char* bytes, size_t count);

 private:
  void take(char* bytes, size_t count);
  void skipRest();
  std::string readExtension();

  Input& input_;
  int64_t left_ = 0;
  int64_t padding_ = 0;
};

}  // namespace spgpu
