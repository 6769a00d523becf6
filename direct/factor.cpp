#include "direct/factor.hpp"

namespace spgpu::direct {

Factor::Factor(const Queue& queue, std::shared_ptr<Analysis> analysis, Type workType, int sides)
    : analysis_(std::move(analysis)), sides_(sides) {
  const Analysis::Sizes& sizes = analysis_->sizes();
  const int elementBytes = sides * sizeOf(workType);
  requireRoomForFactor(queue.device, sides * sizes.entries,
                       static_cast<double>(sizes.factor + sizes.ring) * elementBytes);
  factor_ = {queue, (sizes.factor + hostChunk) * elementBytes};
  pivots_ = {queue, analysis_->tree().columns};
  counters_ = {queue, FrontProgress::sizeFor(analysis_->tree(), sides)};
}

int64_t Factor::bytes() const {
  return analysis_->bytes() + factor_.bytes() + ring_.bytes() + pivots_.bytes() + counters_.bytes();
}

void Factor::keepOnlySolves(Context& context) {
  const Pool::Scope scope(context.pool(), context.queue());
  ring_ = {};
  counters_ = {};
  analysis_->keepOnlySolves();
}

}  // namespace spgpu::direct
