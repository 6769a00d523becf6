// The low-precision GEMMs. Their inputs here are whole numbers, so all three are exact.
#include "kernels/dense/gemm.hpp"
#include "spgpu/boundary/objects.hpp"
#include "tests/support/dense_case.hpp"

namespace spgpu::test {
namespace {

using Ability = cuda::Abilities::Narrow;

/// Their bits for -2, -1, 0, 1, 2 and 3.
constexpr std::array<uint16_t, 6> halves{0xc000, 0xbc00, 0, 0x3c00, 0x4000, 0x4200};
constexpr std::array<uint16_t, 6> brainFloats{0xc000, 0xbf80, 0, 0x3f80, 0x4000, 0x4040};

class NarrowGemm : public BackendTest {
 protected:
  /// Column-major, with all bits set in its gaps.
  template <class T>
  struct Stored {
    Numbers numbers;  ///< Row by row.
    std::vector<T> image;
    int shift;
    int leading;
  };

  template <class T>
  Stored<T> draw(int rows, int columns, bool aligned) {
    const auto shift = static_cast<int>(aligned ? 0 : random() % 3);
    const auto leading = static_cast<int>(aligned ? roundUp(rows, 16) : rows + random() % 3);
    Stored<T> stored{Numbers(size_t{1} * rows * columns),
                     std::vector<T>(shift + size_t{1} * leading * (columns - 1) + rows), shift,
                     leading};
    std::memset(static_cast<void*>(stored.image.data()), 0xff, stored.image.size() * sizeof(T));
    for (size_t index = 0; index < stored.numbers.size(); ++index) {
      const auto whole = static_cast<int>(sizeof(T) == 2 ? random() % 6 - 2 : random() % 256 - 128);
      T& element = stored.image[shift + index / columns + index % columns * leading];
      if constexpr (sizeof(T) == 2) {
        element = {(std::is_same_v<T, Half> ? halves : brainFloats).at(whole + 2)};
      } else {
        element = static_cast<T>(whole);
      }
      stored.numbers[index] = whole;
    }
    return stored;
  }

  /// Through the interface, unless an ability is named.
  template <class T, class Input, class Call>
  testing::AssertionResult isExact(Call call, int opA, int opB, Sizes sizes, bool aligned,
                                   std::optional<Ability> ability) {
    const auto [m, n, k] = sizes;
    const Stored<Input> a =
        opA == SPGPU_OP_N ? draw<Input>(m, k, aligned) : draw<Input>(k, m, aligned);
    const Stored<Input> b =
        opB == SPGPU_OP_N ? draw<Input>(k, n, aligned) : draw<Input>(n, k, aligned);
    Stored<T> c = draw<T>(m, n, aligned);
    const T alpha = -3;
    const T beta = random() % 2 == 0 ? 0 : 2;
    if (beta == 0) std::memset(c.image.data(), 0xff, c.image.size() * sizeof(T));
    const Buffer<Input> first = upload(queue(), a.image);
    const Buffer<Input> second = upload(queue(), b.image);
    const Buffer<T> result = upload(queue(), c.image);
    if (ability) {
      const auto factor = [](const Input* data, int leading, bool alongInner) {
        return Factor<Input>{data, alongInner ? leading : 1, alongInner ? 1 : leading, alongInner};
      };
      const Gemm<T, Input> job{m,
                               n,
                               k,
                               factor(first.data() + a.shift, a.leading, opA != SPGPU_OP_N),
                               factor(second.data() + b.shift, b.leading, opB == SPGPU_OP_N),
                               alpha,
                               beta,
                               {result.data() + c.shift, 1, c.leading}};
      cuda::narrowGemm(handleOf(handle()).context, job, {false, *ability});
    } else {
      client::check(call(handle(), opA, opB, m, n, k, alpha, first.data() + a.shift, a.leading,
                         second.data() + b.shift, b.leading, beta, result.data() + c.shift,
                         c.leading));
    }
    const Numbers expected =
        plainGemm(opA, opB, sizes, alpha, a.numbers, b.numbers, beta, c.numbers);
    for (size_t index = 0; index < expected.size(); ++index) {
      c.image[c.shift + index / n + index % n * c.leading] =
          static_cast<T>(expected[index].real() + 0.0);
    }
    const std::vector<T> found = download(queue(), result);
    const auto same = [](T left, T right) {
      return left == right || (std::isnan(left) && std::isnan(right));
    };
    if (std::equal(found.begin(), found.end(), c.image.begin(), same))
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << sizes << ", ops " << opA << " and " << opB;
  }

  void checkAllThree(int opA, int opB, Sizes sizes, bool aligned = false,
                     std::optional<Ability> ability = {}) {
    EXPECT_TRUE((isExact<int, int8_t>(spgpuGemmInt8, opA, opB, sizes, aligned, ability)));
    EXPECT_TRUE((isExact<float, Half>(spgpuGemmFp16, opA, opB, sizes, aligned, ability)));
    EXPECT_TRUE((isExact<float, BrainFloat>(spgpuGemmBf16, opA, opB, sizes, aligned, ability)));
  }

  std::mt19937 random{1};
};

TEST_P(NarrowGemm, EveryTranspositionOnRaggedSizes) {
  for (const Sizes sizes : {Sizes{1, 1, 1}, {17, 3, 33}, {130, 259, 131}}) {
    for (const int opA : {SPGPU_OP_N, SPGPU_OP_T}) {
      for (const int opB : {SPGPU_OP_N, SPGPU_OP_C}) {
        checkAllThree(opA, opB, sizes);
        checkAllThree(opA, opB, sizes, true);
      }
    }
  }
}

TEST_P(NarrowGemm, SeveralPanelsAndMoreTilesThanMultiprocessors) {
  checkAllThree(SPGPU_OP_T, SPGPU_OP_N, {5, 3, 40001});
  checkAllThree(SPGPU_OP_N, SPGPU_OP_N, {1048583, 1, 2});
  checkAllThree(SPGPU_OP_N, SPGPU_OP_N, {18000, 9, 200});
}

TEST_P(NarrowGemm, EveryKernel) {
  checkAllThree(SPGPU_OP_N, SPGPU_OP_N, {130, 20, 700});
  if (queue().onHost()) return;
  const Ability best = cuda::Abilities::of(handleOf(handle()).context.properties()).narrow;
  for (const Ability ability : {Ability::plain, Ability::warp}) {
    if (ability < best) checkAllThree(SPGPU_OP_T, SPGPU_OP_T, {130, 259, 140}, true, ability);
  }
}

TEST_P(NarrowGemm, IntegersWrapAndZeroSizesScale) {
  constexpr int k = 140000;
  const auto ones = Buffer<int8_t>::filled(queue(), k, 0x80);
  const Buffer<int> c = upload(queue(), std::vector{5});
  ASSERT_TRUE(succeeds(spgpuGemmInt8(handle(), SPGPU_OP_T, SPGPU_OP_N, 1, 1, k, 1, ones.data(), k,
                                     ones.data(), k, 1, c.data(), 1)));
  ASSERT_TRUE(succeeds(spgpuGemmInt8(handle(), SPGPU_OP_N, SPGPU_OP_N, 1, 1, 0, 1, nullptr, 1,
                                     nullptr, 1, 3, c.data(), 1)));
  EXPECT_EQ(static_cast<uint32_t>(download(queue(), c)[0]), 3U * (16384U * k + 5));
  EXPECT_TRUE(isRefused(spgpuGemmFp16(handle(), 0, 0, 1, 1, 1, 1, ones.data() + 1, 1, ones.data(),
                                      1, 0, Untyped{c.data()}, 1),
                        "A is not aligned"));
}

TEST_P(NarrowGemm, HalvesKeepTheirSubnormalsAndInfinities) {
  const Buffer<uint16_t> a =
      upload(queue(), std::vector<uint16_t>{0x0001, 0x83ff, 0x7bff, 0xfc00, 0x3555, 0x7e00});
  const Buffer<uint16_t> one = upload(queue(), std::vector<uint16_t>{0x3c00});
  const Buffer<float> c(queue(), 6);
  ASSERT_TRUE(succeeds(spgpuGemmFp16(handle(), SPGPU_OP_N, SPGPU_OP_N, 6, 1, 1, 1, a.data(), 6,
                                     one.data(), 1, 0, c.data(), 6)));
  EXPECT_THAT(download(queue(), c), testing::ElementsAre(0x1p-24F, -1023 * 0x1p-24F, 65504.F,
                                                         -INFINITY, 0x1.554p-2F, testing::IsNan()));
}

INSTANTIATE_TEST_SUITE_P(, NarrowGemm, bothBackends, backendName);

}  // namespace
}  // namespace spgpu::test
