// Numbers of any type on either back end.
#pragma once

#include <array>

#include "client/client.hpp"
#include "runtime/buffer.hpp"
#include "tests/support/shapes.hpp"

namespace spgpu::test {

inline constexpr std::array allTypes{Type::realFloat, Type::realDouble, Type::complexFloat,
                                     Type::complexDouble};

using RawBytes = std::vector<unsigned char>;

/// The nearest number that the type has.
Number roundTo(Type type, Number number);
RawBytes encode(Type type, const std::vector<Number>& numbers);
std::vector<Number> decode(Type type, const RawBytes& bytes);

template <class T>
Buffer<T> upload(const Queue& queue, const std::vector<T>& elements) {
  return Buffer<T>::copyOf(queue, elements.data(), static_cast<int64_t>(elements.size()));
}

template <class T>
std::vector<T> download(const Queue& queue, const Buffer<T>& buffer) {
  std::vector<T> elements(buffer.size());
  copyBytes(queue, elements.data(), buffer.data(), buffer.bytes());
  return elements;
}

/// Elements before a block, and after each of its lines but the last.
struct Placement {
  int shift = 0;
  int gap = 0;
};

/// A block on the device, with NaN of a known pattern in its gaps. Its allocation ends with its
/// last element, so that a sanitizer sees any access beyond.
class DeviceBlock {
 public:
  /// `elements` are given, and later returned, row by row.
  DeviceBlock(const Queue& queue, Type type, const client::Form& form, Placement placement,
              const std::vector<Number>& elements);

  [[nodiscard]] void* data() const { return bytes_.data() + placement_.shift * size_; }
  [[nodiscard]] int64_t leading() const { return line_ + placement_.gap; }
  /// Fails the test if a gap was written.
  [[nodiscard]] RawBytes elements() const;

 private:
  [[nodiscard]] int64_t offsetOf(int64_t element) const;

  Queue queue_;
  int64_t size_;
  int64_t count_;
  int64_t elements_;
  bool byRow_;
  int64_t line_;
  Placement placement_;
  Bytes bytes_;
};

}  // namespace spgpu::test
