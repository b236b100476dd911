name: Release

on:
  release:
    types: [published]

permissions:
  contents: write

jobs:
  attach:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest on offer, so that the program runs with an older C library too.
          - { os: ubuntu-22.04, name: linux-x86_64, features: gamepad }
          - { os: macos-latest, name: macos-arm64, features: app }
          - { os: windows-latest, name: windows-x86_64, features: app }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    defaults:
      run:
        shell: bash
    env:
      # The page that the program's links lead to, if the repository names one.
      WANDERLAB_PAGE: ${{ vars.WANDERLAB_PAGE }}
      NAME: wanderlab-${{ matrix.name }}
      TAG: ${{ github.event.release.tag_name }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal
      - run: rustup default 1.95
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y libudev-dev
      - run: cargo install --locked --path . --features ${{ matrix.features }} --root built
      - run: mkdir "$NAME" && cp -r built/bin/* README.md LICENSE-* docs "$NAME"
      - run: |
          "$NAME/wanderlab" run playground
      - if: runner.os == 'Windows'
        run: 7z a "$NAME.zip" "$NAME"
      - if: runner.os != 'Windows'
        run: tar czf "$NAME.tar.gz" "$NAME"
      - run: gh release upload "$TAG" "$NAME".* --clobber
        env:
          GH_TOKEN: ${{ github.token }}
