#include "runtime/primitives.hpp"

#include <numeric>

#include "tests/support/backend.hpp"
#include "tests/support/dense.hpp"

namespace spgpu::test {
namespace {

using Primitives = BackendTest;

TEST_P(Primitives, AScanCarriesItsSumFromPieceToPiece) {
  std::vector<int64_t> sizes(101);
  std::iota(sizes.begin(), sizes.end(), int64_t{1} << 33);
  std::vector<int64_t> expected(sizes.size());
  std::exclusive_scan(sizes.begin(), sizes.end(), expected.begin(), int64_t{0});
  for (const int piece : {1, 7, 50, 100, 101, 1000}) {
    const Buffer<int64_t> offsets = upload(queue(), sizes);
    EXPECT_EQ(sizesToOffsets(queue(), offsets.data(), 100, piece), expected.back()) << piece;
    EXPECT_EQ(download(queue(), offsets), expected) << piece;
  }
}

INSTANTIATE_TEST_SUITE_P(, Primitives, bothBackends, backendName);

}  // namespace
}  // namespace spgpu::test
