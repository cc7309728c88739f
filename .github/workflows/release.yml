# A tag such as v0.2.0 builds the grader for each system, and drafts a release with the archives.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          # The oldest Ubuntu, since a binary needs a glibc as new as the one that it was built with.
          - { name: linux-x86_64, system: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { name: linux-arm64, system: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { name: macos-x86_64, system: macos-15-intel, target: x86_64-apple-darwin }
          - { name: macos-arm64, system: macos-15, target: aarch64-apple-darwin }
          - { name: windows-x86_64, system: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    env:
      # So that Windows needs no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -Ctarget-feature=+crt-static
      CARGO_PROFILE_RELEASE_STRIP: "true"
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: cargo install --locked --path grader --target ${{ matrix.target }} --root staged
      - name: The tag names the version
        run: test "$(staged/bin/grader --version)" = "grader ${GITHUB_REF_NAME#v}"
      - name: It writes a workspace
        run: staged/bin/grader init "$RUNNER_TEMP/workspace"
      - name: Pack it with its licences
        working-directory: staged/bin
        run: |
          cp ../../LICENSE-* .
          case $RUNNER_OS in
          Windows) 7z a ../grader-${{ matrix.name }}.zip . ;;
          *) tar -czf ../grader-${{ matrix.name }}.tar.gz -- * ;;
          esac
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.name }}
          path: staged/grader-*
          if-no-files-found: error

  draft:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          merge-multiple: true
      - run: sha256sum grader-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "See CHANGELOG.md." grader-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
