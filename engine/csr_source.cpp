#include "engine/csr_source.hpp"

#include "algebra/transpose.hpp"
#include "engine/stored_matrix.hpp"

namespace spgpu {

CsrSource::CsrSource(const Queue& queue, const Matrix& matrix, Operation operation)
    : matrix_(matrix), operation_(operation) {
  const Layout& layout = matrix.stored().choice.layout;
  const auto* csr = std::get_if<CsrLayout>(&layout);
  Recovered recovered =
      csr != nullptr ? Recovered{} : recoverPattern(queue, matrix.shape(), layout);
  feed_.slotMap.slots = matrix.shape().entries;
  if (operation == Operation::plain) {
    own_ = std::move(recovered.pattern);
    feed_.slotMap.entries = std::move(recovered.slots);
    view_ = csr != nullptr ? csr->pattern.view() : own_.view();
    return;
  }
  Canonical transposed =
      csr != nullptr ? transpose(queue, csr->pattern.view()) : transposeSlots(queue, recovered);
  own_ = std::move(transposed.pattern);
  feed_.inputMap = std::move(transposed.inputMap);
  view_ = own_.view();
}

CsrSource::Reading CsrSource::read(const Queue& queue, Type type) const {
  const ValuesView stored = matrix_.storedValues();
  if (own_.offsets.size() == 0 && type == stored.type && !stored.isUniform)
    return {{view_, stored}, {}};
  Bytes copy(queue, view_.entries * sizeOf(type));
  readInto(queue, type, copy.data());
  return {{view_, {type, copy.data()}}, std::move(copy)};
}

void CsrSource::readInto(const Queue& queue, Type type, void* values) const {
  gatherValues(queue, feed_, matrix_.storedValues(), type, values);
  if (operation_ == Operation::adjoint) conjugate(queue, type, values, view_.entries);
}

}  // namespace spgpu
