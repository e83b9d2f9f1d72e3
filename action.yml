name: celmill check
description: Finds broken sprite animations, and marks their files in the pull request

inputs:
  art:
    description: Folders or files, one to a line. Without it, celmill.json names them
    default: ""
  project:
    description: The project file, if it is not ./celmill.json
    default: ""
  strict:
    description: Whether a warning fails the job
    default: "true"
  options:
    description: Other flags of 'celmill check', such as --baseline baseline.json
    default: ""

runs:
  using: composite
  steps:
    - id: version
      shell: bash
      run: echo "digest=$("$GITHUB_ACTION_PATH/packaging/hooks/check" --digest)" >>"$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/celmill
        key: celmill-${{ runner.os }}-${{ runner.arch }}-${{ steps.version.outputs.digest }}
    - id: install
      shell: bash
      env:
        CELMILL_CACHE: ${{ runner.temp }}/celmill
      run: '"$GITHUB_ACTION_PATH/packaging/hooks/check" --install >>"$GITHUB_OUTPUT"'
    # Before the check, since a job that fails saves nothing at its end.
    - if: steps.install.outputs.built == 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/celmill
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - shell: bash
      env:
        CELMILL_CACHE: ${{ runner.temp }}/celmill
        ART: ${{ inputs.art }}
        PROJECT: ${{ inputs.project }}
        STRICT: ${{ inputs.strict }}
        OPTIONS: ${{ inputs.options }}
      run: '"$GITHUB_ACTION_PATH/packaging/hooks/action"'
