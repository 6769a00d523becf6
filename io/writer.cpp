#include "io/writer.hpp"

#include <array>
#include <charconv>

#include "io/words.hpp"
#include "runtime/error.hpp"

namespace spgpu {
namespace {

class Writer {
 public:
  template <class... Sizes>
  Writer(Output& output, const char* format, ValuesView values, Sizes... sizes)
      : output_(output), values_(values) {
    pending_ =
        text("%%MatrixMarket matrix ", format, isComplexType(values.type) ? " complex" : " real",
             " general\n", text(sizes, ' ')...);
    pending_.back() = '\n';
  }

  void writeIndex(int64_t index) {
    std::array<char, longestNumber> letters{};
    pending_.append(letters.data(), std::to_chars(letters.begin(), letters.end(), index + 1).ptr) +=
        ' ';
  }

  /// Ends the line.
  void writeValue(int64_t entry) {
    constexpr size_t bytesWorthWriting = 1 << 16;
    const ComplexDouble value = withType(values_.type, [&](auto zero) {
      return convert<ComplexDouble>(static_cast<const decltype(zero)*>(values_.data)[entry]);
    });
    appendReal(pending_, value.real);
    if (isComplexType(values_.type)) appendReal(pending_ += ' ', value.imaginary);
    pending_ += '\n';
    if (pending_.size() < bytesWorthWriting) return;
    output_.write(pending_);
    pending_.clear();
  }

  void finish() {
    output_.write(pending_);
    output_.finish();
  }

 private:
  Output& output_;
  ValuesView values_;
  std::string pending_;
};

}  // namespace

void writeMatrixMarket(Output& output, const HostArray& array) {
  Writer writer(output, "array", {array.type, array.values.data()}, array.rows, array.cols);
  for (int64_t index = 0; index < int64_t{array.rows} * array.cols; ++index)
    writer.writeValue(index);
  writer.finish();
}

void writeMatrixMarket(Output& output, const PatternView& pattern, ValuesView values) {
  Writer writer(output, "coordinate", values, pattern.rows, pattern.cols, pattern.entries);
  for (int row = 0; row < pattern.rows; ++row) {
    for (int64_t entry = pattern.offsets[row]; entry < pattern.offsets[row + 1]; ++entry) {
      writer.writeIndex(row);
      writer.writeIndex(pattern.columns[entry]);
      writer.writeValue(entry);
    }
  }
  writer.finish();
}

}  // namespace spgpu
