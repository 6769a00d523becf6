// Discretised equations, whose condition grows with their size as that of real systems does.
// docs/command.md defines them.
#pragma once

#include "io/array.hpp"

namespace spgpu {

Csr poisson5Problem(int side);
Csr poisson7Problem(int side);
Csr poisson27Problem(int side);
Csr anisotropicProblem(int side);
Csr jumpsProblem(int side);
Csr convectionProblem(int side);
Csr lognormalProblem(int side);
Csr windProblem(int side);
Csr solidProblem(int side);
/// A row for each of its nodes.
HostArray solidCoordinates(int side);

}  // namespace spgpu
