#!/usr/bin/env bash
# Builds the auditprof that this action came with, unless the job has one already.
set -euo pipefail

command -v auditprof >/dev/null && exit 0
source=$(dirname "$0")/..
"$source/cmake/install-packages.sh" build
cmake -S "$source" -B "$RUNNER_TEMP/auditprof-build"
cmake --build "$RUNNER_TEMP/auditprof-build" -j "$(nproc)"
cmake --install "$RUNNER_TEMP/auditprof-build" --prefix "$RUNNER_TEMP/auditprof"
echo "$RUNNER_TEMP/auditprof/bin" >>"$GITHUB_PATH"
