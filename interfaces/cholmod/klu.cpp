// KLU orders and factors each diagonal block of a block triangular form. Triangular solves need one
// L and one U, so here all is one block. Pivots that leave the diagonal make an ordering for the
// diagonal worthless, so there are two ways, each with a bound on its fill: pivots on the diagonal,
// if that proves stable, or else partial pivoting with an ordering of the columns that allows any.
#include "spgpu/klu.h"

#include "interfaces/cholmod/boundary.hpp"
#include "spgpu/boundary/services.hpp"

#ifdef SPGPU_HAS_KLU
#include <cholmod.h>
#include <klu.h>

#include <algorithm>
#include <complex>
#include <numeric>
#include <optional>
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

  [[nodiscard]] Index order() const { return static_cast<Index>(offsets.size() - 1); }
};

std::vector<Index> naturalOrder(Index order) {
  std::vector<Index> indices(order);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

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
  std::vector<Index> match = naturalOrder(a.order);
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

struct Product {
  std::vector<double> values;  ///< A·x
  std::vector<double> sizes;   ///< |A|·|x|
};

Product multiply(const Compressed& a, const std::vector<double>& x, bool isComplex) {
  const int parts = isComplex ? 2 : 1;
  const auto at = [&](const std::vector<double>& numbers, Index index) {
    return std::complex(numbers[index * parts], isComplex ? numbers[index * parts + 1] : 0);
  };
  Product product{std::vector<double>(x.size()), std::vector<double>(a.order())};
  for (Index column = 0; column < a.order(); ++column) {
    for (Index entry = a.offsets[column]; entry < a.offsets[column + 1]; ++entry) {
      const std::complex<double> term = at(a.values, entry) * at(x, column);
      product.values[a.rows[entry] * parts] += term.real();
      if (isComplex) product.values[a.rows[entry] * parts + 1] += term.imag();
      product.sizes[a.rows[entry]] += std::abs(term);
    }
  }
  return product;
}

struct ColumnOrder {
  std::vector<Index> columns;
  double mostEntries;
};

/// COLAMD's. Whatever rows are the pivots, L and U then fit into the Cholesky factor of AᴴA (George
/// and Ng, 1987). A dense row would fill that, but scaled by its sum it is the last to be a pivot.
ColumnOrder orderColumns(Compressed& a) {
  const Index order = a.order();
  std::vector<Index> lengths(order);
  for (const Index row : a.rows) ++lengths[row];
  std::vector<Index> sparseRows = naturalOrder(order);
  const double dense = std::max(16.0, 10 * std::sqrt(static_cast<double>(order)));
  sparseRows.erase(
      std::remove_if(sparseRows.begin(), sparseRows.end(),
                     [&](Index row) { return static_cast<double>(lengths[row]) > dense; }),
      sparseRows.end());
  cholmod_sparse pattern{};
  pattern.nrow = pattern.ncol = order;
  pattern.nzmax = a.rows.size();
  pattern.p = a.offsets.data();
  pattern.i = a.rows.data();
  pattern.itype = CHOLMOD_LONG;
  pattern.xtype = CHOLMOD_PATTERN;
  pattern.packed = 1;
  ColumnOrder found{std::vector<Index>(order), {}};

  cholmod_common common;
  cholmod_l_start(&common);
  common.print = 0;
  common.supernodal = CHOLMOD_SIMPLICIAL;
  common.nmethods = 1;
  common.method[0].ordering = CHOLMOD_COLAMD;
  cholmod_sparse* transposed = cholmod_l_transpose(&pattern, 0, &common);
  cholmod_factor* factor =
      cholmod_l_analyze_p(transposed, nullptr, sparseRows.data(), sparseRows.size(), &common);
  const bool succeeded = factor != nullptr;
  if (succeeded) std::copy_n(static_cast<Index*>(factor->Perm), order, found.columns.begin());
  const auto denseRows = static_cast<double>(order - static_cast<Index>(sparseRows.size()));
  found.mostEntries = 2 * common.lnz + denseRows * static_cast<double>(order);
  cholmod_l_free_factor(&factor, &common);
  cholmod_l_free_sparse(&transposed, &common);
  cholmod_l_finish(&common);
  if (!succeeded) fail(Status::outOfMemory, "the host has no room to order the columns");
  return found;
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

  /// Returns the entries that pivots on the diagonal will lead to.
  double orderForDiagonal(Compressed& a) {
    common_.tol = 0;
    symbolic_ = klu_l_analyze(a.order(), a.offsets.data(), a.rows.data(), &common_);
    check(symbolic_ != nullptr);
    return symbolic_->lnz + symbolic_->unz;
  }

  void orderForPivoting(Compressed& a, std::vector<Index> columns) {
    constexpr int bySums = 1;
    common_.tol = 1;
    common_.scale = bySums;
    symbolic_ = klu_l_analyze_given(a.order(), a.offsets.data(), a.rows.data(), columns.data(),
                                    columns.data(), &common_);
    check(symbolic_ != nullptr);
  }

  /// False at a zero pivot.
  bool factor(Compressed& a) {
    numeric_ = (isComplex_ ? klu_zl_factor : klu_l_factor)(a.offsets.data(), a.rows.data(),
                                                           a.values.data(), symbolic_, &common_);
    check(numeric_ != nullptr || common_.status == KLU_SINGULAR);
    return numeric_ != nullptr;
  }

  [[nodiscard]] double entries() const {
    return static_cast<double>(numeric_->lnz + numeric_->unz);
  }

  /// A solve whose solution is known.
  struct Trial {
    bool isStable = true;     ///< Each row has the residual of a stable factorisation.
    bool isSingular = false;  ///< Rounding errors have swamped the solution.
  };

  Trial tryOut(const Compressed& a) {
    constexpr double mostError = 100 * std::numeric_limits<double>::epsilon();
    constexpr double mostGrowth = 1e4;
    std::vector<double> x(a.order() * (isComplex_ ? 2 : 1));
    for (size_t index = 0; index < x.size(); ++index)
      x[index] = 2 + std::cos(static_cast<double>(index));
    const Product b = multiply(a, x, isComplex_);
    x = b.values;
    (isComplex_ ? klu_zl_solve : klu_l_solve)(symbolic_, numeric_, a.order(), 1, x.data(),
                                              &common_);
    const Product found = multiply(a, x, isComplex_);
    Trial trial;
    for (size_t index = 0; index < x.size(); ++index) {
      const double size = b.sizes[isComplex_ ? index / 2 : index];
      trial.isStable &= std::fabs(found.values[index] - b.values[index]) <= mostError * size;
      trial.isSingular |= !(std::fabs(x[index]) <= mostGrowth);
    }
    return trial;
  }

  DirectFactors extract(const std::vector<Index>& match, bool isSingular) {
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
    if (isSingular) raiseNoisePivots(u);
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
    if (common_.status == KLU_OUT_OF_MEMORY)
      fail(Status::outOfMemory, "the host has no room for the factors");
    fail(Status::unspecified, "KLU failed with the status ", common_.status);
  }

  /// Those of a singular matrix would magnify the rounding errors of a consistent b beyond repair.
  /// A large pivot instead sets an unknown to zero that was free anyway.
  static void raiseNoisePivots(Factor& u) {
    constexpr double noise = 1e4 * std::numeric_limits<double>::epsilon();
    const auto size = [&](Index entry) { return std::hypot(u.real[entry], u.imaginary[entry]); };
    for (size_t column = 0; column + 1 < u.offsets.size(); ++column) {
      double largest = 0;
      Index pivot = 0;
      for (Index entry = u.offsets[column]; entry < u.offsets[column + 1]; ++entry) {
        largest = std::max(largest, size(entry));
        if (u.rows[entry] == static_cast<Index>(column)) pivot = entry;
      }
      if (size(pivot) < noise * largest) u.real[pivot] = largest;
    }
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

DirectFactors factorByKlu(const HostColumns& a, const ApproveCost& approve) {
  const std::vector<Index> match = matchColumns(a);
  Compressed matched = takeColumns(a, match);
  std::optional<ColumnOrder> forPivoting;
  // A diagonal that the matching has made is arbitrary, and may fill far more than pivoting does.
  if (match != naturalOrder(a.order)) forPivoting = orderColumns(matched);
  {
    Klu klu(a.isComplex);
    const double entries = klu.orderForDiagonal(matched);
    if (!forPivoting || entries < forPivoting->mostEntries) {
      approve(entries);
      if (klu.factor(matched) && klu.tryOut(matched).isStable) return klu.extract(match, false);
    }
  }
  if (!forPivoting) forPivoting = orderColumns(matched);
  approve(forPivoting->mostEntries);
  Klu klu(a.isComplex);
  klu.orderForPivoting(matched, std::move(forPivoting->columns));
  require(klu.factor(matched), "A is singular: its factorisation met a zero pivot");
  approve(klu.entries());
  return klu.extract(match, klu.tryOut(matched).isSingular);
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
