// preconditioner=auto for an eigensolver.
#pragma once

#include "solvers/eigen/eigensolver.hpp"

namespace spgpu::solvers {

/// Near 0 it is one for sign·A - shift·B, where the shift stays below all Ritz values so that the
/// matrix is definite. Far from 0 no such matrix is worth inverting, and it is one for B.
ChooseAdaptive choosePreconditionerForEigenvalues;

}  // namespace spgpu::solvers
