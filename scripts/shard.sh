#!/usr/bin/env bash
# Divides a GoogleTest program's tests among COUNT processes, and fails if any of them does.
# usage: scripts/shard.sh COUNT COMMAND...
set -euo pipefail
count=$1
shift

# Threads that spin while they wait would starve the other processes.
export GTEST_TOTAL_SHARDS=$count OMP_WAIT_POLICY=passive
seq 0 $((count - 1)) | xargs -P "$count" -I {} env GTEST_SHARD_INDEX={} "$@"
