name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  # What a course's own repository needs: fresh outputs, and a sound course.
  course:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: cargo install --locked --debug --path grader
      - run: grader bless --check
      - run: grader verify

  # The tests that need only Rust, and then a student's path with the runner's Python, gcc and JDK.
  tests:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: cargo test --locked --workspace --no-fail-fast
      - run: cargo test --locked --workspace --test laptop -- --ignored
        if: ${{ !cancelled() }}

  # All of .ci/run. Its checks on data that this repository may not hold say that they are skipped.
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    container:
      # The scripts install Debian's packages.
      image: rust:1-bookworm
      # Slurm is started in namespaces of its own.
      options: --privileged
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: rustup component add clippy rustfmt
      - run: bash .ci/run
