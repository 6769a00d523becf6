#include "bench/sparse_product.hpp"

#include "bench/peers/peer_spgemm.hpp"
#include "bench/timer.hpp"
#include "matrices/patterns.hpp"
#include "runtime/error.hpp"

namespace spgpu::bench {
namespace {

/// Compares C·x with A·(A·x) as the host finds it, for a random x.
class SquareCheck {
 public:
  SquareCheck(const client::Handle& handle, const client::UploadedCsr& workload)
      : handle_(handle), workload_(workload), x_(HostArray::zeros(rows(), 1, workload.type, "x")) {
    constexpr uint64_t stream = 103;
    withType(workload.type, [&](auto zero) {
      using T = decltype(zero);
      for (int row = 0; row < rows(); ++row) {
        elementsOf<T>(x_.values)[row] = fromParts<T>(1 + randomUnit(stream, row, 0), 0.0);
        expected_.push_back({x_[row], x_[row].real});
      }
      expected_ = times<T>(times<T>(expected_));
    });
  }

  bool operator()(spgpuMatrix_t c) const {
    const Queue queue = handle_.queue();
    const auto x = Bytes::copyOf(queue, x_.values.data(), x_.values.size());
    const auto y = Bytes::filled(queue, x.size(), 0xff);
    client::check(client::multiply(handle_, x_.type, c, {{}, x.data(), rows(), y.data(), rows()}));
    const HostArray found = HostArray::zeros(rows(), 1, x_.type, "the product");
    copyBytes(queue, found.values.data(), y.data(), y.size());
    const double tolerance = singleOf(x_.type) == x_.type ? 1e-4 : 1e-12;
    for (int row = 0; row < rows(); ++row) {
      if (!(modulus(found[row] + -expected_[row].value) <= tolerance * expected_[row].size))
        return false;
    }
    return true;
  }

 private:
  struct Sum {
    ComplexDouble value;
    double size;  ///< The sum of its terms' moduli.
  };

  [[nodiscard]] int rows() const { return workload_.host.rows; }

  template <class T>
  [[nodiscard]] std::vector<Sum> times(const std::vector<Sum>& x) const {
    const PatternView& a = workload_.host;
    std::vector<Sum> y(x.size());
#pragma omp parallel for
    for (int row = 0; row < a.rows; ++row) {
      for (int64_t entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry) {
        const T value = elementsOf<T>(workload_.hostValues)[entry];
        const Sum& term = x[a.columns[entry]];
        y[row] = {multiplyAdd(convert<ComplexDouble>(value), term.value, y[row].value),
                  y[row].size + modulus(value) * term.size};
      }
    }
    return y;
  }

  const client::Handle& handle_;
  const client::UploadedCsr& workload_;
  HostArray x_;
  std::vector<Sum> expected_;
};

/// The fastest of cuSPARSE's algorithms that gives the right result.
std::optional<PeerTime> timePeer(const client::Handle& handle, const client::UploadedCsr& workload,
                                 const SquareCheck& isRight) {
  const Shape& shape = workload.host;
  std::optional<PeerTime> best;
  for (int algorithm = 1; algorithm <= PeerSpgemm::algorithms; ++algorithm) {
    PeerSpgemm peer(workload, algorithm);
    if (!peer.multiply()) continue;
    spgpuMatrix_t made = nullptr;
    const PeerSpgemm::Result& c = peer.result();
    client::check(spgpuMatrixCreateCsr(handle, &made, static_cast<spgpuType_t>(workload.type),
                                       shape.rows, shape.cols, c.columns.size(), SPGPU_INDEX_32,
                                       c.offsets.data(), SPGPU_INDEX_32, c.columns.data(),
                                       c.values.data(), 0, "format=csr"));
    if (!isRight(client::OwnedMatrix(made).get())) continue;
    const double time = timeRuns(
        workload.queue, [&] { peer.dropResult(); }, [&] { peer.multiply(); });
    if (!best || time < best->microseconds) best = {text("spgemm-", algorithm), time, 0};
  }
  return best;
}

}  // namespace

SparseProductResult measureSparseProduct(const client::Handle& handle,
                                         const client::UploadedCsr& workload,
                                         const std::string& matrixOptions, bool withPeer) {
  const SquareCheck isRight(handle, workload);
  const client::OwnedMatrix a = workload.create(handle, "format=csr " + matrixOptions);
  client::OwnedMatrix c;
  const auto multiply = [&](const char* options) {
    c = client::multiplyMatrices(handle, SPGPU_OP_N, a.get(), a.get(), options);
  };
  SparseProductResult result;
  MemoryTally& tally = memoryTally();
  const int64_t before = tally.peak = tally.current;
  multiply("format=csr");
  result.peakBytes = tally.peak - before;
  result.bytes = client::factsOf(c.get()).bytes;
  client::check(spgpuMatrixGetSize(c.get(), nullptr, nullptr, &result.entries));
  result.correct = isRight(c.get());
  result.microseconds = timeRuns(
      workload.queue, [&] { c.reset(); }, [&] { multiply("format=csr"); });

  c.reset();
  multiply("format=csr updatable=yes");
  const auto zeros = Bytes::filled(workload.queue, result.entries * sizeOf(workload.type), 0);
  client::check(spgpuMatrixSetValues(handle, c.get(), zeros.data()));
  result.recomputeMicroseconds = timeRuns(
      workload.queue, [] {}, [&] { client::check(spgpuMatrixRecompute(handle, c.get())); });
  result.correct = result.correct && isRight(c.get());
  c.reset();
  if (withPeer && !workload.wideOffsets && result.entries > 0 && result.entries <= INT32_MAX)
    result.peer = timePeer(handle, workload, isRight);
  return result;
}

}  // namespace spgpu::bench
