// The few entries of a matrix that concern other ranks, as a list on the host.
#pragma once

#include "formats/csr.hpp"

namespace spgpu::solvers {

struct ListedEntry {
  int64_t row;
  int64_t column;
  ComplexDouble value;
};

using EntryList = std::vector<ListedEntry>;

// These two give them row by row.

EntryList entriesFromColumn(const Queue& queue, const CsrRef& a, int firstColumn);
/// `isWanted` has a flag for each row.
EntryList entriesInRows(const Queue& queue, const CsrRef& a, const std::vector<uint8_t>& isWanted);

/// The entries may be in any order.
Csr assemble(const Queue& queue, int rows, int cols, Type type, const EntryList& entries);

/// A copy of the first so many columns.
Csr leftPart(const Queue& queue, const CsrRef& a, int cols);

/// The rows of one and then of the other, which has at least as many columns.
Csr stack(const Queue& queue, const CsrRef& top, const CsrRef& bottom);

}  // namespace spgpu::solvers
