#include "bench/array_matrix.hpp"

#include "engine/stored_matrix.hpp"
#include "runtime/parallel.hpp"

namespace spgpu::bench {
namespace {

template <class Index>
Buffer<int> narrowed(const Queue& queue, const Buffer<Index>& indices, int shift) {
  const Index* index = indices.data();
  if (indices.size() > 0 && fetch(queue, index + indices.size() - 1) > INT32_MAX - shift) {
    fail(Status::outOfMemory, "it has more slots than the classic calls can address");
  }
  Buffer<int> result(queue, indices.size());
  int* narrow = result.data();
  forEach(queue, indices.size(), [=] SPGPU_HOST_DEVICE(int64_t place) {
    narrow[place] = static_cast<int>(index[place] + shift);
  });
  return result;
}

}  // namespace

ArrayMatrix::ArrayMatrix(const client::UploadedCsr& workload, const MatrixOptions& options)
    : arrays_{options.format, workload.type, workload.host.rows, workload.host.cols} {
  const Queue& queue = workload.queue;
  const InputPattern pattern{workload.host,
                             true,
                             {workload.offsets.data(), workload.wideOffsets},
                             {workload.columns.data(), false}};
  converted_ = std::make_unique<Matrix>(queue, pattern,
                                        ValuesView{workload.type, workload.values.data()}, options);
  const StoredMatrix& stored = converted_->stored();
  arrays_.base = 1;
  arrays_.values = stored.values.data();
  if (const auto* csr = std::get_if<CsrLayout>(&stored.choice.layout)) {
    columns_ = narrowed(queue, csr->pattern.columns, 1);
    starts_ = narrowed(queue, csr->pattern.offsets, 1);
    arrays_.extent = columns_.size();
  } else if (const auto* ellpack = std::get_if<EllpackLayout>(&stored.choice.layout)) {
    columns_ = narrowed(queue, ellpack->columns, 1);
    starts_ = narrowed(queue, ellpack->hackStarts, 0);
    arrays_.pitch = arrays_.indexPitch = static_cast<int>(ellpack->hackSize);
    arrays_.extent = ellpack->slots / ellpack->hackSize;
    if (options.format == Format::hell) {
      arrays_.lengths = ellpack->lengths.data();
      bytes_ = ellpack->lengths.bytes();
    }
  } else {
    const auto& diagonal = std::get<DiagonalLayout>(stored.choice.layout);
    columns_ = Buffer<int>::copyOf(queue, diagonal.offsets.data(), diagonal.offsets.size());
    starts_ = narrowed(queue, diagonal.hackStarts, 0);
    arrays_.pitch = static_cast<int>(diagonal.hackSize);
    arrays_.extent = columns_.size();
  }
  arrays_.indices = columns_.data();
  arrays_.starts = starts_.data();
  bytes_ += stored.values.bytes() + columns_.bytes() + starts_.bytes();
}

}  // namespace spgpu::bench
