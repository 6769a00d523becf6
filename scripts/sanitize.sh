#!/usr/bin/env bash
# Runs the small tests that reach every kernel under compute-sanitizer. It needs a GPU.
# usage: scripts/sanitize.sh SPGPU_TESTS [TOOL...]
set -euo pipefail
tests=$1
shift
[[ $# -gt 0 ]] || set -- memcheck racecheck initcheck synccheck

# The storages left out run the same kernels as others.
wanted='*.EveryKernel/gpu*:*.EveryKindOfHack/gpu_mixed*:*.EveryKindOfHack/gpu_ranked:*.CsrCuts*/gpu_D:*.Ellcsput*/gpu*'
wanted+=':*Updates.*/gpu*:DeviceScalars.*/gpu*:*.EveryKernelFor*'
wanted+=':*.EveryKernelOf*/gpu*:*.EveryKernelWith*/gpu*'
wanted+=':Epilogues.*/gpu_mixed:Epilogues.*/gpu_ranked:Preconditioners.*/gpu*:OwnedCsr.*/gpu*:Primitives.*/gpu'
wanted+=':Multigrid.HasATransposeAndAnAdjoint/gpu_Z:MultigridSystems.SingularAndDisconnected*/gpu'
wanted+=':Orderings.MergeRows*/gpu:Orderings.TakeAPattern*/gpu'
wanted+=':Creation.*/gpu:Export.*/gpu*'
repeats='*_auto:*_ell:*_hell7:*_hdia48:*_clustered*'
# All tools but racecheck are bound by the host, so several processes share the GPU.
shards=$(($(nproc) < 8 ? $(nproc) : 8))
export SPGPU_REQUIRE_GPU=1
for tool in "$@"; do
  echo "sanitize.sh: $tool, after $SECONDS s"
  # racecheck watches only shared memory, and these kernels have none.
  spared=()
  [[ $tool != racecheck ]] ||
    spared=(--kernel-name-exclude kns=forEachKernel --kernel-name-exclude kns=updateKernel)
  "$(dirname "${BASH_SOURCE[0]}")/shard.sh" "$shards" \
    compute-sanitizer --tool "$tool" --error-exitcode 1 "${spared[@]}" \
    "$tests" --gtest_brief=1 --gtest_filter="$wanted-$repeats"
done
