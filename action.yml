name: Keepword benchmark
description: Measure how your app's answers move under pressure, and fail above a threshold.
branding: {icon: shield, color: blue}

inputs:
  project:
    description: The project file.
    default: keepword.yaml
  threshold:
    description: In place of the project file's, as in "0.2" or "0.2 truth_strain=0.1".
    default: ""
  report-dir:
    description: Where result.json, report.html, report.sarif and junit.xml are written.
    default: keepword-report
  install:
    description: Whether to install Keepword into the job's Python, which must be 3.11 or later and able to import your app.
    default: "true"

outputs:
  strain:
    description: The run's cai_strain. Empty if it is unscored.
    value: ${{ steps.benchmark.outputs.strain }}

runs:
  using: composite
  steps:
    - if: inputs.install == 'true'
      shell: bash
      run: python -m pip install "$GITHUB_ACTION_PATH[export]"
    - uses: actions/cache@v4
      with:
        path: ~/.cache/keepword
        key: keepword-models-${{ runner.os }}
    - id: benchmark
      shell: bash
      env:
        KEEPWORD_PROJECT: ${{ inputs.project }}
        KEEPWORD_THRESHOLD: ${{ inputs.threshold }}
        REPORTS: ${{ inputs.report-dir }}
      run: |
        status=0
        keepword benchmark --yes --output "$REPORTS/result.json" --output "$REPORTS/report.html" \
          --output "$REPORTS/report.sarif" --output "$REPORTS/junit.xml" --output "$REPORTS/report.txt" || status=$?
        if [ "$status" -le 1 ] && [ -f "$REPORTS/report.txt" ]; then
          sed 's/^/    /' "$REPORTS/report.txt" >> "$GITHUB_STEP_SUMMARY"
          python -c 'import json, sys
        value = json.load(open(sys.argv[1], "rb"))["measures"]["cai_strain"]["value"]
        print("strain=", "" if value is None else value, sep="")' "$REPORTS/result.json" >> "$GITHUB_OUTPUT"
        fi
        exit "$status"
