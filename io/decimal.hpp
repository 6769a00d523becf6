// Ordinary decimal numbers, faster than from_chars and with the same bits. What is
// unusual or close to a tie is left to that.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>

namespace spgpu {

/// Appends the digits at `next` to `number`, which may wrap, and returns what follows them.
inline const char* scanDigits(const char* next, const char* end, uint64_t& number) {
  static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
  constexpr uint64_t eachByte = 0x0101010101010101;
  static constexpr std::array<uint32_t, 9> tens{1,      10,      100,      1000,     10000,
                                                100000, 1000000, 10000000, 100000000};
  while (end - next >= 8) {
    uint64_t word = 0;
    std::memcpy(&word, next, 8);
    word ^= '0' * eachByte;
    const uint64_t others = (word | (word + (128 - 10) * eachByte)) & (128 * eachByte);
    const int count = others != 0 ? __builtin_ctzll(others) / 8 : 8;
    if (count == 0) return next;
    // Neighbours join into pairs, those into fours, and those into the whole.
    word <<= 64 - 8 * count;
    word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
    word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
    number = number * tens[count] + static_cast<uint32_t>(word * 10000 + (word >> 32));
    next += count;
    if (count < 8) return next;
  }
  for (; next < end && static_cast<unsigned>(*next - '0') <= 9; ++next)
    number = 10 * number + (*next - '0');
  return next;
}

class PowersOfTen {
 public:
  static constexpr int reach = 64;  ///< So that no result overflows or is subnormal.

  constexpr PowersOfTen() {
    for (const int step : {1, -1}) {
      Wide fraction = Wide{1} << 123;
      int exponent = 0;
      for (int power = 0; power * step <= reach; power += step) {
        powers_[reach + power] = {static_cast<uint64_t>(fraction >> 60), exponent};
        fraction = step > 0 ? fraction * 10 : fraction * 16 / 10;
        for (exponent -= step > 0 ? 0 : 4; fraction >> 124 != 0; ++exponent) fraction /= 2;
      }
    }
  }

  /// The bits of the double nearest to digits·10^power, unless that is too close to call.
  bool scale(uint64_t digits, int power, uint64_t& bits) const {
    bits = 0;
    if (digits == 0) return true;
    const Power& factor = powers_[reach + power];
    const int zeros = __builtin_clzll(digits);
    // It is below the true product by less than 3.
    const auto product = static_cast<uint64_t>(Wide{digits << zeros} * factor.fraction >> 64);
    const int dropped = 10 + static_cast<int>(product >> 63);
    const uint64_t half = uint64_t{1} << (dropped - 1);
    // The leading bit, and a carry out of the rounding, add to the exponent.
    bits = (static_cast<uint64_t>(1022 + 53 + dropped + factor.exponent - zeros) << 52) +
           ((product >> (dropped - 1)) + 1) / 2;
    return half - (product & (2 * half - 1)) > 2;
  }

 private:
  using Wide = __uint128_t;
  /// fraction·2^(exponent - 63), rounded down.
  struct Power {
    uint64_t fraction;
    int exponent;
  };
  std::array<Power, 2 * reach + 1> powers_{};
};

/// Returns what follows the number, or null if it is not one of those.
inline const char* scanDecimal(const char* next, const char* end, double& value) {
  static constexpr PowersOfTen powers;
  constexpr int mostDigits = 19;
  if (next == end) return nullptr;
  const uint64_t isNegative = *next == '-' ? 1 : 0;
  const char* first = next += isNegative;
  uint64_t digits = 0;
  next = scanDigits(next, end, digits);
  int64_t count = next - first;
  int64_t power = 0;
  if (next < end && *next == '.') {
    first = next + 1;
    next = scanDigits(first, end, digits);
    power = first - next;
    count -= power;
  }
  if (end - next > 1 && (*next == 'e' || *next == 'E')) {
    const bool isDown = next[1] == '-';
    first = next + (isDown || next[1] == '+' ? 2 : 1);
    uint64_t size = 0;
    next = scanDigits(first, end, size);
    if (next == first || next - first > 3) return nullptr;
    power += isDown ? -static_cast<int64_t>(size) : static_cast<int64_t>(size);
  }
  uint64_t bits = 0;
  if (count == 0 || count > mostDigits || power < -PowersOfTen::reach ||
      power > PowersOfTen::reach || !powers.scale(digits, static_cast<int>(power), bits))
    return nullptr;
  bits |= isNegative << 63;
  std::memcpy(&value, &bits, sizeof value);
  return next;
}

}  // namespace spgpu
