// Tests of the calls on plain arrays, in every type on both back ends. Their numbers are small and
// whole, so that every type gives the formula's exact result.
#pragma once

#include "interfaces/calls.hpp"
#include "runtime/error.hpp"
#include "tests/support/backend.hpp"
#include "tests/support/dense.hpp"

namespace spgpu::test {

using Numbers = std::vector<Number>;
using client::Scalar;
using client::Untyped;

inline constexpr Untyped none{nullptr};

inline Scalar scalar(Number number) {
  return {number.real(), number.imag()};
}

/// Columns on the device that stand in for their address. Their numbers go row by row.
struct Columns : DeviceBlock {
  Columns(const Queue& queue, Type type, int count, Placement placement, const Numbers& numbers)
      : DeviceBlock(queue, type, {SPGPU_OP_N, SPGPU_COL_MAJOR, count}, placement, numbers),
        type(type),
        first(numbers) {}

  template <class T>
  operator T*() const {  // NOLINT(google-explicit-constructor)
    return static_cast<T*>(data());
  }
  [[nodiscard]] int pitch() const { return static_cast<int>(leading()); }
  [[nodiscard]] Numbers now() const { return decode(type, elements()); }

  Type type;
  Numbers first;
};

class TypedTest : public HandleTest, public testing::WithParamInterface<std::tuple<Backend, Type>> {
 public:
  static auto all() { return testing::Combine(bothBackends, testing::ValuesIn(allTypes)); }
  static std::string name(const testing::TestParamInfo<ParamType>& info) {
    return text(nameOf(std::get<Backend>(info.param)), '_',
                "SDCZ"[static_cast<int>(std::get<Type>(info.param)) - 1]);
  }

 protected:
  static Type type() { return std::get<Type>(GetParam()); }
  static bool isSingle() { return singleOf(type()) == type(); }
  static Type realType() { return isSingle() ? Type::realFloat : Type::realDouble; }

  template <class Body>
  static void typed(const Body& body) {
    client::withCalls(type(), body);
  }

  /// Never 0.
  Number whole() {
    const auto part = [&] {
      return static_cast<double>(1 + random() % 3) * (random() % 2 == 0 ? 1 : -1);
    };
    return roundTo(type(), {part(), part()});
  }
  Numbers wholes(int64_t count) {
    Numbers numbers(count);
    for (Number& number : numbers) number = whole();
    return numbers;
  }

  [[nodiscard]] Columns place(const Numbers& numbers, int count = 1,
                              Placement placement = {}) const {
    return {queue(), type(), count, placement, numbers};
  }
  Columns draw(int length, int count = 1, Placement placement = {}) {
    return place(wholes(int64_t{length} * count), count, placement);
  }
  [[nodiscard]] Columns poison(int length, int count = 1, Placement placement = {}) const {
    return place(Numbers(int64_t{length} * count, {NAN, NAN}), count, placement);
  }

  [[nodiscard]] testing::AssertionResult lastFailed(const std::string& words) const {
    return isRefused(spgpuGetLastStatus(handle()), words);
  }

  std::mt19937 random{1};

 private:
  void SetUp() override { open(std::get<Backend>(GetParam())); }
  void TearDown() override {
    if (!IsSkipped() && !HasFatalFailure()) {
      EXPECT_TRUE(succeeds(spgpuGetLastStatus(handle())));
    }
  }
};

/// formula(i) for every i below `count`.
template <class Formula>
Numbers tabulate(size_t count, const Formula& formula) {
  Numbers numbers(count);
  for (size_t index = 0; index < count; ++index) numbers[index] = formula(index);
  return numbers;
}

}  // namespace spgpu::test
