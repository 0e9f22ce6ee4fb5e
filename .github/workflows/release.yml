# Builds the binary for each system, and for a tag such as v0.1.0 publishes them.
name: release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest image, since a binary needs at least the C library that it was built with.
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal
      - run: cargo +stable install --locked --path . --target "$TARGET" --root installed
      - name: Try it as a newcomer would
        run: |
          crossfeed=$PWD/installed/bin/crossfeed
          cd "$(mktemp -d)"
          "$crossfeed" run
          "$crossfeed" new in-lua
          "$crossfeed" new in-rust --native
          "$crossfeed" test
      - name: Archive it
        run: |
          mkdir dist "crossfeed-$TARGET"
          cp -r installed/bin/* README.md LICENSE-* docs "crossfeed-$TARGET"
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "dist/crossfeed-$TARGET.zip" "crossfeed-$TARGET"
          else
            tar -czf "dist/crossfeed-$TARGET.tar.gz" "crossfeed-$TARGET"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum crossfeed-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes crossfeed-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
