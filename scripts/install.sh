# shellcheck shell=bash
# Finds or installs what ./dev needs. What apt does not have goes into .tools/ in the checkout.

tools=${root:?}/.tools

say() {
  echo "dev: $*" >&2
}

die() {
  say "$@"
  exit 1
}

has() {
  command -v "$1" >/dev/null
}

install_packages() {
  if ! has apt-get; then
    say "this is not Debian or Ubuntu; assuming that it has its own builds of: $*"
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    if [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
      missing+=("$package")
    fi
  done
  [[ ${#missing[@]} -gt 0 ]] || return 0
  if [[ $EUID -ne 0 ]]; then
    has sudo || die "as root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  say "installing with apt: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

install_build_tools() {
  local packages=(g++ gfortran python3 zlib1g-dev libgtest-dev libgmock-dev libopenblas-dev)
  packages+=(libcli11-dev libfmt-dev nlohmann-json3-dev libsuitesparse-dev libeigen3-dev locales)
  packages+=(libopenmpi-dev openmpi-bin git make pkg-config ccache)
  has cmake || packages+=(cmake)
  has ninja || packages+=(ninja-build)
  install_packages "${packages[@]}"

  local version
  read -r _ _ version < <(cmake --version)
  if ! printf '3.25\n%s\n' "$version" | sort --version-sort --check=quiet; then
    say "CMake $version is older than 3.25"
    install_python_tools 'cmake>=3.25'
  fi
}

install_python_tools() {
  install_packages python3 python3-venv
  [[ -x $tools/python/bin/pip ]] || python3 -m venv "$tools/python"
  say "installing with pip into .tools/python, unless already there: $*"
  "$tools/python/bin/pip" install --quiet --disable-pip-version-check "$@"
  export PATH=$tools/python/bin:$PATH
}

# To build and test the Python package and the PETSc plugin.
install_package_tools() {
  install_packages python3-dev libpetsc-real-dev
  install_python_tools nanobind numpy pytest scikit-build-core scipy
}

# Those from pip are pinned, because other versions format and warn differently.
install_lint_tools() {
  install_packages git shellcheck clang-tidy libomp-dev
  install_python_tools clang-format==14.0.6 ruff==0.6.9 mypy==1.18.2
}

install_fuzz_tools() {
  install_packages clang libclang-rt-dev libomp-dev
}

# CUDA 13 needs a driver from 580 on, and a GPU from compute capability 7.5 on.
toolkit_version() {
  local driver capability version=13.0
  while IFS=', ' read -r driver capability; do
    [[ $driver =~ ^[0-9]+\. && $capability =~ ^[0-9]+\.[0-9]$ ]] || continue
    ((${driver%%.*} >= 580 && ${capability/./} >= 75)) || version=12.9
  done < <(nvidia-smi --query-gpu=driver_version,compute_cap --format=csv,noheader 2>/dev/null)
  echo "$version"
}

install_toolkit() {
  local conda
  for conda in micromamba mamba conda; do
    has "$conda" || continue
    say "there is no nvcc 12 or later; installing the CUDA Toolkit from conda-forge into .tools/cuda"
    # cuda-nvcc itself would bring a second C++ compiler.
    "$conda" create --yes --prefix "$tools/cuda" --override-channels --channel conda-forge \
      "cuda-version=$(toolkit_version)" \
      cuda-nvcc-impl cuda-cudart-static cuda-cccl cuda-nvtx-dev libcusparse-dev libcublas-dev
    return
  done
  die "there is no nvcc 12 or later. Install the CUDA Toolkit $(toolkit_version), with cuSPARSE and cuBLAS (the" \
    "package cuda-toolkit from https://developer.nvidia.com/cuda-downloads), and put its bin" \
    "folder on PATH. Or install micromamba, mamba or conda, and this script will fetch the" \
    "toolkit. Neither a GPU nor a driver is needed."
}

# Leaves the compiler in CUDACXX, where CMake looks for it.
find_toolkit() {
  local candidate
  for candidate in "${CUDACXX:-nvcc}" "${CUDA_HOME:-/usr/local/cuda}/bin/nvcc" "$tools/cuda/bin/nvcc"; do
    CUDACXX=$(command -v "$candidate") || continue
    [[ $("$CUDACXX" --version) =~ release\ ([0-9]+) ]] && ((BASH_REMATCH[1] >= 12)) && break
    CUDACXX=
  done
  if [[ -z $CUDACXX ]]; then
    install_toolkit
    CUDACXX=$tools/cuda/bin/nvcc
  fi
  export CUDACXX
}
