// More than 2^31 entries, and elements. All is made and checked on the GPU, in whole numbers that a
// float holds exactly. It needs about 70 GB there.
#include "runtime/parallel.hpp"
#include "tests/support/backend.hpp"

namespace spgpu::test {
namespace {

constexpr int64_t rows = (1 << 26) + 5;
constexpr int64_t width = 33;
static_assert(rows * width > int64_t{1} << 31);

/// No period of it divides a power of 2, so an index that wraps finds another number.
SPGPU_INLINE float numberAt(int64_t place) {
  return static_cast<float>(place % 7 + 1);
}

Buffer<float> makeNumbers(const Queue& queue, int64_t count) {
  Buffer<float> buffer(queue, count);
  float* numbers = buffer.data();
  forEach(queue, count, [=] SPGPU_HOST_DEVICE(int64_t place) { numbers[place] = numberAt(place); });
  return buffer;
}

/// Row r has `length` entries, from column r on.
client::OwnedMatrix makeBand(const client::Handle& handle, int64_t length, const char* options) {
  const Queue queue = handle.queue();
  const Buffer<int64_t> offsetBuffer(queue, rows + 1);
  const Buffer<int> columnBuffer(queue, rows * length);
  int64_t* offsets = offsetBuffer.data();
  int* columns = columnBuffer.data();
  forEach(queue, rows + 1, [=] SPGPU_HOST_DEVICE(int64_t row) { offsets[row] = row * length; });
  forEach(queue, rows * length, [=] SPGPU_HOST_DEVICE(int64_t entry) {
    columns[entry] = static_cast<int>(entry / length + entry % length);
  });
  spgpuMatrix_t matrix = nullptr;
  client::check(spgpuMatrixCreateCsr(
      handle, &matrix, SPGPU_TYPE_FLOAT, rows, rows + length, rows * length, SPGPU_INDEX_64,
      offsets, SPGPU_INDEX_32, columns, makeNumbers(queue, rows * length).data(), 0, options));
  return client::OwnedMatrix(matrix);
}

void expectProduct(const client::Handle& handle, spgpuMatrix_t band, int64_t length,
                   spgpuLayout_t layout, int64_t count) {
  const Queue queue = handle.queue();
  const bool byRow = layout == SPGPU_ROW_MAJOR;
  const int64_t ldx = byRow ? count : rows + length;
  const Buffer<float> x = makeNumbers(queue, (rows + length) * count);
  const auto y = Buffer<float>::filled(queue, rows * count, 0xff);
  const float* found = y.data();
  ASSERT_TRUE(succeeds(spgpuSspmm(handle, SPGPU_OP_N, layout, count, 1, band, x.data(), ldx, 0,
                                  y.data(), byRow ? count : rows)));
  const auto isWrong = [=] SPGPU_HOST_DEVICE(int64_t place) {
    const int64_t row = byRow ? place / count : place % rows;
    const int64_t column = byRow ? place % count : place / rows;
    float sum = 0;
    for (int64_t step = 0; step < length; ++step)
      sum += numberAt(row * length + step) *
             numberAt(byRow ? (row + step) * ldx + column : column * ldx + row + step);
    return found[place] != sum;
  };
  EXPECT_EQ(findFirst(queue, y.size(), isWrong), y.size());
}

/// Y = X·C for a C that reverses the columns, and then the sums of X's last rows.
void expectDenseProducts(const client::Handle& handle) {
  const Queue queue = handle.queue();
  const Buffer<float> x = makeNumbers(queue, rows * width);
  const auto y = Buffer<float>::filled(queue, rows * width, 0xff);
  std::vector<float> small(width * width);
  for (int64_t column = 0; column < width; ++column) small[column * width + width - 1 - column] = 1;
  const auto c = Buffer<float>::copyOf(queue, small.data(), width * width);
  float* found = y.data();
  ASSERT_TRUE(succeeds(spgpuSgemm(handle, SPGPU_OP_N, SPGPU_OP_N, rows, width, width, 1, x.data(),
                                  rows, c.data(), width, 0, found, rows)));
  const auto isWrong = [=] SPGPU_HOST_DEVICE(int64_t place) {
    return found[place] != numberAt((width - 1 - place / rows) * rows + place % rows);
  };
  EXPECT_EQ(findFirst(queue, y.size(), isWrong), y.size());

  forEach(queue, y.size(), [=] SPGPU_HOST_DEVICE(int64_t place) {
    found[place] = place % rows == rows - 1 - place / rows ? 1 : 0;
  });
  ASSERT_TRUE(succeeds(spgpuSgemm(handle, SPGPU_OP_T, SPGPU_OP_N, width, width, rows, 1, x.data(),
                                  rows, found, rows, 0, c.data(), width)));
  copyBytes(queue, small.data(), c.data(), c.bytes());
  for (int64_t place = 0; place < c.size(); ++place)
    ASSERT_EQ(small[place], numberAt(place % width * rows + rows - 1 - place / width)) << place;
}

using Huge = GpuTest;

class HugeMatrices : public GpuTest, public testing::WithParamInterface<const char*> {};

TEST_P(HugeMatrices, AreMultiplied) {
  const client::OwnedMatrix band = makeBand(handle(), width, text("format=", GetParam()).c_str());
  expectProduct(handle(), band.get(), width, SPGPU_COL_MAJOR, 1);
  expectProduct(handle(), band.get(), width, SPGPU_ROW_MAJOR, 3);
}

INSTANTIATE_TEST_SUITE_P(, HugeMatrices, testing::Values("csr", "hell", "hdia", "auto"),
                         [](const auto& info) { return info.param; });

TEST_F(Huge, BlocksInASparseProduct) {
  const client::OwnedMatrix band = makeBand(handle(), 3, nullptr);
  for (const spgpuLayout_t layout : {SPGPU_COL_MAJOR, SPGPU_ROW_MAJOR})
    expectProduct(handle(), band.get(), 3, layout, width);
}

TEST_F(Huge, BlocksInDenseProducts) {
  expectDenseProducts(handle());
}

}  // namespace
}  // namespace spgpu::test
