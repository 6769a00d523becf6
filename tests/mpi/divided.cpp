#include "tests/mpi/divided.hpp"

#include <numeric>

namespace spgpu::test {
namespace {

int boundOf(int rank, int length, Division division) {
  const int64_t ranks = rankCount();
  if (division == Division::even) return static_cast<int>(int64_t{length} * rank / ranks);
  if (division == Division::uneven)
    return static_cast<int>(int64_t{length} * rank * rank * rank / (ranks * ranks * ranks));
  return ranks == 1 ? length * rank : static_cast<int>(int64_t{length} * (rank / 2) / (ranks / 2));
}

}  // namespace

int ownRank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

int rankCount() {
  int count = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  return count;
}

Share::Share(int length, Division division)
    : first(boundOf(ownRank(), length, division)),
      size(boundOf(ownRank() + 1, length, division) - first) {}

RawBytes joinAll(const RawBytes& own) {
  const auto size = static_cast<int>(own.size());
  std::vector<int> sizes(rankCount());
  std::vector<int> firsts(rankCount() + 1);
  MPI_Allgather(&size, 1, MPI_INT, sizes.data(), 1, MPI_INT, MPI_COMM_WORLD);
  std::partial_sum(sizes.begin(), sizes.end(), firsts.begin() + 1);
  RawBytes all(firsts.back());
  MPI_Allgatherv(own.data(), size, MPI_BYTE, all.data(), sizes.data(), firsts.data(), MPI_BYTE,
                 MPI_COMM_WORLD);
  return all;
}

OwnRows::OwnRows(const Triplets& whole, Type type, Division division, int base)
    : rows(whole.rows, division),
      cols(whole.cols, division),
      type(type),
      base(base),
      offsets{base} {
  std::vector<std::vector<int64_t>> entries(whole.rows);
  for (int64_t entry = 0; entry < whole.size(); ++entry)
    entries[whole.rowIndices[entry]].push_back(entry);
  for (int row = rows.first; row < rows.first + rows.size; ++row) {
    sources.insert(sources.end(), entries[row].begin(), entries[row].end());
    offsets.push_back(static_cast<int>(sources.size()) + base);
  }
  for (const int64_t entry : sources) columns.push_back(whole.colIndices[entry] + base);
  values = valuesOf(whole);
}

RawBytes OwnRows::valuesOf(const Triplets& whole) const {
  return encode(
      type, tabulate(sources.size(), [&](size_t place) { return whole.values[sources[place]]; }));
}

spgpuStatus_t OwnRows::create(spgpuHandle_t handle, spgpuMpiMatrix_t* matrix,
                              const char* options) const {
  return spgpuMpiMatrixCreateCsr(handle, matrix, MPI_COMM_WORLD, static_cast<spgpuType_t>(type),
                                 rows.size, cols.size, static_cast<int64_t>(columns.size()),
                                 SPGPU_INDEX_32, offsets.data(), columns.data(), values.data(),
                                 base, options);
}

Divided::Divided(const client::Handle& handle, const OwnRows& own, const char* options)
    : handle_(handle), own_(own) {
  spgpuMpiMatrix_t matrix = nullptr;
  client::check(own.create(handle, &matrix, options));
  matrix_.reset(matrix);
}

client::OwnedSolver Divided::solver(const std::string& options) const {
  spgpuSolver_t solver = nullptr;
  client::check(spgpuMpiSolverCreate(handle_, &solver, matrix(), options.c_str()));
  return client::OwnedSolver(solver);
}

OwnedPreconditioner Divided::preconditioner(const std::string& options) const {
  spgpuPreconditioner_t object = nullptr;
  client::check(spgpuMpiPreconditionerCreate(handle_, &object, matrix(), options.c_str()));
  return {object, spgpuPreconditionerDestroy};
}

Numbers Divided::apply(spgpuPreconditioner_t object, const Numbers& r, int count,
                       spgpuOperation_t op) const {
  const Columns columns(handle_.queue(), own_.type, count, {}, own_.rows.of(r, count));
  client::check(client::withCalls(own_.type, [&](auto calls) {
    return calls.precondition(handle_, object, op, count, columns, columns.pitch(), columns,
                              columns.pitch());
  }));
  return decode(own_.type, joinAll(columns.elements()));
}

RawBytes Divided::multiply(const Trial& trial, const Numbers& x, const Numbers& y) const {
  const bool isPlain = trial.op == SPGPU_OP_N;
  const DeviceBlock input(handle_.queue(), own_.type, trial, trial.placement,
                          (isPlain ? own_.cols : own_.rows).of(x, trial.count));
  const DeviceBlock output(handle_.queue(), own_.type, trial, trial.placement,
                           (isPlain ? own_.rows : own_.cols).of(y, trial.count));
  const auto call = [&](auto spmv, auto spmm) {
    const Untyped from{input.data()};
    const Untyped to{output.data()};
    client::check(
        trial.isVector()
            ? spmv(handle_, trial.op, scalar(trial.alpha), matrix(), from, scalar(trial.beta), to)
            : spmm(handle_, trial.op, trial.layout, trial.count, scalar(trial.alpha), matrix(),
                   from, input.leading(), scalar(trial.beta), to, output.leading()));
  };
  if (own_.type == Type::realFloat) call(spgpuMpiSspmv, spgpuMpiSspmm);
  if (own_.type == Type::realDouble) call(spgpuMpiDspmv, spgpuMpiDspmm);
  if (own_.type == Type::complexFloat) call(spgpuMpiCspmv, spgpuMpiCspmm);
  if (own_.type == Type::complexDouble) call(spgpuMpiZspmv, spgpuMpiZspmm);
  return joinAll(output.elements());
}

Solution Divided::solve(spgpuSolver_t solver, const Numbers& b, int count,
                        spgpuOperation_t op) const {
  const Columns right(handle_.queue(), own_.type, count, {}, own_.rows.of(b, count));
  const Columns x(handle_.queue(), own_.type, count, {}, Numbers(int64_t{own_.cols.size} * count));
  const spgpuStatus_t status = client::withCalls(own_.type, [&](auto calls) {
    return calls.solveOp(handle_, solver, op, count, right, right.pitch(), x, x.pitch());
  });
  const bool hasResults = status == SPGPU_SUCCESS || status >= SPGPU_NOT_CONVERGED;
  const RawBytes bits = joinAll(x.elements());
  return {client::summarize(solver, hasResults ? count : 0), status, bits, decode(own_.type, bits)};
}

}  // namespace spgpu::test
