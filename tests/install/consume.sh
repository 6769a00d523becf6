#!/usr/bin/env bash
# Builds and runs a user's programs outside the checkout, in one of the ways to get spgpu.
# usage: consume.sh package|pkg-config|fetch|wheel BUILD [COMPONENT...]
set -euo pipefail
way=$1
build=$(realpath "$2")
shift 2
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -r "$root/tests/install/consumer" "$root"/examples/{multiply.c,solve.cpp,heat.f90} .
mv multiply.c solve.cpp heat.f90 consumer
cp "$root/examples/mpi_poisson.c" consumer/mpi.c

cached() {
  sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"
}

CUDAARCHS=$(cached CMAKE_CUDA_ARCHITECTURES)
export CUDAARCHS

consume_with_cmake() {
  rm -rf out
  # Recent toolkits have no nvToolsExt, so one that happens to be installed must not be used.
  cmake -S consumer -B out -G "$(cached CMAKE_GENERATOR)" -DCUDA_nvToolsExt_LIBRARY=OFF "$@"
  cmake --build out --parallel "$(nproc)"
  ctest --test-dir out --output-on-failure --no-tests=error
}

case $way in
  package)
    cpack --config "$build/CPackConfig.cmake" -B .
    mkdir moved
    tar -xf spgpu-*.tar.gz -C moved --strip-components=1
    # spgpu.pc names the toolkit, which ./dev may have put into the checkout.
    if grep -rIlP "\Q$root\E(?!/\.tools/cuda)|\Q$build\E" moved; then exit 1; fi
    moved/bin/spgpu info stencil5:3
    consume_with_cmake -DCMAKE_PREFIX_PATH="$work/moved"
    languages=CXX
    [[ $* != *fortran* ]] || languages+=";Fortran"
    consume_with_cmake -DCMAKE_PREFIX_PATH="$work/moved" -DMORE_LANGUAGES="$languages" \
      -DCOMPONENTS="$(IFS=';' && echo "$*")"
    # As if the archive came from another major version of CUDA.
    sed -i -E 's/(VERSION_MAJOR EQUAL|static_needs_CUDA_)( ?)[0-9]+/\1\299/' \
      "$(find moved -name spgpu-config.cmake)"
    if cmake -S consumer -B out 2>refusal; then exit 1; fi
    grep -q 'spgpu::static_needs_CUDA_99' refusal
    ;;
  pkg-config)
    cmake --install "$build" --prefix first
    mv first moved
    PKG_CONFIG_PATH=$(dirname "$(find "$work/moved" -name spgpu.pc)")
    export PKG_CONFIG_PATH
    libdir=$(pkg-config --variable=libdir spgpu)
    read -ra flags < <(pkg-config --cflags --libs spgpu)
    cc -std=c99 -pedantic-errors consumer/multiply.c "${flags[@]}" -o shared
    cc consumer/classic.c -I"$(pkg-config --variable=classicincludedir spgpu)" "${flags[@]}" -o classic
    LD_LIBRARY_PATH=$libdir ./shared
    LD_LIBRARY_PATH=$libdir ./classic
    read -ra flags < <(pkg-config --static --cflags --libs spgpu)
    cc consumer/multiply.c "$libdir/libspgpu.a" -Wl,--as-needed "${flags[@]}" -o static
    ./static
    if [[ -n $(find moved -name libspgpu_petsc.so) ]]; then
      cmake -S moved/share/spgpu/petsc -B plugin -DCMAKE_PREFIX_PATH="$work/moved"
      cmake --build plugin
    fi
    ;;
  fetch)
    # With the checkout's own paths and flags, a compiler cache has nothing to compile again.
    consume_with_cmake -DFETCHCONTENT_SOURCE_DIR_SPGPU="$root" \
      -DSPGPU_WARNINGS_AS_ERRORS="$(cached SPGPU_WARNINGS_AS_ERRORS)" \
      -DCMAKE_CXX_FLAGS="$(cached CMAKE_CXX_FLAGS_RELEASE)" \
      -DCMAKE_CUDA_FLAGS="$(cached CMAKE_CUDA_FLAGS_RELEASE)"
    ;;
  wheel)
    python=$(cached Python_EXECUTABLE)
    # pip would choose g++, and ccache finds nothing for a compiler under another name.
    CXX=$(cached CMAKE_CXX_COMPILER) \
      "$python" -m pip wheel --no-build-isolation --no-deps --wheel-dir . "$root" \
      --config-settings cmake.define.SPGPU_WARNINGS_AS_ERRORS="$(cached SPGPU_WARNINGS_AS_ERRORS)"
    "$python" -m venv new
    new/bin/pip install spgpu-*.whl
    env -u PYTHONPATH new/bin/python consumer/solve.py "$root/matrices/stencil.mtx"
    ;;
  *) exit 2 ;;
esac
