#!/usr/bin/env bash
# The checks of ./dev lint. The argument is a finished build, which has had warnings as errors.
set -euo pipefail
build=$1
cd "$(dirname "${BASH_SOURCE[0]}")/.."

files() {
  git ls-files -z --cached --others --exclude-standard -- "$@"
}

echo "clang-format"
files '*.c' '*.h' '*.cpp' '*.hpp' '*.cu' '*.cuh' | xargs -0 clang-format --dry-run --Werror

echo "shellcheck"
files dev .ci/run '*.sh' | xargs -0 shellcheck --external-sources

echo "ruff and mypy"
files '*.py' '*.pyi' | xargs -0 ruff format --no-cache --line-length 100 --check
files '*.py' '*.pyi' | xargs -0 ruff check --no-cache --line-length 100 --select E,F,I,B,UP
files '*.py' '*.pyi' ':!tests' | xargs -0 mypy --strict --cache-dir "$build/mypy"

echo "includes point downward"
python3 scripts/layers.py

echo "Fortran's bindings against the headers"
python3 scripts/bind_fortran.py --check

echo "the docs against bench/results"
python3 bench/tools/report.py --check

echo "clang-tidy"
# Two files get their headers only in a build with PSBLAS, which no package ships.
absent=()
[[ -f $build/lib/libspgpu_psblas.a ]] || absent=(':!interfaces/fortran/psblas/'{elements.c,built.cpp})
files '*.c' '*.cpp' "${absent[@]}" | xargs -0 python3 scripts/tidy.py "$build"
echo "all clean"
