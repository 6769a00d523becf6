#include "io/decimal.hpp"

#include <gtest/gtest.h>

#include <charconv>
#include <cmath>
#include <random>

namespace spgpu::test {
namespace {

/// Whether it took the number.
bool expectAsStandard(const std::string& word) {
  const char* end = word.data() + word.size();
  double ours = NAN;
  double standard = NAN;
  const char* rest = scanDecimal(word.data(), end, ours);
  if (rest == nullptr) return false;
  EXPECT_EQ(rest, std::from_chars(word.data(), end, standard).ptr) << word;
  EXPECT_TRUE(ours == standard && std::signbit(ours) == std::signbit(standard)) << word;
  return true;
}

TEST(Decimals, HaveTheBitsThatTheStandardLibraryGives) {
  std::mt19937_64 random(3);
  constexpr int trials = 2000000;
  int taken = 0;
  for (int trial = 0; trial < trials && !HasFailure(); ++trial) {
    std::string word = std::to_string(random() >> random() % 64);
    if (trial % 3 != 0) word.insert(random() % (word.size() + 1), ".");
    if (trial % 5 != 0) word += "e" + std::to_string(static_cast<int>(random() % 100) - 45);
    taken +=
        expectAsStandard((trial % 2 == 0 ? "-" : "") + word + (trial % 7 == 0 ? "" : "\n1 2 3 4 5"))
            ? 1
            : 0;
  }
  EXPECT_GT(taken, 0.9 * trials);
}

TEST(Decimals, GetTiesAndOddSpellingsRightOrLeaveThem) {
  std::mt19937_64 random(4);
  for (int trial = 0; trial < 200000 && !HasFailure(); ++trial) {
    // Halfway between two doubles, and just beside that.
    const uint64_t tie = (random() >> 10 | uint64_t{1} << 53 | 1) << random() % 6;
    expectAsStandard(std::to_string(tie + trial % 3 - 1));
    expectAsStandard(std::to_string(tie * 10 + trial % 3 - 1) + "e-1");
  }
  for (const char* word : {"", "-", ".", "-.e1", "1e", "1e+", "1ex", "1e0005", "-0", "0e64",
                           "1E+64", "5.", "0x1p3", "1e-64", "9999999999999999999",
                           "18446744073709551617", "1/2345678", "1:2345678", "1\xb5zzzzzzz"})
    expectAsStandard(word);
}

}  // namespace
}  // namespace spgpu::test
