name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    # The checks of style are those of Debian 12's clang-format and clang-tidy.
    container: debian:12
    timeout-minutes: 90
    steps:
      - name: Install git, so that the checkout is a repository
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends ca-certificates git
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
      - run: .ci/run
