#include "tests/support/dense.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>

namespace spgpu::test {
namespace {
constexpr unsigned char sentinel = 0xff;
}

Number roundTo(Type type, Number number) {
  return withType(type, [&](auto zero) {
    const auto rounded = fromParts<decltype(zero)>(number.real(), number.imag());
    return Number(realPart(rounded), imaginaryPart(rounded));
  });
}

RawBytes encode(Type type, const std::vector<Number>& numbers) {
  RawBytes bytes(numbers.size() * sizeOf(type));
  withType(type, [&](auto zero) {
    using T = decltype(zero);
    std::transform(numbers.begin(), numbers.end(), reinterpret_cast<T*>(bytes.data()),
                   [](Number number) { return fromParts<T>(number.real(), number.imag()); });
  });
  return bytes;
}

std::vector<Number> decode(Type type, const RawBytes& bytes) {
  std::vector<Number> numbers(bytes.size() / sizeOf(type));
  withType(type, [&](auto zero) {
    const auto* values = reinterpret_cast<const decltype(zero)*>(bytes.data());
    std::transform(values, values + numbers.size(), numbers.begin(),
                   [](auto value) { return Number(realPart(value), imaginaryPart(value)); });
  });
  return numbers;
}

DeviceBlock::DeviceBlock(const Queue& queue, Type type, const client::Form& form,
                         Placement placement, const std::vector<Number>& elements)
    : queue_(queue),
      size_(sizeOf(type)),
      count_(form.count),
      elements_(static_cast<int64_t>(elements.size())),
      byRow_(form.layout == SPGPU_ROW_MAJOR),
      line_(byRow_ ? count_ : elements_ / count_),
      placement_(placement) {
  const RawBytes packed = encode(type, elements);
  RawBytes image(elements_ > 0 ? offsetOf(elements_ - 1) + size_ : placement.shift * size_,
                 sentinel);
  for (int64_t element = 0; element < elements_; ++element) {
    std::memcpy(&image[offsetOf(element)], &packed[element * size_], size_);
  }
  bytes_ = upload(queue, image);
}

int64_t DeviceBlock::offsetOf(int64_t element) const {
  const int64_t row = element / count_;
  const int64_t column = element % count_;
  return size_ *
         (placement_.shift + (byRow_ ? row * leading() + column : column * leading() + row));
}

RawBytes DeviceBlock::elements() const {
  RawBytes image = download(queue_, bytes_);
  RawBytes packed(elements_ * size_);
  for (int64_t element = 0; element < elements_; ++element) {
    unsigned char* place = &image[offsetOf(element)];
    std::memcpy(&packed[element * size_], place, size_);
    std::memset(place, sentinel, size_);
  }
  EXPECT_TRUE(image == RawBytes(image.size(), sentinel)) << "a gap was written";
  return packed;
}

}  // namespace spgpu::test
