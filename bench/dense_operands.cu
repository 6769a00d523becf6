#include "bench/dense_operands.hpp"

#include <cuda_fp16.h>

#include "matrices/patterns.hpp"
#include "runtime/parallel.hpp"

namespace spgpu::bench {
namespace {

enum Stream : uint64_t { ofA = 110, ofB, ofC, samples };

struct SamplePolicy {
  static constexpr int64_t fewest = 4;
  static constexpr int64_t most = 128;
  static constexpr int64_t terms = 1 << 22;
};

/// With no more digits than the type holds.
struct Elements {
  Type type;
  Narrowing narrowing;
  Stream stream;

  [[nodiscard]] SPGPU_INLINE double part(int64_t index, int which) const {
    const double unit = 2 * randomUnit(stream, index, which) - 1;
    if (narrowing == Narrowing::int8) return floor(128 * unit);
    if (narrowing != Narrowing::none) {
      const double steps = narrowing == Narrowing::fp16 ? 2048 : 256;
      return floor(steps * unit) / steps;
    }
    return type == Type::realFloat || type == Type::complexFloat ? static_cast<float>(unit) : unit;
  }
  SPGPU_INLINE ComplexDouble operator[](int64_t index) const {
    return {part(index, 0),
            type == Type::complexFloat || type == Type::complexDouble ? part(index, 1) : 0};
  }
};

template <class T>
void fillAs(const Queue& queue, const Bytes& bytes, Elements elements) {
  auto* data = reinterpret_cast<T*>(bytes.data());
  forEach(queue, bytes.size() / sizeof(T),
          [=] SPGPU_HOST_DEVICE(int64_t index) { data[index] = convert<T>(elements[index]); });
}

void fillHalves(const Queue& queue, const Bytes& bytes, Elements elements) {
  auto* data = reinterpret_cast<uint16_t*>(bytes.data());
  forEach(queue, bytes.size() / 2, [=] SPGPU_HOST_DEVICE(int64_t index) {
    const auto value = static_cast<float>(elements.part(index, 0));
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    data[index] =
        elements.narrowing == Narrowing::bf16 ? bits >> 16 : __half_raw(__float2half(value)).x;
  });
}

void fillOwnType(const Queue& queue, const Bytes& bytes, Elements elements) {
  withType(elements.type, [&](auto zero) { fillAs<decltype(zero)>(queue, bytes, elements); });
}

Bytes makeFactor(const Queue& queue, int rows, int cols, Elements elements) {
  const Narrowing narrowing = elements.narrowing;
  const int elementBytes = narrowing == Narrowing::none   ? sizeOf(elements.type)
                           : narrowing == Narrowing::int8 ? 1
                                                          : 2;
  Bytes bytes = allocateBlock(queue, rows, cols, elementBytes, "a factor");
  (narrowing == Narrowing::none   ? fillOwnType
   : narrowing == Narrowing::int8 ? fillAs<int8_t>
                                  : fillHalves)(queue, bytes, elements);
  return bytes;
}

template <class Real>
bool isAllFinite(const Queue& queue, const Bytes& bytes) {
  const auto* parts = reinterpret_cast<const Real*>(bytes.data());
  const int64_t count = bytes.size() / sizeof(Real);
  return count == findFirst(queue, count, [=] SPGPU_HOST_DEVICE(int64_t index) {
           return !std::isfinite(parts[index]);
         });
}

}  // namespace

DenseOperands::DenseOperands(const Queue& queue, const DenseShape& shape)
    : a(makeFactor(queue, shape.m, shape.k, {shape.type, shape.narrowing, ofA})),
      b(makeFactor(queue, shape.k, shape.n, {shape.type, shape.narrowing, ofB})),
      c(allocateBlock(queue, shape.m, shape.n, sizeOf(shape.type), "the product")),
      queue_(queue),
      shape_(shape) {}

bool DenseOperands::verify(const Work& product) const {
  if (shape_.beta == 0) {
    fillBytes(queue_, c.data(), 0xff, c.size());
  } else {
    fillOwnType(queue_, c, {shape_.type, Narrowing::none, ofC});
  }
  product();
  const bool isSingle = singleOf(shape_.type) == shape_.type;
  if (shape_.narrowing != Narrowing::int8 &&
      !(isSingle ? isAllFinite<float> : isAllFinite<double>)(queue_, c))
    return false;
  const int64_t count =
      greater(lesser(SamplePolicy::terms / shape_.k, SamplePolicy::most), SamplePolicy::fewest);
  for (int64_t sample = 0; sample < count; ++sample) {
    const auto pick = [&](int size, int side) {
      if (sample < 4) return hasBit(sample, side) ? size - 1 : 0;
      return static_cast<int>(randomUnit(samples, sample, side) * size);
    };
    if (!isRightAt(pick(shape_.m, 0), pick(shape_.n, 1))) return false;
  }
  return true;
}

bool DenseOperands::isRightAt(int64_t row, int64_t column) const {
  const DenseShape& shape = shape_;
  const Elements left{shape.type, shape.narrowing, ofA};
  const Elements right{shape.type, shape.narrowing, ofB};
  const int64_t index = row + column * shape.m;
  const ComplexDouble old = Elements{shape.type, Narrowing::none, ofC}[index];
  long double real = shape.beta * old.real;
  long double imaginary = shape.beta * old.imaginary;
#pragma omp parallel for reduction(+ : real, imaginary) if (shape.k > 10000)
  for (int64_t inner = 0; inner < shape.k; ++inner) {
    const ComplexDouble term =
        times(conjugateIf(shape.transposesA,
                          left[shape.transposesA ? inner + row * shape.k : row + inner * shape.m]),
              conjugateIf(
                  shape.transposesB,
                  right[shape.transposesB ? column + inner * shape.n : inner + column * shape.k]));
    real += term.real;
    imaginary += term.imaginary;
  }
  if (shape.narrowing == Narrowing::int8)
    return fetch(queue_, reinterpret_cast<const int*>(c.data()) + index) == real;
  const ComplexDouble found = withType(shape.type, [&](auto zero) {
    return convert<ComplexDouble>(
        fetch(queue_, reinterpret_cast<const decltype(zero)*>(c.data()) + index));
  });
  // Random terms and their rounding errors both grow with the root of k. Tensor cores for 16 bits
  // round towards zero, so that their errors add up.
  const double root = std::sqrt(shape.k + 1.0);
  const double epsilon = epsilonOfType(shape.type);
  const double tolerance =
      epsilon * root * (shape.narrowing == Narrowing::none ? 8 * lesser(root, 32.0) : shape.k);
  return std::abs(found.real - real) + std::abs(found.imaginary - imaginary) <= tolerance;
}

}  // namespace spgpu::bench
