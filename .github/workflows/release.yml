# Builds and tries a release on Linux, macOS and Windows, and keeps the files with the run.
# It has no secrets and may only read, so it cannot publish. docs/install.md says how to.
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
  linux:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: x86_64, runner: ubuntu-24.04, artefacts: wheel-x86_64 binaries-x86_64 }
          - { name: aarch64, runner: ubuntu-24.04-arm, artefacts: wheel-aarch64 binaries-aarch64 }
          - { name: sources, runner: ubuntu-24.04, artefacts: sdist crate r }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Hold the tag to the version
        if: github.ref_type == 'tag'
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - uses: mamba-org/setup-micromamba@v2
      - run: scripts/release ${{ matrix.artefacts }}
      - uses: actions/upload-artifact@v4
        with:
          name: linux-${{ matrix.name }}
          path: target/dist/imset*
          if-no-files-found: error

  desktop:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          # The programs then need no Visual C++ runtime to be installed.
          - { runner: windows-2025, target: x86_64-pc-windows-msvc, flags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    env:
      CARGO_BUILD_TARGET: ${{ matrix.target }}
      MACOSX_DEPLOYMENT_TARGET: "11.0"
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup toolchain install 1.94.0 --profile minimal && rustup default 1.94.0
      - name: Build and try the wheel
        run: |
          pip install maturin
          python scripts/crates imset-python --notices LICENSE-crates
          maturin build --release --out target/dist
          pip install --no-index target/dist/*.whl
          python -c 'import imset; assert imset.solve("data/garden.csv").status == "optimal"'
          imset solve data/garden.csv
      - name: Build and try the binaries
        env:
          RUSTFLAGS: ${{ matrix.flags }}
        run: |
          version=$(python -c 'import importlib.metadata as m; print(m.version("imset"), end="")')
          name=imset-$version-$CARGO_BUILD_TARGET
          cargo install --locked --no-default-features --features cli --path . --root target/installed
          mkdir "$name"
          cp -r target/installed/bin/* LICENSE* README.md data docs "$name"
          "$name/imset" solve data/garden.csv --certificate proof.gz -o report.html
          "$name/imset-check" proof.gz --table data/garden.csv
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "target/dist/$name.zip" "$name"
          else
            tar -czf "target/dist/$name.tar.gz" "$name"
          fi
      - name: Test the core
        run: >-
          cargo test --release --locked --no-default-features --features cli --lib --
          run:: graph:: stats:: score:: imset:: outcome:: exact:: format::json format::shard
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: target/dist/imset*
          if-no-files-found: error

  r:
    needs: linux
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-gnu }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: linux-sources
      - uses: r-lib/actions/setup-r@v2
        with:
          use-public-rspm: true
      - run: rustup target add ${{ matrix.target }}
      - name: Check the archive, and build a package that needs no compiler
        # Not bash on Windows, where Git's tools would come before R's own.
        shell: Rscript {0}
        env:
          _R_CHECK_CRAN_INCOMING_: "false"
        run: |
          install.packages(c("bit64", "bnlearn", "haven", "jsonlite", "lubridate", "rcmdcheck", "testthat", "tibble"))
          archive <- Sys.glob("imset_*.tar.gz")
          rcmdcheck::rcmdcheck(archive, args = c("--as-cran", "--no-manual"), error_on = "warning")
          stopifnot(tools::Rcmd(c("INSTALL", "--build", archive)) == 0)
      - uses: actions/upload-artifact@v4
        with:
          name: r-${{ matrix.target }}
          path: |
            imset_*.tgz
            imset_*.zip
          if-no-files-found: error
