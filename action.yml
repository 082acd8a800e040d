name: argvet scan
description: Finds destructive commands in scripts, workflows, Dockerfiles, task files and Markdown. For Debian and Ubuntu runners.
branding:
  icon: shield
  color: green

inputs:
  paths:
    description: The files and folders to scan, one a line.
    default: "."
  arguments:
    description: Further arguments for `argvet scan`, one a line.
    default: ""

runs:
  using: composite
  steps:
    - name: Name the sources
      id: sources
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        sum=$(find CMakeLists.txt cmake src third_party tools -type f -print0 | sort -z | xargs -0 sha256sum | sha256sum)
        echo "sum=${sum%% *}" >>"$GITHUB_OUTPUT"
    - uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/argvet
        key: argvet-${{ runner.os }}-${{ runner.arch }}-${{ steps.sources.outputs.sum }}
    - name: Build argvet, unless it was cached
      shell: bash
      run: |
        if [[ ! -x $RUNNER_TEMP/argvet/argvet ]]; then
          "$GITHUB_ACTION_PATH/scripts/try"
          install -D "$GITHUB_ACTION_PATH/build/argvet" "$RUNNER_TEMP/argvet/argvet"
        fi
    - name: Scan
      shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        ARGUMENTS: ${{ inputs.arguments }}
      run: |
        mapfile -t paths < <(grep . <<<"$PATHS")
        mapfile -t arguments < <(grep . <<<"$ARGUMENTS")
        "$RUNNER_TEMP/argvet/argvet" scan "${arguments[@]}" -- "${paths[@]}"
