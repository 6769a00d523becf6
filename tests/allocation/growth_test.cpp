// Work that should be linear, judged by the bytes that it allocates rather than by a clock.
#include <gtest/gtest.h>

#include "matrices/generators.hpp"
#include "tests/allocation/allocators.hpp"

namespace spgpu::test {
namespace {

TEST(Growth, JoiningNamesCopiesEachBlockOnce) {
  const auto bytesFor = [](int blocks) {
    std::string name = "stencil5:10";
    for (int block = 1; block < blocks; ++block) name += "+stencil5:10";
    const int64_t before = allocatedArrayBytes();
    EXPECT_EQ(generateMatrix(name).pattern.rows, 100 * blocks);
    return allocatedArrayBytes() - before;
  };
  EXPECT_LT(bytesFor(200), 11 * bytesFor(20));
}

}  // namespace
}  // namespace spgpu::test
