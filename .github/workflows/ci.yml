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

  tests:
    runs-on: ubuntu-24.04
    container: rust:1-bookworm
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: rustup component add clippy rustfmt
      - run: cargo fmt --all --check
      - run: cargo clippy --locked --workspace --all-targets -- -D warnings
      - run: cargo test --locked --workspace
