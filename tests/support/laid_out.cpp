#include "tests/support/laid_out.hpp"

#include <algorithm>
#include <set>

namespace spgpu::test {
namespace {

constexpr int farOutside = -2000000000;
const Number unusable{NAN, NAN};

using Rows = std::vector<std::vector<std::pair<int, Number>>>;

struct HostArrays {
  std::vector<Number> values;
  std::vector<int> indices;
  std::vector<int> starts;
};

int widthOf(const Rows& rows, size_t top, size_t height) {
  size_t width = 0;
  for (size_t row = top; row < std::min(top + height, rows.size()); ++row)
    width = std::max(width, rows[row].size());
  return static_cast<int>(width);
}

HostArrays asCsr(const Rows& rows, int base) {
  HostArrays csr{{}, {}, {base}};
  for (const auto& row : rows) {
    for (const auto& [column, value] : row) {
      csr.indices.push_back(column + base);
      csr.values.push_back(value);
    }
    csr.starts.push_back(static_cast<int>(csr.values.size()) + base);
  }
  return csr;
}

/// ELL is one hack.
HostArrays asHell(const Rows& rows, const Arrangement& arrangement, int pitch, int indexPitch) {
  HostArrays hell;
  for (size_t top = 0; top < rows.size(); top += pitch) {
    const size_t first = hell.values.size();
    const size_t width = widthOf(rows, top, pitch);
    hell.starts.push_back(static_cast<int>(first));
    hell.values.resize(first + width * pitch, unusable);
    hell.indices.resize(first + width * indexPitch, farOutside);
    for (size_t row = top; row < std::min(top + pitch, rows.size()); ++row) {
      for (size_t step = 0; step < width; ++step) {
        Number& value = hell.values[first + row - top + step * pitch];
        if (step < rows[row].size()) {
          value = rows[row][step].second;
          hell.indices[first + row - top + step * indexPitch] =
              rows[row][step].first + arrangement.base;
        } else if (!arrangement.hasLengths) {
          value = 0;
        }
      }
    }
  }
  return hell;
}

/// DIA is one hack. The offsets descend, since products must not rely on their order.
HostArrays asHdia(const Rows& rows, int cols, int pitch) {
  HostArrays hdia{{}, {}, {0}};
  const auto height = static_cast<int>(rows.size());
  for (int top = 0; top < height; top += pitch) {
    std::set<int, std::greater<>> offsets;
    for (int row = top; row < std::min(top + pitch, height); ++row) {
      for (const auto& entry : rows[row]) offsets.insert(entry.first - row);
    }
    for (const int offset : offsets) {
      hdia.indices.push_back(offset);
      for (int row = top; row < top + pitch; ++row) {
        const bool inside = row < height && row + offset >= 0 && row + offset < cols;
        hdia.values.push_back(inside ? 0 : unusable);
        for (size_t step = 0; inside && step < rows[row].size(); ++step) {
          if (rows[row][step].first == row + offset) hdia.values.back() = rows[row][step].second;
        }
      }
    }
    hdia.starts.push_back(static_cast<int>(hdia.indices.size()));
  }
  return hdia;
}

}  // namespace

LaidOut::LaidOut(const Queue& queue, Type type, const Triplets& triplets,
                 const Arrangement& arrangement)
    : arrays{arrangement.format, type, triplets.rows, triplets.cols, arrangement.base} {
  Rows rows(triplets.rows);
  std::vector<int> lengths(triplets.rows);
  for (int64_t entry = 0; entry < triplets.size(); ++entry) {
    rows[triplets.rowIndices[entry]].emplace_back(triplets.colIndices[entry],
                                                  triplets.values[entry]);
    ++lengths[triplets.rowIndices[entry]];
  }
  const bool hasHacks = arrangement.hackSize > 0;
  arrays.pitch = hasHacks ? arrangement.hackSize : triplets.rows + 1;
  arrays.indexPitch = hasHacks ? arrangement.hackSize : triplets.rows + 3;
  HostArrays host;
  if (arrangement.format == Format::csr) {
    host = asCsr(rows, arrangement.base);
    arrays.extent = triplets.size();
  } else if (arrangement.format == Format::ell || arrangement.format == Format::hell) {
    host = asHell(rows, arrangement, arrays.pitch, arrays.indexPitch);
    arrays.extent = arrangement.hasLengths ? -1 : widthOf(rows, 0, rows.size());
  } else {
    host = asHdia(rows, triplets.cols, arrays.pitch);
    arrays.extent = static_cast<int64_t>(host.indices.size());
  }

  values_ = upload(queue, encode(type, host.values));
  indices_ = upload(queue, host.indices);
  starts_ = upload(queue, host.starts);
  wideStarts_ = upload(queue, std::vector<int64_t>(host.starts.begin(), host.starts.end()));
  lengths_ = upload(queue, lengths);
  arrays.values = values_.data();
  arrays.indices = indices_.data();
  arrays.wideStarts = arrangement.wideOffsets;
  arrays.starts = arrays.wideStarts ? static_cast<void*>(wideStarts_.data()) : starts_.data();
  arrays.lengths = arrangement.hasLengths ? lengths_.data() : nullptr;
}

}  // namespace spgpu::test
