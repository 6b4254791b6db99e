name: auditprof
description: Fail a change that makes a program slower or hungrier, and say where.
inputs:
  command:
    description: The command to judge, quoted as for a shell.
    required: true
  baseline-command:
    description: The same command in the build to compare with.
  baseline:
    description: A saved profile or a CSV report to compare with, in place of baseline-command.
  budget:
    description: A CSV file of fixed limits.
  options:
    description: Other options of auditprof, such as --max-time-increase 5.
  artifact:
    description: The name under which the page and the profile are kept.
    default: auditprof
runs:
  using: composite
  steps:
    - name: Install auditprof
      shell: bash
      run: '"$GITHUB_ACTION_PATH/install.sh"'
    - name: Judge the change
      id: judge
      shell: bash
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_BASELINE_COMMAND: ${{ inputs.baseline-command }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_BUDGET: ${{ inputs.budget }}
        INPUT_OPTIONS: ${{ inputs.options }}
      run: '"$GITHUB_ACTION_PATH/judge.sh"'
    - name: Keep the page
      if: ${{ !cancelled() && steps.judge.outputs.kept != '' }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.judge.outputs.kept }}
