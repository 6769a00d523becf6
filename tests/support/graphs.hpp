// Definite matrices whose graphs are awkward for an ordering or for fronts.
#pragma once

#include "tests/support/problem.hpp"

namespace spgpu::test {

std::vector<std::string> awkwardGraphNames();

/// Hermitian and diagonally dominant, with about so many rows. Its real part is of the same kind.
Triplets makeAwkward(const std::string& name, int rows);

/// A band of a Gaussian, as in a covariance matrix. Its least eigenvalue is about that.
Triplets makeSmoothKernel(int rows, double least);

}  // namespace spgpu::test
