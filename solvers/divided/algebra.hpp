// CSR matrices of which each rank has its own rows, in double precision. A division numbers the
// columns, and gains the ghosts that a result needs. The bulk of the work stays on the device.
// All is collective, and may stand within `collectively`.
#pragma once

#include "solvers/core/operator.hpp"
#include "solvers/divided/division.hpp"

namespace spgpu::solvers {

/// This rank's rows of a system that has a border, with all their columns.
Csr readRows(const Queue& queue, const Operator& system, Division& columns);

/// A's rows, and below them those of the ghosts.
Csr withGhostRows(const Queue& queue, const CsrRef& a, const Division& rows, Division& columns);

/// Aᴴ
Csr adjointOfDivided(const Queue& queue, const CsrRef& a, Division& rows, const Division& columns);

/// All of a square matrix, on every rank.
Csr gatherDivided(const Queue& queue, const CsrRef& a, const Division& division);

}  // namespace spgpu::solvers
