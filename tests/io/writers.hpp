// Writes the binary forms that the library only reads, after their specifications.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace spgpu::test {

template <class T>
std::string littleEndian(const std::vector<T>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(T)};
}

template <class T>
std::string bigEndian(const std::vector<T>& numbers) {
  std::string bytes = littleEndian(numbers);
  for (size_t first = 0; first < bytes.size(); first += sizeof(T))
    std::reverse(&bytes[first], &bytes[first + sizeof(T)]);
  return bytes;
}

inline std::string npyHeader(const std::string& type, const std::string& shape,
                             bool isFortran = false) {
  const std::string dictionary = "{'descr': '" + type +
                                 "', 'fortran_order': " + (isFortran ? "True" : "False") +
                                 ", 'shape': " + shape + ", }\n";
  return std::string("\x93NUMPY\1\0", 8) +
         littleEndian<uint16_t>({static_cast<uint16_t>(dictionary.size())}) + dictionary;
}

constexpr int petscVec = 1211214;
constexpr int petscMat = 1211216;
constexpr int petscIndexSet = 1211218;

}  // namespace spgpu::test
