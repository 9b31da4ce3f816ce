name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

jobs:
  archive:
    strategy:
      fail-fast: false
      matrix:
        include:
          # An older system, because a binary needs the glibc that it was built on or a later one.
          - { os: ubuntu-latest, container: "rust:1.95-bookworm" }
          - { os: macos-latest, container: "" }
          - { os: windows-latest, container: "" }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: packaging/archive
        env:
          # Where the links that this build copies lead.
          SHOAL_PAGE: https://${{ github.repository_owner }}.github.io/${{ github.event.repository.name }}/
      - run: .ci/checksums target/dist/shoal > target/archive/checksums-${{ runner.os }}.txt
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: |
            target/archive/*.tar.gz
            target/archive/*.zip
            target/archive/checksums-*.txt

  publish:
    needs: archive
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Check that every platform gives the same results
        run: diff --from-file checksums-Linux.txt checksums-macOS.txt checksums-Windows.txt
      - if: github.ref_type == 'tag'
        run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes shoal-*
        env:
          GH_TOKEN: ${{ github.token }}
