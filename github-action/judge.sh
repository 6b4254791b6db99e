#!/usr/bin/env bash
# Runs the gate on the action's inputs, writes the job summary, and exits as the gate does.
set -euo pipefail

if [[ -z ${INPUT_BASELINE_COMMAND:-}${INPUT_BASELINE:-}${INPUT_BUDGET:-} ]]; then
    echo "::error::auditprof needs baseline-command, baseline or budget"
    exit 2
fi
options=() words=()
eval "options=(${INPUT_OPTIONS:-}); words=($INPUT_COMMAND)"
[[ -z ${INPUT_BASELINE_COMMAND:-} ]] || options+=(--baseline-command "$INPUT_BASELINE_COMMAND")
[[ -z ${INPUT_BASELINE:-} ]] || options+=(--baseline "$INPUT_BASELINE")
[[ -z ${INPUT_BUDGET:-} ]] || options+=(--budget "$INPUT_BUDGET")

kept=$(mktemp -d "$RUNNER_TEMP/auditprof-XXXXXX")
echo "kept=$kept" >>"$GITHUB_OUTPUT"
# Hundreds of runs would bury the verdict under their output.
status=0
auditprof "${options[@]}" --summary "$kept/verdict.md" --html --report "$kept/report.html" \
    -o "$kept/profile.audprof" -- "${words[@]}" >/dev/null || status=$?
if [[ -s $kept/verdict.md ]]; then
    tee -a "$GITHUB_STEP_SUMMARY" <"$kept/verdict.md"
else
    echo "### NO VERDICT: see the log of this step" >>"$GITHUB_STEP_SUMMARY"
fi
exit "$status"
