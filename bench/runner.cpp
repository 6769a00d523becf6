#include "bench/runner.hpp"

#include <algorithm>
#include <map>

#include "bench/array_matrix.hpp"
#include "engine/choice.hpp"
#include "runtime/error.hpp"

namespace spgpu::bench {
namespace {

struct RunnerPolicy {
  static constexpr int creations = 3;
  /// Padding beyond both limits is not worth the wait, unless that format alone is asked for.
  static constexpr double mostGrowth = 4;
  static constexpr double bytesAlwaysTried = 64e6;
};

/// What is derived from a workload, once for all of its products.
class References {
 public:
  explicit References(const client::UploadedCsr& workload) : workload_(workload) {}

  const Buffer<Expected>& of(spgpuOperation_t op, bool singleStorage) {
    const auto [place, isNew] = known_.try_emplace({op, singleStorage});
    if (isNew) place->second = computeExpected(workload_, op, singleStorage);
    return place->second;
  }

  const client::UploadedCsr& transposed(spgpuOperation_t op) {
    return transposes_.try_emplace(op, workload_, op).first->second.uploaded;
  }

 private:
  const client::UploadedCsr& workload_;
  std::map<std::pair<spgpuOperation_t, bool>, Buffer<Expected>> known_;
  std::map<spgpuOperation_t, StoredTranspose> transposes_;
};

struct Candidate {
  std::string format;
  client::OwnedMatrix matrix;
  std::unique_ptr<ArrayMatrix> arrays;  ///< In its place, for the classic calls.
  std::optional<Setup> setup{};
};

/// Why the format is hopeless for this matrix; empty if it is not.
std::string reasonToSkip(const client::UploadedCsr& workload, const MatrixOptions& options) {
  if (options.format == Format::automatic) return {};
  const PatternView& host = workload.host;
  const auto offsets = Buffer<int64_t>::copyOf(workload.queue, host.offsets, host.rows + 1L);
  const double bytes =
      bytesInFormat(workload.queue, {host, offsets.data(), workload.columns.data()},
                    sizeOf(workload.type), options);
  const auto csrBytes = static_cast<double>(workload.csrBytes());
  if (bytes <= std::max(RunnerPolicy::mostGrowth * csrBytes, RunnerPolicy::bytesAlwaysTried)) {
    return {};
  }
  return text("padding makes it ", describeBytes(bytes), ", against ", describeBytes(csrBytes),
              " in CSR");
}

Work productOf(const client::Handle& handle, const client::UploadedCsr& workload,
               spgpuMatrix_t matrix, const Operands& operands) {
  return [&, matrix] {
    client::check(client::multiply(handle, workload.type, matrix, operands.call()));
  };
}

/// Starts from zeros, so that only an update that works gives the right product.
void measureUpdate(const client::Handle& handle, const client::UploadedCsr& workload,
                   const std::string& options, const Buffer<Expected>& expected, Setup& setup) {
  const client::OwnedMatrix matrix =
      workload.create(handle, options + " updatable=yes",
                      Bytes::filled(workload.queue, workload.values.size(), 0).data());
  setup.setValuesMicroseconds = timeRepeated(workload.queue, [&] {
    client::check(spgpuMatrixSetValues(handle, matrix.get(), workload.values.data()));
  });
  const Operands operands(workload, {});
  setup.setValuesCorrect =
      operands.verify(productOf(handle, workload, matrix.get(), operands), expected);
  setup.facts.updateBytes = client::factsOf(matrix.get()).updateBytes;
}

client::OwnedMatrix measureCreation(const client::Handle& handle,
                                    const client::UploadedCsr& workload, const std::string& options,
                                    bool transposed, Setup& setup) {
  client::OwnedMatrix matrix;
  std::vector<double> times(RunnerPolicy::creations);
  for (double& time : times) {
    matrix.reset();
    MemoryTally& tally = memoryTally();
    const int64_t before = tally.peak = tally.current;
    time = timeOnce(workload.queue, [&] { matrix = workload.create(handle, options); });
    setup.peakBytes = tally.peak - before;
  }
  setup.creationMicroseconds = median(times);
  if (transposed) {
    setup.transposeMicroseconds = timeOnce(workload.queue, [&] {
      client::check(spgpuMatrixPrepare(handle, matrix.get(), SPGPU_OP_T, SPGPU_COL_MAJOR, 1));
    });
  }
  setup.facts = client::factsOf(matrix.get());
  setup.csrBytes = workload.csrBytes();
  return matrix;
}

std::vector<Candidate> createCandidates(const client::Handle& handle,
                                        const client::UploadedCsr& workload, const Request& request,
                                        References& references, Listener& listener) {
  const bool transposed = std::any_of(request.forms.begin(), request.forms.end(),
                                      [](const auto& form) { return form.op != SPGPU_OP_N; });
  const bool hasAlternatives = request.formats.size() > 1;
  std::vector<Candidate> candidates;
  for (const std::string& format : request.formats) {
    const std::string words = text(request.options, " format=", client::layoutOf(format));
    const MatrixOptions options = parseMatrixOptions(words);
    try {
      const std::string reason = hasAlternatives ? reasonToSkip(workload, options) : "";
      if (!reason.empty()) fail(Status::outOfMemory, reason);
      if (client::isClassic(format)) {
        candidates.push_back({format, nullptr, std::make_unique<ArrayMatrix>(workload, options)});
        continue;
      }
      Setup setup;
      setup.format = format;
      client::OwnedMatrix matrix = measureCreation(handle, workload, words, transposed, setup);
      measureUpdate(handle, workload, words, references.of(SPGPU_OP_N, options.singleStorage),
                    setup);
      listener.prepared(setup);
      candidates.push_back({format, std::move(matrix), nullptr, setup});
    } catch (const Error& error) {
      if (error.status() != Status::outOfMemory || !hasAlternatives) throw;
      listener.skipped(format, error.what());
    }
  }
  require(!candidates.empty(),
          "every format asked for was skipped; name one alone to insist on it");
  return candidates;
}

std::vector<PeerEntry> enterPeer(const Peer& peer, const client::UploadedCsr& workload,
                                 const Operands& operands, References& references) {
  const spgpuOperation_t op = operands.call().op;
  const Buffer<Expected>& expected = references.of(op, false);
  std::vector<PeerEntry> entries = peer.enter(workload, op, operands, expected);
  if (op == SPGPU_OP_N || workload.wideOffsets) return entries;
  for (PeerEntry& entry : peer.enter(references.transposed(op), SPGPU_OP_N, operands, expected))
    entries.push_back(std::move(entry));
  return entries;
}

}  // namespace

Runner::Runner(const client::Handle& handle, bool withPeer)
    : handle_(handle), copySpeed_(measureCopySpeed(handle.queue())) {
  if (withPeer && !handle.queue().onHost()) peer_.emplace(handle.queue());
}

void Runner::run(const client::UploadedCsr& workload, const Request& request,
                 Listener& listener) const {
  References references(workload);
  const std::vector<Candidate> candidates =
      createCandidates(handle_, workload, request, references, listener);
  const bool singleStorage = parseMatrixOptions(request.options).singleStorage;
  const int64_t valueBytes =
      workload.host.entries * sizeOf(singleStorage ? singleOf(workload.type) : workload.type);

  for (const client::Form& form : request.forms) {
    const Operands operands(workload, form);
    std::vector<Result> results;
    std::vector<Work> products;
    for (const Candidate& candidate : candidates) {
      Result& result = results.emplace_back();
      result.format = candidate.format;
      result.form = form;
      result.flops = (isComplexType(workload.type) ? 8 : 2) *
                     static_cast<double>(workload.host.entries * form.count);
      result.bytes = static_cast<double>(valueBytes + operands.bytes());
      if (const std::optional<Setup>& setup = candidate.setup) {
        result.setupMicroseconds =
            setup->creationMicroseconds +
            (form.op != SPGPU_OP_N ? setup->transposeMicroseconds.value_or(0) : 0);
      }
      Work& product =
          products.emplace_back(productOf(handle_, workload, candidate.matrix.get(), operands));
      if (const ArrayMatrix* arrays = candidate.arrays.get()) {
        product = [&, arrays] { arrays->multiply(handle_, operands.call()); };
        result.formatFloorMicroseconds =
            static_cast<double>(arrays->bytes() + operands.bytes()) / copySpeed_;
      }
      result.floorMicroseconds = result.bytes / copySpeed_;
      result.correct = operands.verify(product, references.of(form.op, singleStorage));
    }
    const std::vector<PeerEntry> entries =
        peer_ ? enterPeer(*peer_, workload, operands, references) : std::vector<PeerEntry>{};
    for (const PeerEntry& entry : entries) products.push_back(entry.product);

    const std::vector<double> times = timeInTurns(workload.queue, products);
    PeerTimes peer;
    for (size_t index = 0; index < entries.size(); ++index)
      peer.add(entries[index], times[results.size() + index]);
    for (size_t index = 0; index < results.size(); ++index) {
      results[index].microseconds = times[index];
      results[index].peer = peer;
      listener.measured(results[index]);
    }
  }
}

}  // namespace spgpu::bench
