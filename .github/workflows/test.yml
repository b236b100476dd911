name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    env:
      CARGO_TARGET_DIR: ${{ github.workspace }}/target
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --component clippy --component rustfmt
      - run: rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      # Both include tests/it/files/format_1.rs, whose fixed hashes show any difference between platforms.
      - if: runner.os == 'Linux'
        uses: chickensoft-games/setup-godot@v2
        with: { version: 4.6.3, use-dotnet: false }
      - if: runner.os == 'Linux'
        run: bash .ci/run
      - if: runner.os != 'Linux'
        run: cargo test --locked
