#!/usr/bin/env bash
# Fuzzes the file readers under ASan and UBSan. Findings land in BUILD/fuzz.
# usage: scripts/fuzz.sh BUILD [SECONDS]
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
build=$(realpath "$1")
toolkit=$(dirname "$(dirname "$(realpath "${CUDACXX:-$(command -v nvcc)}")")")
mkdir -p "$build/fuzz/corpus" "$build/fuzz/m"
cd "$build/fuzz"

# Only io/ is instrumented. Its objects take the place of their namesakes in the archive.
clang++ -std=c++17 -g -O1 -fopenmp=libgomp -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
  -I"$root" -isystem "$toolkit/include" "$root/tests/fuzz/reader.cpp" "$root"/io/*.cpp \
  "$build/lib/libspgpu.a" -L"$toolkit/lib64" -L"$toolkit/lib" -lcudart_static -lz -o reader

for symmetry in general symmetric skew-symmetric hermitian; do
  printf '%%%%MatrixMarket matrix coordinate complex %s\n%% words\n3 3 2\n2 1 1.5e3 -2\n3 2 inf nan\n' \
    "$symmetry" | tee m/m.mtx >"corpus/$symmetry"
done
printf '%%%%MatrixMarket matrix array integer symmetric\r\n2 2\r\n1\r\n2\r\n3\r\n' | tee m/m_b.mtx >corpus/array
printf '%%%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 2\n' | tee corpus/pattern | gzip >corpus/gzip
for dialect in ustar gnu pax; do
  tar --format=$dialect --blocking-factor=1 -cf "corpus/$dialect" m
done
printf '%%%%MatrixMarket vector coordinate real general\n3\n1 2\n3 7\n' >corpus/vector
printf 'title\n5 1 1 1 2\nCHA 2 2 1 0\n(3I2) (3I2) (1P,2D8.1) (4F4.1)\nF 1 0\n 1 2 2\n 2\n 4.0D+00-5.0D+00\n 1.0 2.0 3.0 4.0\n' >corpus/harwell-boeing
printf '# name: b\n# type: matrix\n"";"x";"y"\n"1";2,5;(1+2j)\n"2";3;"4"\n' >corpus/table
printf '\x93NUMPY\x01\x00\x36\x00{"descr": "<i2", "fortran_order": True, "shape": (2,)}abcd' >corpus/npy
printf '\x00\x12{P\0\0\0\1\0\0\0\1\0\0\0\1\0\0\0\1\0\0\0\0abcdefgh\x00\x12{N\0\0\0\1abcdefgh' >corpus/petsc
cases=()
for folder in "${SPGPU_TEST_DATA:-}"/{mtx,file}-cases; do
  [[ ! -d $folder ]] || cases+=("$folder")
done

exec ./reader -max_total_time="${2:-180}" -max_len=8192 -timeout=20 -malloc_limit_mb=300 corpus "${cases[@]}"
