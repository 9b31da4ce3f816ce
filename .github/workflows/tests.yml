name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: tests-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    # Debian, because Ubuntu has its browsers only as snaps.
    container:
      image: rust:1.95-trixie
      # Browsers need more shared memory than a container has by default.
      options: --shm-size 2g
    steps:
      - uses: actions/checkout@v7
      - run: rustup component add clippy rustfmt
      - run: .ci/run --full-page

  without-window:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo test --locked --no-default-features
      - run: .ci/checksums target/debug/shoal > ${{ matrix.os }}.txt
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: ${{ matrix.os }}.txt

  same-results:
    needs: without-window
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: diff --from-file ubuntu-latest.txt macos-latest.txt windows-latest.txt
