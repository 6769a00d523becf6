// Whether a matrix equals its transpose or its adjoint, in its pattern and in every value.
#pragma once

#include "formats/feed.hpp"
#include "formats/pattern.hpp"

namespace spgpu {

enum class Symmetry { unknown, symmetric, hermitian };

/// Storing one of two values for both must keep even the sign of a zero. Products need not.
enum class Equality { ofBits, ofNumbers };

/// A matrix that has both, as real ones do, is called symmetric.
Symmetry findSymmetry(const Queue& queue, const PatternView& pattern, const EntryValues& values,
                      Equality equality);

/// Throws, naming a row and a column, unless the matrix has the symmetry that a user declared.
void requireSymmetry(const Queue& queue, const PatternView& pattern, const EntryValues& values,
                     Symmetry symmetry);

/// For each entry of a symmetric pattern, the one across the diagonal.
Buffer<int64_t> findMirrors(const Queue& queue, const PatternView& pattern);

/// The same check of new values, which names their positions.
void requireSymmetry(const Queue& queue, const Buffer<int64_t>& mirrors, const EntryValues& values,
                     Symmetry symmetry);

}  // namespace spgpu
