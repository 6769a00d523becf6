#pragma once

#include <gtest/gtest.h>

#include "tests/support/dense.hpp"

namespace spgpu::test {

inline bool haveOnePattern(const Csr& left, const Csr& right) {
  return left.pattern.cols == right.pattern.cols &&
         download({}, left.pattern.offsets) == download({}, right.pattern.offsets) &&
         download({}, left.pattern.columns) == download({}, right.pattern.columns);
}

/// To the bit.
inline testing::AssertionResult areIdentical(const Csr& left, const Csr& right) {
  if (!haveOnePattern(left, right)) return testing::AssertionFailure() << "the patterns differ";
  if (left.type != right.type || download({}, left.values) != download({}, right.values))
    return testing::AssertionFailure() << "the values differ";
  return testing::AssertionSuccess();
}

}  // namespace spgpu::test
