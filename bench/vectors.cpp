#include "bench/vectors.hpp"

#include <array>
#include <complex>

#include "interfaces/calls.hpp"

namespace spgpu::bench {
namespace {

using client::Scalar;
using client::Untyped;
using Number = std::complex<double>;

constexpr int columns = 4;  // x, y, z and w, which are also the block of the m forms.
using Row = std::array<Number, columns>;

Number numberAt(Type type, const void* values, int64_t index) {
  return withType(type, [&](auto zero) {
    const auto value = static_cast<const decltype(zero)*>(values)[index];
    return Number(realPart(value), imaginaryPart(value));
  });
}

/// Four random vectors, with their first values kept on the host.
class Vectors {
 public:
  Vectors(const OperationBench& bench, Type type, int length)
      : bench_(bench),
        queue_(bench.handle().queue()),
        type_(type),
        length_(length),
        epsilon_(epsilonOfType(type)),
        original_(Queue{}, columns * columnBytes()),
        current_(queue_, original_.size()) {
    withType(type, [&](auto zero) {
      auto* values = reinterpret_cast<decltype(zero)*>(original_.data());
#pragma omp parallel for
      for (int64_t index = 0; index < int64_t{columns} * length; ++index) {
        values[index] = baseElement<decltype(zero)>(index, 0);
      }
    });
  }

  [[nodiscard]] Untyped column(int index) const {
    return {current_.data() + index * columnBytes()};
  }

  /// `passes` counts the vectors that it reads and those that it writes.
  void update(const char* name, int passes, const std::function<void(Row&)>& formula,
              const Work& work) const {
    const auto check = [&](const Work& run) {
      restore();
      run();
      const Bytes result(Queue{}, current_.size());
      copyBytes(queue_, result.data(), current_.data(), result.size());
      bool right = true;
#pragma omp parallel for reduction(&& : right)
      for (int index = 0; index < length_; ++index) {
        Row expected = rowOf(original_, index);
        formula(expected);
        const Row found = rowOf(result, index);
        for (int place = 0; place < columns; ++place) {
          right = right && std::norm(found[place] - expected[place]) <= 256 * epsilon_ * epsilon_;
        }
      }
      return right;
    };
    bench_.measure(describe(name), passes * columnBytes(), check, work);
  }

  struct Reduction {
    std::function<Number(const Row&, int column)> term;
    bool isReal = true;
    bool isRoot = false;
    bool isGreatest = false;
  };

  /// The work leaves `count` numbers at `results`, on either side.
  void reduce(const char* name, int passes, const Reduction& reduction, int count,
              const Bytes& results, const Work& work,
              const OperationBench::PeerWork& peer = {}) const {
    const auto check = [&](const Work& run) {
      restore();
      const std::vector<unsigned char> poison(results.size(), 0xff);
      copyBytes(queue_, results.data(), poison.data(), results.size());
      run();
      std::vector<unsigned char> found(results.size());
      copyBytes(queue_, found.data(), results.data(), results.size());
      const Type real = singleOf(type_) == type_ ? Type::realFloat : Type::realDouble;
      for (int index = 0; index < count; ++index) {
        if (!isReduction(reduction, index,
                         numberAt(reduction.isReal ? real : type_, found.data(), index)))
          return false;
      }
      return true;
    };
    bench_.measure(describe(name), passes * columnBytes(), check, work, peer);
  }

 private:
  [[nodiscard]] int64_t columnBytes() const {
    return int64_t{length_} * sizeOf(type_);
  }
  [[nodiscard]] OperationResult describe(const char* name) const {
    return {name, nameOf(type_), {{"elements", length_}}};
  }
  void restore() const {
    copyBytes(queue_, current_.data(), original_.data(), original_.size());
  }

  [[nodiscard]] Row rowOf(const Bytes& block, int64_t index) const {
    Row row;
    for (int place = 0; place < columns; ++place)
      row[place] = numberAt(type_, block.data(), index + int64_t{place} * length_);
    return row;
  }

  [[nodiscard]] bool isReduction(const Reduction& reduction, int column, Number found) const {
    long double real = 0;
    long double imaginary = 0;
    double greatest = 0;
    double squares = 0;
#pragma omp parallel for reduction(+ : real, imaginary, squares) reduction(max : greatest)
    for (int index = 0; index < length_; ++index) {
      const Number term = reduction.term(rowOf(original_, index), column);
      real += term.real();
      imaginary += term.imag();
      squares += std::norm(term);
      greatest = std::max(greatest, term.real());
    }
    const Number sum = reduction.isGreatest
                           ? greatest
                           : Number(static_cast<double>(real), static_cast<double>(imaginary));
    // Random terms cancel, and so do their rounding errors.
    const double size = std::abs(sum) + (reduction.isGreatest ? 0 : std::sqrt(squares));
    return std::abs((reduction.isRoot ? found * found : found) - sum) <= 64 * epsilon_ * size;
  }

  const OperationBench& bench_;
  Queue queue_;
  Type type_;
  int length_;
  double epsilon_;
  Bytes original_;
  Bytes current_;
};

// Repeated, the updates that work in place settle at ordinary values.
template <class Calls>
void measureUpdates(spgpuHandle_t handle, const Vectors& vectors, int n) {
  const Untyped x = vectors.column(0);
  const Untyped y = vectors.column(1);
  const Untyped z = vectors.column(2);
  const Untyped w = vectors.column(3);
  const Scalar a{0.75};
  const Scalar b{-0.5};
  const auto chain = [](int links) {
    return [links](Row& row) {
      for (int link = 0; link < links; ++link)
        row[link + 1] = 0.75 * row[link] - 0.5 * row[link + 1];
    };
  };
  vectors.update(
      "setscal", 1, [](Row& row) { row[1] = 0.75; },
      [&] { Calls::setscal(handle, 1, n, 1, a, y); });
  vectors.update(
      "scal", 2, [](Row& row) { row[1] = 0.75 * row[0]; },
      [&] { Calls::scal(handle, y, n, a, x); });
  vectors.update(
      "abs", 2, [](Row& row) { row[1] = 0.75 * std::abs(row[0]); },
      [&] { Calls::abs(handle, y, n, a, x); });
  vectors.update("axpby", 3, chain(1), [&] { Calls::axpby(handle, y, n, b, y, a, x); });
  vectors.update("axpbyDevice", 3, chain(1),
                 [&] { client::check(Calls::axpbyDevice(handle, y, n, b, z, z, y, a, w, w, x)); });
  vectors.update(
      "axy", 3, [](Row& row) { row[2] = 0.75 * row[0] * row[1]; },
      [&] { Calls::axy(handle, z, n, a, x, y); });
  vectors.update(
      "axypbz", 4, [](Row& row) { row[2] = 0.75 * row[0] * row[1] - 0.5 * row[2]; },
      [&] { Calls::axypbz(handle, z, n, b, z, a, x, y); });
  vectors.update("upd_xyz", 5, chain(2), [&] { Calls::upd_xyz(handle, n, a, b, a, b, x, y, z); });
  vectors.update("xyzw", 7, chain(3),
                 [&] { Calls::xyzw(handle, n, a, b, a, b, a, b, x, y, z, w); });
}

template <class Calls>
void measureReductions(const client::Handle& handle, const Vectors& vectors, Type type, int n) {
  const Untyped x = vectors.column(0);
  const Untyped y = vectors.column(1);
  const Untyped z = vectors.column(2);
  const Bytes onHost(Queue{}, columns * sizeOf(type));
  const Bytes onDevice(handle.queue(), sizeOf(type));
  auto* value = reinterpret_cast<typename Calls::Value*>(onHost.data());
  auto* real = reinterpret_cast<typename Calls::Real*>(onHost.data());
  const Untyped kept{onDevice.data()};

  const Vectors::Reduction dot{
      [](const Row& row, int column) { return std::conj(row[column]) * row[column + 2]; }, false};
  const Vectors::Reduction norm{[](const Row& row, int column) { return std::norm(row[column]); },
                                true, true};
  const auto modulus = [](const Row& row, int /*column*/) { return std::abs(row[1]); };
  vectors.reduce(
      "dot", 2, dot, 1, onHost, [&] { *value = Calls::dot(handle, n, x, z); },
      [&](const BlasPeer& peer) { peer.dot(type, n, x, z, value); });
  vectors.reduce(
      "nrm2", 1, norm, 1, onHost, [&] { *real = Calls::nrm2(handle, n, x); },
      [&](const BlasPeer& peer) { peer.norm(type, n, x, real); });
  vectors.reduce("asum", 1, {modulus}, 1, onHost, [&] { *real = Calls::asum(handle, n, y); });
  vectors.reduce("amax", 1, {modulus, true, false, true}, 1, onHost,
                 [&] { *real = Calls::amax(handle, n, y); });
  vectors.reduce("mdot of 2", 4, dot, 2, onHost,
                 [&] { Calls::mdot(handle, value, n, x, z, 2, n); });
  vectors.reduce("mnrm2 of 4", 4, norm, 4, onHost, [&] { Calls::mnrm2(handle, real, n, x, 4, n); });
  vectors.reduce("dotDevice", 2, dot, 1, onDevice,
                 [&] { client::check(Calls::dotDevice(handle, kept, n, x, z)); });
  vectors.reduce("nrm2Device", 1, norm, 1, onDevice,
                 [&] { client::check(Calls::nrm2Device(handle, kept, n, x)); });
}

}  // namespace

void measureVectors(const OperationBench& bench, Type type, int length) {
  const Vectors vectors(bench, type, length);
  client::withCalls(type, [&](auto calls) {
    measureUpdates<decltype(calls)>(bench.handle(), vectors, length);
    measureReductions<decltype(calls)>(bench.handle(), vectors, type, length);
  });
}

}  // namespace spgpu::bench
