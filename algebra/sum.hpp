// C = alpha·A + beta·B. The work is shared out by entries, whatever the lengths of the rows.
#pragma once

#include "formats/csr.hpp"

namespace spgpu {

/// The symbolic half. A sum that would not fit with values of that type is refused with its size.
Pattern addPatterns(const Queue& queue, const PatternView& a, const PatternView& b, Type type);

/// Queues the numeric half. A factor of 0 reads no values.
void addValues(const Queue& queue, ComplexDouble alpha, const CsrRef& a, ComplexDouble beta,
               const CsrRef& b, const PatternView& c, void* values);

}  // namespace spgpu
