# A pull request's job summary shows how the ranking would move, and why.
# Its rules may run its own Python, so it gets no secrets and cannot write.
name: Preview

on:
  pull_request:

permissions:
  contents: read

concurrency:
  group: preview-${{ github.ref }}
  cancel-in-progress: true

jobs:
  preview:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
          fetch-depth: 0 # the history of builds/ says which numbers are taken
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install rankpress
        run: |
          python -m pip install --no-compile uv==0.14.0
          python -m uv pip install --python "$(command -v python)" -r .github/requirements.txt
      - uses: actions/cache/restore@v5
        with:
          path: .rankpress/cache
          key: rankpress-${{ github.run_id }}
          restore-keys: rankpress-
      - name: Show what would change
        env:
          REPOSITORY_IS_PRIVATE: ${{ github.event.repository.private }}
        run: |
          options=(--markdown)
          if [[ "$REPOSITORY_IS_PRIVATE" != true ]]; then options+=(--public); fi
          # Problems stay in the log, since they may quote a private test.
          if ! rankpress check "${options[@]}" >> "$GITHUB_STEP_SUMMARY"; then
            echo "The content has problems. This job's log lists them." >> "$GITHUB_STEP_SUMMARY"
            exit 1
          fi
