#!/usr/bin/env bash
# Fuzzes the Matrix Market and tar readers under ASan and UBSan. Findings land in BUILD/fuzz.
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
cases=()
[[ ! -d ${SPGPU_TEST_DATA:-}/mtx-cases ]] || cases=("$SPGPU_TEST_DATA/mtx-cases")

exec ./reader -max_total_time="${2:-180}" -max_len=8192 -timeout=20 -malloc_limit_mb=300 corpus "${cases[@]}"
