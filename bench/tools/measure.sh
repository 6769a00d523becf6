#!/usr/bin/env bash
# Writes the JSON behind docs/performance.md into FOLDER: all of it, or the named parts.
# usage: bench/tools/measure.sh SPGPU FOLDER [PART...]
set -euo pipefail
spgpu=$(realpath "$1")
folder=$(realpath "$2")
shift 2
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
definite=(poisson7:200 poisson27:128 poisson5:3000 anisotropic:160 jumps:160 solid:64 bracket-{poisson,solid}.mtx)

run() {
  "$spgpu" bench --json "$@"
}

multigrid() {
  run --solvers --preconditioner amg --method "$@"
}

# Goes to a folder with the two finite element systems, which are too large to keep.
enter_brackets() {
  if [[ ! -f $scratch/bracket-solid.mtx ]]; then
    python3 "${SPGPU_TEST_DATA:?}/bracket.py" poisson 1 "$scratch/bracket-poisson" >&2
    python3 "$SPGPU_TEST_DATA/bracket.py" solid 0 "$scratch/bracket-solid" >&2
  fi
  cd "$scratch"
}

measure() {
  case $1 in
    suite) run --suite --columns 1,8,32 --layout col,row ;;
    transposed) run --suite --columns 1 --op t ;;
    types) run --suite --type float,complex-float,complex-double ;;
    columns) run --suite --format auto --no-peer --columns 1-64 --layout col,row ;;
    single-storage) run --suite --format auto --no-peer --options storage=fp32 ;;
    real) (cd "${SPGPU_TEST_DATA:?}/matrices" && run --columns 1 ./*.mtx.gz) ;;
    others)
      run stencil5:700 stencil7:101 stencil27:57 elasticity:30 mesh:45 circuit:700000 rmat:20 \
        uniform:600000 stencil7:120+circuit:1000000 elasticity:30+mesh:40+rmat:18
      ;;
    growth)
      run stencil5:9487 stencil7:431 stencil27:276 elasticity:138 mesh:172 circuit:60000000 \
        rmat:25 uniform:40000000 --format auto --columns 1,8
      ;;
    classic)
      run stencil5:3000 stencil7:200 stencil27:128 elasticity:64 mesh:80 circuit:6000000 rmat:22 \
        spike:30000 --classic --columns 1,8,32
      ;;
    problems)
      (enter_brackets && run --solvers --method cg --preconditioner jacobi "${definite[@]}" poisson7:48)
      ;;
    problems-convection) run --solvers --method bicgstab --preconditioner jacobi convection:160 ;;
    multigrid) (enter_brackets && multigrid cg "${definite[@]}" poisson7:48) ;;
    multigrid-convection) multigrid bicgstab convection:160 ;;
    automatic)
      (enter_brackets && run --solvers --method auto --preconditioner auto "${definite[@]}" \
        convection:160 poisson7:48)
      ;;
    multigrid-growth) multigrid cg poisson7:{32,64,128,256,400} ;;
    sparse) (enter_brackets && run --sparse "${definite[@]}" convection:160 mesh:45 rmat:16) ;;
    factors)
      (enter_brackets && run --triangular poisson7:200 poisson27:128 poisson5:3000 convection:160 \
        solid:64 bracket-{poisson,solid}.mtx)
      ;;
    solvers)
      run --solvers --preconditioner none stencil7:{32,120,200}:spd stencil27:128:spd
      ;;
    mpi) mpiexec -n 1 "${spgpu}_mpi_cost" stencil7:32:spd stencil7:200:spd ;;
    vectors) run --vectors --elements 100,30000,1000000,8000000,32000000 ;;
    dense) run --dense ;;
    tall)
      run --dense --kind tall --type float,double,complex-float,complex-double \
        --rows 200000,4000000 --widths 2,3,4,7,8,16,17,32,33,47,49,63
      ;;
    *)
      echo "measure.sh: there is no part called $1" >&2
      return 2
      ;;
  esac
}

[[ $# -gt 0 ]] ||
  set -- suite transposed types columns single-storage real others growth classic problems \
    problems-convection multigrid multigrid-convection multigrid-growth automatic sparse factors \
    solvers mpi vectors dense tall
for part in "$@"; do
  measure "$part" >"$folder/$part.json"
  echo "$part: done after $SECONDS s"
done
