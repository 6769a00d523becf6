// The classic host converters, in all five value types.
#include <map>

#include "spgpu/classic/coo_conv.h"
#include "spgpu/classic/dia_conv.h"
#include "spgpu/classic/ell_conv.h"
#include "spgpu/classic/hdia_conv.h"
#include "spgpu/classic/hell_conv.h"
#include "tests/support/backend.hpp"
#include "tests/support/dense.hpp"

namespace spgpu::test {
namespace {

using testing::ElementsAre;
using Ints = std::vector<int>;

constexpr int untouched = 99;

/// Converters only move bytes, so a value is a number repeated in each of its words.
class Converters : public testing::TestWithParam<spgpuType_t> {
 protected:
  static spgpuType_t type() { return GetParam(); }
  static Ints values(const Ints& numbers) {
    Ints words;
    for (const int number : numbers)
      words.insert(words.end(), spgpuSizeOf(type()) / sizeof(int), number);
    return words;
  }
  static Ints room(size_t count) { return values(Ints(count, untouched)); }

  void TearDown() override { EXPECT_TRUE(succeeds(spgpuGetLastStatus(nullptr))); }

  // From 1, and out of order.
  //  1 . . 2 .
  //  . 3 . . .
  //  4 . 5 6 .
  //  . . . . .
  //  . . 7 . 8
  const Ints rows{5, 3, 1, 3, 2, 1, 5, 3};
  const Ints cols{3, 1, 1, 3, 2, 4, 5, 4};
  const Ints given = values({7, 4, 1, 5, 3, 2, 8, 6});

  Ints lengths{2, 1, 3, 0, 2};
  const Ints ellValues = values({1, 3, 4, 0, 7, 99, 2, 0, 5, 0, 8, 99, 0, 0, 6, 0, 0, 99});
  const Ints ellIndices{1, 2, 1, 1, 3, 4, 1, 3, 1, 5, 1, 1, 4, 1, 1};
  const Ints diaValues = values({0, 0, 4, 0, 7, 1, 3, 5, 0, 8, 0, 0, 6, 0, 0, 2, 0, 0, 0, 0});
  const Ints diaOffsets{-2, 0, 1, 3};
  const Ints hdiaValues = values({1, 3, 2, 0, 4, 0, 5, 0, 6, 0, 7, 0, 8, 0});
  const Ints hdiaOffsets{0, 3, -2, 0, 1, -2, 0};
  const Ints hdiaHacks{0, 2, 5, 7};
};

TEST_P(Converters, CooToEll) {
  Ints found(5, untouched);
  int width = 0;
  computeEllRowLenghts(found.data(), &width, 5, 8, rows.data(), 1);
  EXPECT_EQ(found, lengths);
  EXPECT_EQ(width, 3);
  Ints slots = room(18);
  Ints indices(15, untouched);
  cooToEll(slots.data(), indices.data(), 6, 5, 3, 1, 5, 8, rows.data(), cols.data(), given.data(),
           1, type());
  EXPECT_EQ(slots, ellValues);
  EXPECT_EQ(indices, ellIndices);
}

TEST_P(Converters, EllKeepsOrderAndDuplicatesAndChangesTheBase) {
  Ints slots = room(4);
  Ints indices(4);
  cooToEll(slots.data(), indices.data(), 1, 1, 4, 0, 1, 3, Ints{1, 1, 1}.data(),
           Ints{9, 2, 9}.data(), given.data(), 1, type());
  EXPECT_EQ(slots, values({7, 4, 1, 0}));
  EXPECT_THAT(indices, ElementsAre(8, 1, 8, 0));
}

TEST_P(Converters, EllToOell) {
  Ints origins(5);
  Ints sorted(5);
  Ints slots = room(18);
  Ints indices(15);
  ellToOell(origins.data(), slots.data(), indices.data(), sorted.data(), ellValues.data(),
            ellIndices.data(), lengths.data(), 6, 5, 5, type());
  EXPECT_THAT(origins, ElementsAre(2, 4, 0, 1, 3));
  EXPECT_THAT(sorted, ElementsAre(3, 2, 2, 1, 0));
  EXPECT_EQ(slots, values({4, 7, 1, 3, 0, 99, 5, 8, 2, 0, 0, 99, 6, 0, 0, 0, 0, 99}));
  EXPECT_THAT(indices, ElementsAre(1, 3, 1, 2, 0, 3, 5, 4, 0, 0, 4, 0, 0, 0, 0));
  ellToOell(origins.data(), slots.data(), indices.data(), sorted.data(), ellValues.data(),
            ellIndices.data(), Ints{0, 1}.data(), 6, 5, 2, type());
  EXPECT_EQ(origins[0], 1);
}

TEST_P(Converters, EllToHellWritesNoOffsetAfterTheLast) {
  int height = 0;
  computeHellAllocSize(&height, 2, 5, lengths.data());
  ASSERT_EQ(height, 7);
  Ints slots = room(14);
  Ints indices(14);
  Ints hacks(4, untouched);
  ellToHell(slots.data(), indices.data(), hacks.data(), 2, ellValues.data(), ellIndices.data(), 6,
            5, lengths.data(), 5, type());
  EXPECT_EQ(slots, hdiaValues);  // By chance the same.
  EXPECT_THAT(indices, ElementsAre(1, 2, 4, 0, 1, 0, 3, 0, 4, 0, 3, 0, 5, 0));
  EXPECT_THAT(hacks, ElementsAre(0, 4, 10, untouched));
}

TEST_P(Converters, CooToDia) {
  ASSERT_EQ(computeDiaDiagonalsCount(5, 5, 8, rows.data(), cols.data()), 4);
  Ints slots = room(20);
  Ints offsets(4);
  coo2dia(slots.data(), offsets.data(), 5, 4, 5, 5, 8, rows.data(), cols.data(), given.data(), 1,
          type());
  EXPECT_EQ(slots, diaValues);
  EXPECT_EQ(offsets, diaOffsets);
}

TEST_P(Converters, HdiaFromDiaAndFromCoo) {
  ASSERT_EQ(getHdiaHacksCount(2, 5), 3);
  for (const bool fromDia : {false, true}) {
    int height = 0;
    Ints hacks(4);
    Ints slots = room(14);
    Ints offsets(7);
    if (fromDia) {
      computeHdiaHackOffsets(&height, hacks.data(), 2, diaValues.data(), 5, 4, 5, type());
      diaToHdia(slots.data(), offsets.data(), hacks.data(), 2, diaValues.data(), diaOffsets.data(),
                5, 4, 5, type());
    } else {
      computeHdiaHackOffsetsFromCoo(&height, hacks.data(), 2, 5, 5, 8, rows.data(), cols.data(), 1);
      cooToHdia(slots.data(), offsets.data(), hacks.data(), 2, 5, 5, 8, rows.data(), cols.data(),
                given.data(), 1, type());
    }
    EXPECT_EQ(height, 7);
    EXPECT_EQ(hacks, hdiaHacks);
    EXPECT_EQ(offsets, hdiaOffsets);
    EXPECT_EQ(slots, hdiaValues);
  }
}

TEST_P(Converters, BlocksComeInTheOrderOfTheirFirstEntries) {
  const Ints blockedRows{3, 0, 2, 1, 3};
  const Ints blockedCols{4, 2, 3, 0, 4};
  ASSERT_EQ(computeBcooSize(2, 3, blockedRows.data(), blockedCols.data(), 5), 2);
  Ints blockRows(2);
  Ints blockCols(2);
  Ints blocks = room(12);
  cooToBcoo(blockRows.data(), blockCols.data(), blocks.data(), 2, 3, blockedRows.data(),
            blockedCols.data(), given.data(), 5, type());
  EXPECT_THAT(blockRows, ElementsAre(1, 0));
  EXPECT_THAT(blockCols, ElementsAre(1, 0));
  EXPECT_EQ(blocks, values({1, 0, 0, 3, 0, 0, 0, 5, 0, 0, 4, 0}));

  Ints slots = room(18);
  int offset = untouched;
  bcooToBhdia(slots.data(), &offset, Ints{0, 1}.data(), 3, 2, 2, 2, blockRows.data(),
              blockCols.data(), blocks.data(), 0, type(), 6);
  EXPECT_EQ(offset, 0);
  EXPECT_EQ(slots, values({0, 5, 0, 0, 4, 0, 1, 0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0}));
}

// Large enough for several threads.
TEST_P(Converters, RandomEntriesLandInTheirSlotsAndTheLastDuplicateWins) {
  constexpr int size = 5003;
  constexpr int count = 70000;
  std::mt19937 random(1);
  Ints r(count);
  Ints c(count);
  Ints numbers(count);
  for (int entry = 0; entry < count; ++entry) {
    r[entry] = static_cast<int>(random() % size);
    c[entry] = (r[entry] + static_cast<int>(random() % 20)) % size;
    numbers[entry] = entry + 1;
  }
  Ints counts(size);
  int width = 0;
  computeEllRowLenghts(counts.data(), &width, size, count, r.data(), 0);
  const int pitch = computeEllAllocPitch(size);
  Ints ell = room(pitch * width);
  Ints ellColumns(pitch * width);
  cooToEll(ell.data(), ellColumns.data(), pitch, pitch, width, 0, size, count, r.data(), c.data(),
           values(numbers).data(), 0, type());

  for (const int hack : {1, 5, 32, 64}) {
    int height = 0;
    computeHellAllocSize(&height, hack, size, counts.data());
    Ints starts(getHdiaHacksCount(hack, size) + 1);
    Ints slots = room(height * hack);
    Ints indices(height * hack);
    ellToHell(slots.data(), indices.data(), starts.data(), hack, ell.data(), ellColumns.data(),
              pitch, pitch, counts.data(), size, type());
    Ints expected(height * hack);
    Ints taken(size);
    for (int entry = 0; entry < count; ++entry) {
      const int slot = starts[r[entry] / hack] + r[entry] % hack + taken[r[entry]]++ * hack;
      expected[slot] = numbers[entry];
      ASSERT_EQ(indices[slot], c[entry]);
    }
    EXPECT_TRUE(slots == values(expected)) << hack;

    computeHdiaHackOffsetsFromCoo(&height, starts.data(), hack, size, size, count, r.data(),
                                  c.data(), 0);
    slots = room(height * hack);
    indices.resize(height);
    cooToHdia(slots.data(), indices.data(), starts.data(), hack, size, size, count, r.data(),
              c.data(), values(numbers).data(), 0, type());
    expected.assign(height * hack, 0);
    for (int entry = 0; entry < count; ++entry) {
      const auto found =
          std::lower_bound(indices.begin() + starts[r[entry] / hack],
                           indices.begin() + starts[r[entry] / hack + 1], c[entry] - r[entry]);
      ASSERT_EQ(*found, c[entry] - r[entry]);
      expected[(found - indices.begin()) * hack + r[entry] % hack] = numbers[entry];
    }
    EXPECT_TRUE(slots == values(expected)) << hack;
  }
}

TEST_P(Converters, BadInputIsNamedAndNothingIsWritten) {
  const auto refused = [](const std::string& words) {
    return isRefused(spgpuGetLastStatus(nullptr), words);
  };
  Ints slots = room(20);
  Ints indices(20, untouched);
  cooToEll(slots.data(), indices.data(), 5, 5, 2, 1, 5, 8, rows.data(), cols.data(), given.data(),
           1, type());
  EXPECT_TRUE(refused("cooToEll: ellMaxRowSize is 2, but row 3 has 3 entries"));
  coo2dia(slots.data(), indices.data(), 5, 4, 5, 5, 8, rows.data(), cols.data(), given.data(), 0,
          type());
  EXPECT_TRUE(refused("cooRowIndices[0] is 5, outside 0 to 4"));
  coo2dia(slots.data(), indices.data(), 5, 3, 5, 5, 8, rows.data(), cols.data(), given.data(), 1,
          type());
  EXPECT_TRUE(refused("diagonals is 3"));
  cooToHdia(slots.data(), indices.data(), Ints{0, 2, 4, 6}.data(), 2, 5, 5, 8, rows.data(),
            cols.data(), given.data(), 1, type());
  EXPECT_TRUE(refused("hackOffsets[2] is 4"));
  diaToHdia(slots.data(), indices.data(), hdiaHacks.data(), 2, diaValues.data(), diaOffsets.data(),
            5, 4, 5, 17);
  EXPECT_TRUE(refused("valuesType is 17"));
  EXPECT_EQ(getHdiaHacksCount(0, 5), -1);
  EXPECT_TRUE(refused("hackSize is 0"));
  EXPECT_EQ(slots, room(20));
  EXPECT_EQ(indices, Ints(20, untouched));
}

INSTANTIATE_TEST_SUITE_P(, Converters,
                         testing::Range(SPGPU_TYPE_INT, SPGPU_TYPE_COMPLEX_DOUBLE + 1));

TEST(ConverterSizes, ReachTheLimitsOfAnInt) {
  for (const auto pitch : {computeEllAllocPitch, computeDiaAllocPitch}) {
    EXPECT_THAT((Ints{pitch(0), pitch(1), pitch(32), pitch(33), pitch(INT32_MAX - 40)}),
                ElementsAre(0, 32, 32, 64, INT32_MAX - 31));
    EXPECT_EQ(pitch(INT32_MAX), -1);
    EXPECT_TRUE(isRefused(spgpuGetLastStatus(nullptr), "no int can hold"));
  }
  EXPECT_EQ(getHdiaHacksCount(32, INT32_MAX), 1 << 26);
  const Ints corners{0, INT32_MAX - 1};
  EXPECT_EQ(computeDiaDiagonalsCount(INT32_MAX, INT32_MAX, 2, corners.data(),
                                     Ints{INT32_MAX - 1, 0}.data()),
            2);
  EXPECT_EQ(computeBcooSize(1, 1, corners.data(), corners.data(), 2), 2);
  EXPECT_EQ(computeBcooSize(1, 1, nullptr, nullptr, 0), 0);
  int height = untouched;
  computeHellAllocSize(&height, 2, 3, Ints{1 << 30, 0, 1}.data());
  EXPECT_TRUE(failsWith(spgpuGetLastStatus(nullptr), SPGPU_UNSUPPORTED, "32-bit hack offsets"));
}

TEST(ConverterSizes, NegativeZeroKeepsItsDiagonal) {
  const std::array dia{0.0, 0.0, -0.0, 0.0};
  int height = 0;
  Ints hacks(3);
  computeHdiaHackOffsets(&height, hacks.data(), 1, dia.data(), 2, 2, 2, SPGPU_TYPE_DOUBLE);
  EXPECT_THAT(hacks, ElementsAre(0, 1, 1));
}

}  // namespace
}  // namespace spgpu::test
