// KLU orders and factors each diagonal block of a block triangular form. Triangular solves need one
// L and one U, so here a matching first clears the diagonal of zeros, and all is one block.
#include "spgpu/klu.h"

#include "cholmod/boundary.hpp"
#include "spgpu/boundary/services.hpp"

#ifdef SPGPU_HAS_KLU
#include <klu.h>

#include <numeric>
#endif

using namespace spgpu;
using namespace spgpu::solvers;

#ifdef SPGPU_HAS_KLU
namespace {

using Index = SuiteSparse_long;

/// By columns, in KLU's types.
struct Compressed {
  std::vector<Index> offsets{0};
  std::vector<Index> rows{};
  std::vector<double> values{};
};

/// Those columns, without their stored zeros.
Compressed takeColumns(const HostColumns& a, const std::vector<Index>& columns) {
  const int parts = a.isComplex ? 2 : 1;
  Compressed taken;
  for (const Index column : columns) {
    for (int64_t entry = a.offsets[column]; entry < a.offsets[column + 1]; ++entry) {
      const double* value = a.values + entry * parts;
      if (value[0] == 0 && value[parts - 1] == 0) continue;
      taken.rows.push_back(a.rows[entry]);
      taken.values.insert(taken.values.end(), value, value + parts);
    }
    taken.offsets.push_back(static_cast<Index>(taken.rows.size()));
  }
  return taken;
}

/// For each row, a column of its own in which it has an entry.
std::vector<Index> matchColumns(const HostColumns& a) {
  std::vector<Index> match(a.order);
  std::iota(match.begin(), match.end(), 0);
  Compressed all = takeColumns(a, match);
  std::vector<Index> work(size_t{5} * a.order);
  double spent = 0;
  const Index rank = all.rows.empty()
                         ? 0
                         : btf_l_maxtrans(a.order, a.order, all.offsets.data(), all.rows.data(), 0,
                                          &spent, match.data(), work.data());
  require(rank == a.order, "A is singular: its pattern allows no rank above ", rank, " of ",
          a.order);
  return match;
}

class Klu {
 public:
  explicit Klu(bool isComplex) : isComplex_(isComplex) {
    klu_l_defaults(&common_);
    common_.btf = 0;
  }
  ~Klu() {
    (isComplex_ ? klu_zl_free_numeric : klu_l_free_numeric)(&numeric_, &common_);
    klu_l_free_symbolic(&symbolic_, &common_);
  }
  Klu(const Klu&) = delete;
  Klu& operator=(const Klu&) = delete;

  void factor(Compressed a, ApproveCost* approve) {
    const auto order = static_cast<Index>(a.offsets.size() - 1);
    symbolic_ = klu_l_analyze(order, a.offsets.data(), a.rows.data(), &common_);
    check(symbolic_ != nullptr);
    approve(symbolic_->lnz + symbolic_->unz, symbolic_->est_flops);
    numeric_ = (isComplex_ ? klu_zl_factor : klu_l_factor)(a.offsets.data(), a.rows.data(),
                                                           a.values.data(), symbolic_, &common_);
    check(numeric_ != nullptr);
  }

  DirectFactors extract(const std::vector<Index>& match) {
    const Index order = numeric_->n;
    Factor l(order, numeric_->lnz);
    Factor u(order, numeric_->unz);
    std::vector<Index> p(order);
    std::vector<Index> q(order);
    DirectFactors found;
    found.scales.resize(order);
    check((isComplex_
               ? klu_zl_extract(numeric_, symbolic_, l.offsets.data(), l.rows.data(), l.real.data(),
                                l.imaginary.data(), u.offsets.data(), u.rows.data(), u.real.data(),
                                u.imaginary.data(), nullptr, nullptr, nullptr, nullptr, p.data(),
                                q.data(), found.scales.data(), nullptr, &common_)
               : klu_l_extract(numeric_, symbolic_, l.offsets.data(), l.rows.data(), l.real.data(),
                               u.offsets.data(), u.rows.data(), u.real.data(), nullptr, nullptr,
                               nullptr, p.data(), q.data(), found.scales.data(), nullptr,
                               &common_)) != 0);
    for (Index index = 0; index < order; ++index) {
      found.rowOrder.push_back(static_cast<int>(p[index]));
      found.columnOrder.push_back(static_cast<int>(match[q[index]]));
      found.scales[index] = 1 / found.scales[index];
    }
    append(l, false, found);
    append(u, true, found);
    return found;
  }

 private:
  struct Factor {
    Factor(Index order, Index entries)
        : offsets(order + 1), rows(entries), real(entries), imaginary(entries) {}

    std::vector<Index> offsets;
    std::vector<Index> rows;
    std::vector<double> real;
    std::vector<double> imaginary;
  };

  void check(bool succeeded) const {
    if (succeeded) return;
    require(common_.status != KLU_SINGULAR, "A is singular: its factorisation met a zero pivot");
    if (common_.status == KLU_OUT_OF_MEMORY)
      fail(Status::outOfMemory, "the host has no room for the factors");
    fail(Status::unspecified, "KLU failed with the status ", common_.status);
  }

  void append(const Factor& factor, bool keepsDiagonal, DirectFactors& found) const {
    for (Index column = 0; column < numeric_->n; ++column) {
      for (Index entry = factor.offsets[column]; entry < factor.offsets[column + 1]; ++entry) {
        if (factor.rows[entry] == column && !keepsDiagonal) continue;
        found.rows.push_back(static_cast<int>(factor.rows[entry]));
        found.columns.push_back(static_cast<int>(column));
        found.values.push_back(factor.real[entry]);
        if (isComplex_) found.values.push_back(factor.imaginary[entry]);
      }
    }
  }

  bool isComplex_;
  klu_l_common common_{};
  klu_l_symbolic* symbolic_ = nullptr;
  klu_l_numeric* numeric_ = nullptr;
};

DirectFactors factorByKlu(const HostColumns& a, ApproveCost* approve) {
  const std::vector<Index> match = matchColumns(a);
  Klu klu(a.isComplex);
  klu.factor(takeColumns(a, match), approve);
  return klu.extract(match);
}

}  // namespace
#endif

spgpuStatus_t spgpuEnableKlu(spgpuHandle_t handle) {
  return cholmod::guard(__func__, [&] {
    require(handle != nullptr, "handle is NULL");
    const Services* services = findServices(handle);
    if (services == nullptr) fail(Status::unsupported, mixedReleases);
#ifdef SPGPU_HAS_KLU
    services->setFactoriser(handle, factorByKlu);
#else
    fail(Status::unsupported, "this library was built with CHOLMOD alone, without KLU");
#endif
  });
}
