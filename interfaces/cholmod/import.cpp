#include <algorithm>
#include <climits>
#include <vector>

#include "formats/pattern.hpp"
#include "interfaces/cholmod/boundary.hpp"
#include "runtime/scalar.hpp"

using namespace spgpu;
using spgpu::cholmod::guard;

namespace {

/// The fields that both kinds of source have.
template <class Source>
class Entries {
 public:
  Entries(const Source* source, spgpuType_t type)
      : source_(checked(source)), type_(static_cast<Type>(type)) {
    require(type >= SPGPU_TYPE_FLOAT && type <= SPGPU_TYPE_COMPLEX_DOUBLE, "type is ", type,
            "; use SPGPU_TYPE_FLOAT, _DOUBLE, _COMPLEX_FLOAT or _COMPLEX_DOUBLE");
    require(isComplexType(type_) || source_.xtype < CHOLMOD_COMPLEX,
            "source has complex values, but the type asked for is ", nameOf(type_));
  }

  [[nodiscard]] int64_t index(const char* name, const void* array, int64_t place) const {
    require(array != nullptr, "source->", name, " is NULL");
    return Indices{array, source_.itype == CHOLMOD_LONG}[place];
  }

  [[nodiscard]] bool isInOtherTriangle(int64_t row, int64_t column) const {
    return source_.stype > 0 ? row > column : source_.stype < 0 && row < column;
  }

  void add(int64_t row, int64_t column, int64_t place) {
    require(static_cast<size_t>(row) < source_.nrow && static_cast<size_t>(column) < source_.ncol,
            "source's entry ", place, " is in row ", row, " and column ", column, ", outside its ",
            source_.nrow, " x ", source_.ncol);
    // CHOLMOD moves a triplet's entry from the other triangle without conjugating it.
    if (isInOtherTriangle(row, column)) std::swap(row, column);
    const ComplexDouble value = valueAt(place);
    entries_.push_back({static_cast<int>(row), static_cast<int>(column), value});
    if (source_.stype != 0 && row != column) {
      entries_.push_back(
          {static_cast<int>(column), static_cast<int>(row), conjugateIf(true, value)});
    }
  }

  void create(spgpuHandle_t handle, spgpuMatrix_t* matrix, const char* options) {
    sumDuplicates();
    std::vector<int> rows(entries_.size());
    std::vector<int> columns(entries_.size());
    withType(type_, [&](auto zero) {
      using T = decltype(zero);
      std::vector<T> values(entries_.size());
      for (size_t place = 0; place < entries_.size(); ++place) {
        const Entry& entry = entries_[place];
        require(!overflows<T>(entry.value), "source's value in row ", entry.row, " and column ",
                entry.column, " is too large for ", nameOf(type_));
        rows[place] = entry.row;
        columns[place] = entry.column;
        values[place] = convert<T>(entry.value);
      }
      relay(spgpuMatrixCreateCoo(
          handle, matrix, static_cast<spgpuType_t>(type_), static_cast<int64_t>(source_.nrow),
          static_cast<int64_t>(source_.ncol), static_cast<int64_t>(values.size()), SPGPU_INDEX_32,
          rows.data(), columns.data(), values.data(), 0, options));
    });
  }

 private:
  struct Entry {
    int row;
    int column;
    ComplexDouble value;
  };

  static const Source& checked(const Source* source) {
    require(source != nullptr, "source is NULL");
    require(source->itype == CHOLMOD_INT || source->itype == CHOLMOD_LONG, "source->itype is ",
            source->itype);
    require(source->xtype >= CHOLMOD_PATTERN && source->xtype <= CHOLMOD_ZOMPLEX,
            "source->xtype is ", source->xtype);
    require(std::max(source->nrow, source->ncol) <= INT_MAX, "source has more than ", INT_MAX,
            " rows or columns");
    require(source->stype == 0 || source->nrow == source->ncol,
            "source is symmetric, but not square");
    return *source;
  }

  [[nodiscard]] double part(const char* name, const void* array, int64_t place) const {
    require(array != nullptr, "source->", name, " is NULL");
    return source_.dtype == CHOLMOD_SINGLE ? static_cast<const float*>(array)[place]
                                           : static_cast<const double*>(array)[place];
  }

  [[nodiscard]] ComplexDouble valueAt(int64_t place) const {
    if (source_.xtype == CHOLMOD_PATTERN) return {1, 0};
    if (source_.xtype == CHOLMOD_COMPLEX)
      return {part("x", source_.x, 2 * place), part("x", source_.x, 2 * place + 1)};
    return {part("x", source_.x, place),
            source_.xtype == CHOLMOD_ZOMPLEX ? part("z", source_.z, place) : 0};
  }

  /// Here rather than in the creation, so that new values come in an order that a caller can know.
  void sumDuplicates() {
    const auto precedes = [](const Entry& left, const Entry& right) {
      return std::pair(left.row, left.column) < std::pair(right.row, right.column);
    };
    std::stable_sort(entries_.begin(), entries_.end(), precedes);
    size_t kept = 0;
    for (const Entry& entry : entries_) {
      if (kept == 0 || precedes(entries_[kept - 1], entry)) {
        entries_[kept++] = entry;
      } else if (source_.xtype != CHOLMOD_PATTERN) {
        entries_[kept - 1].value = entries_[kept - 1].value + entry.value;
      }
    }
    entries_.resize(kept);
  }

  const Source& source_;
  Type type_;
  std::vector<Entry> entries_;
};

}  // namespace

spgpuStatus_t spgpuMatrixCreateCholmodSparse(spgpuHandle_t handle, spgpuMatrix_t* A,
                                             spgpuType_t type, const cholmod_sparse* source,
                                             const char* options) {
  if (A != nullptr) *A = nullptr;
  return guard(__func__, [&] {
    Entries entries(source, type);
    for (int64_t column = 0; column < static_cast<int64_t>(source->ncol); ++column) {
      const int64_t first = entries.index("p", source->p, column);
      const int64_t count = source->packed != 0 ? entries.index("p", source->p, column + 1) - first
                                                : entries.index("nz", source->nz, column);
      require(first >= 0 && count >= 0 && static_cast<size_t>(first) + count <= source->nzmax,
              "source's column ", column, " lies outside its nzmax of ", source->nzmax);
      for (int64_t place = first; place < first + count; ++place) {
        const int64_t row = entries.index("i", source->i, place);
        if (!entries.isInOtherTriangle(row, column)) entries.add(row, column, place);
      }
    }
    entries.create(handle, A, options);
  });
}

spgpuStatus_t spgpuMatrixCreateCholmodTriplet(spgpuHandle_t handle, spgpuMatrix_t* A,
                                              spgpuType_t type, const cholmod_triplet* source,
                                              const char* options) {
  if (A != nullptr) *A = nullptr;
  return guard(__func__, [&] {
    Entries entries(source, type);
    require(source->nnz <= source->nzmax, "source->nnz is more than its nzmax");
    for (int64_t place = 0; place < static_cast<int64_t>(source->nnz); ++place) {
      entries.add(entries.index("i", source->i, place), entries.index("j", source->j, place),
                  place);
    }
    entries.create(handle, A, options);
  });
}
