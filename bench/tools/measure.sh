#!/usr/bin/env bash
# Writes the JSON behind docs/performance.md into FOLDER: all of it, or the named parts.
# usage: bench/tools/measure.sh SPGPU FOLDER [PART...]
set -euo pipefail
spgpu=$(realpath "$1")
folder=$(realpath "$2")
tools=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
shift 2
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
definite=(poisson7:200 poisson27:128 poisson5:3000 anisotropic:160 jumps:160 solid:64 bracket-{poisson,solid}.mtx)
structures=(wide:2000000 tall:6000000 long-rows:100000 web:4000000 documents:600000)
meshes=(bracket-{poisson,solid-fine}.mtx mesh:80 scattered-mesh:80 mesh:{64:block2,50:block3,32:block6})
cholesky=(beam shell rubber_4999 morley grad_div boundary_layer maxwell_definite steel rollers rubber_49
  poisson_p2 poisson_p4 penalty sipg volumes)
pivoted=(eddy_current maxwell_harmonic helmholtz_2d helmholtz_3d stokes kkt_late kkt_early
  navier_stokes_1000 supg power_flow upwind_dg navier_stokes_100 volumes_scaled)
everyday=("${cholesky[@]}" "${pivoted[@]}" scale_free)
grids=(stencil7:200:spd stencil27:128:spd stencil5:3000:spd poisson7:200 poisson27:128 poisson5:3000)

run() {
  "$spgpu" bench --json "$@"
}

multigrid() {
  run --solvers --preconditioner amg --method "$@"
}

direct() {
  run --solvers --preconditioner direct "$@"
}

bracket() {
  [[ -f $scratch/$3.mtx ]] || python3 "${SPGPU_TEST_DATA:?}/bracket.py" "$1" "$2" "$scratch/$3" >&2
}

# Goes to a folder with the two finite element systems, which are too large to keep.
enter_brackets() {
  bracket poisson 1 bracket-poisson
  bracket solid 0 bracket-solid
  cd "$scratch"
}

# The same for the everyday systems with these names.
enter_everyday() {
  for name in "$@"; do
    [[ -f $scratch/$name.mtx ]] || echo "$name"
  done | OPENBLAS_NUM_THREADS=1 xargs -r -P "$(nproc)" -n 1 \
    python3 "${SPGPU_TEST_DATA:?}/hard_systems.py" 500000 "$scratch" >&2
  cp "$SPGPU_TEST_DATA"/matrices/{bcsstk18,OPF_6000,bayer10,epb1}.mtx.gz "$scratch"
  cd "$scratch"
  for points in *_xyz.mtx; do
    [[ ! -f $points ]] || mv "$points" "${points/_xyz/_coordinates}"
  done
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
    structures) run "${structures[@]}" --format auto --columns 1,8 --layout col,row ;;
    structures-transposed) run "${structures[@]}" --format auto --columns 1 --op t ;;
    meshes)
      bracket solid 1 bracket-solid-fine
      (enter_brackets && run "${meshes[@]}" --format auto --columns 1,8,32 --layout col,row)
      ;;
    fewer-values) run "${grids[@]}" --format auto ;;
    all-values) run "${grids[@]}" --format auto --no-peer --options compression=none ;;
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
    multigrid-random) multigrid cg lognormal:{80,160} ;;
    multigrid-wind) multigrid bicgstab wind:{80,160} ;;
    multigrid-columns) multigrid cg,bicgstab,block-cg --columns 1,16 jumps:128 ;;
    multigrid-growth) multigrid cg poisson7:{32,64,128,256,400} ;;
    direct) (enter_everyday "${cholesky[@]}" && direct "${cholesky[@]/%/.mtx}" bcsstk18.mtx.gz) ;;
    pivoted)
      (enter_everyday "${pivoted[@]}" && direct "${pivoted[@]/%/.mtx}" {OPF_6000,bayer10,epb1}.mtx.gz)
      ;;
    everyday) (enter_everyday "${everyday[@]}" && python3 "$tools/everyday_cost.py" "${everyday[@]}") ;;
    sequences) (enter_brackets && python3 "$tools/sequence_cost.py" bracket-{poisson,solid}) ;;
    batches) python3 "$tools/batch_cost.py" ;;
    sparse) (enter_brackets && run --sparse "${definite[@]}" convection:160 mesh:45 rmat:16) ;;
    factors)
      (enter_brackets && run --triangular poisson7:200 poisson27:128 poisson5:3000 convection:160 \
        solid:64 bracket-{poisson,solid}.mtx)
      ;;
    solvers)
      run --solvers --preconditioner none stencil7:{32,120,200}:spd stencil27:128:spd
      ;;
    eigen) (enter_brackets && run --eigen 8 poisson7:100 bracket-{poisson,solid}.mtx) ;;
    eigen-16) run --eigen 16 poisson7:100 ;;
    python) python3 "$tools/python_cost.py" "$spgpu" ;;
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
  set -- suite transposed types columns single-storage real others structures \
    structures-transposed meshes fewer-values all-values growth classic problems problems-convection \
    multigrid multigrid-convection multigrid-random multigrid-wind multigrid-columns \
    multigrid-growth automatic direct pivoted everyday sequences batches sparse \
    factors solvers eigen eigen-16 python mpi vectors dense tall
for part in "$@"; do
  # A part that fails leaves its old results in place.
  measure "$part" >"$scratch/part.json"
  mv "$scratch/part.json" "$folder/$part.json"
  echo "$part: done after $SECONDS s"
done
