#!/usr/bin/env bash
# Runs the small tests that reach every kernel under compute-sanitizer. It needs a GPU.
# usage: scripts/sanitize.sh SPGPU_TESTS [TOOL...]
set -euo pipefail
tests=$1
shift
[[ $# -gt 0 ]] || set -- memcheck racecheck initcheck synccheck

# The storages left out run the same kernels as others.
wanted='*.EveryKernel/gpu*:*.EveryKindOfHack/gpu_mixed*:*.CsrCuts*/gpu_D:*.Ellcsput*/gpu*'
wanted+=':*Updates.*/gpu*:DeviceScalars.*/gpu*:*.EveryKernelFor*'
wanted+=':*.EveryKernelOf*/gpu*:*.EveryKernelWith*/gpu*'
wanted+=':Creation.*/gpu:Export.*/gpu*'
repeats='*_auto:*_ell:*_hell7:*_hdia48'
for tool in "$@"; do
  SPGPU_REQUIRE_GPU=1 compute-sanitizer --tool "$tool" --error-exitcode 1 \
    "$tests" --gtest_brief=1 --gtest_filter="$wanted-$repeats"
done
