// Parses a stretch of whole lines that hold entries. Stretches do not depend on each other, but
// for what a message must say; so one that fails is parsed again once its place is known.
#pragma once

#include "io/entries.hpp"

namespace spgpu {

/// What precedes a stretch.
struct Preceding {
  Place place;
  int64_t entries = 0;
  Position nextInArray{0, 0};
};

/// Neighbours work on different threads, so they share no cache line.
class alignas(128) EntryParser {
 public:
  explicit EntryParser(const Header& header) : header_(header) {}

  /// Returns whether all was well. It leaves the positions of an array file to `follow`.
  bool parse(std::string_view text) noexcept;
  /// Throws for what is wrong, with its line. Then moves `preceding` past the stretch.
  void follow(std::string_view text, bool wasWell, Preceding& preceding);

  [[nodiscard]] int64_t count() const { return static_cast<int64_t>(positions_.size()); }
  void copyTo(const Slab& slab, int64_t first) const;

 private:
  void parseLines(std::string_view text, Preceding context, bool knowsPlace);
  const char* parsePlainLine(const char* line, const char* end);
  void parseAnyLine(std::string_view line, Preceding& context, bool knowsPlace);
  int takeIndex(std::string_view& line, const char* what, int size, const Place& place) const;
  double takeValue(std::string_view& line, const char* what, const Place& place) const;
  Position advance(Position& next) const;
  void append(int row, int column, double real, double imaginary);

  const Header& header_;
  std::vector<Position> positions_;
  std::vector<double> parts_;
  int64_t lines_ = 0;
};

}  // namespace spgpu
