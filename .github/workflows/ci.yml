name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    # The checks of style are those of Debian 12's clang-format and clang-tidy.
    container: debian:12
    timeout-minutes: 90
    steps:
      - &install-git
        name: Install git, so that the checkout is a repository
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends bzip2 ca-certificates gh git
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
      - &install-micromamba
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run

  macos:
    runs-on: macos-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: brew install bash cli11 doctest md4c ninja nlohmann-json tomlplusplus xxhash
      - run: cmake --preset release -DARGVET_WERROR=OFF
      - run: cmake --build --preset release
      # The C++ tests, and those of the parts that differ on a Mac: files, processes, saves and the hook.
      - run: ctest --preset release --parallel 3 --tests-regex '^[a-z]+$|^workspace/|^front/(hook|saves)/'

  scan:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: ./
        with:
          paths: |
            scripts
            .github

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [linux, macos]
    runs-on: ubuntu-latest
    container:
      image: debian:12
      # scripts/test-arm64 makes a namespace.
      options: --privileged
    timeout-minutes: 90
    permissions:
      contents: write
    steps:
      - *install-git
      - uses: actions/checkout@v4
      - *install-micromamba
      - run: scripts/release --url "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME"
      - run: scripts/test-arm64
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes dist/*.* dist/SHA256SUMS dist/npm/*
