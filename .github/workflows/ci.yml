name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # The checks, and each package with its tests, on the Debian that ./dev is written for.
  debian:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: checks, command: .ci/run }
          - { name: builds, command: ./dev release-check fetched threads toolchains }
          - { name: firefox, command: ./dev release-check firefox }
          - { name: linux, command: ./dev test --on linux }
          - { name: arm64, command: ./dev test --on arm64 }
          - { name: windows, command: ./dev test --on windows }
    name: ${{ matrix.name }}
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates curl git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: ${{ matrix.command }}
      - uses: actions/upload-artifact@v4
        with:
          name: package-${{ matrix.name }}
          path: build/package/celmill[-_]*
          if-no-files-found: ignore

  # Every library is downloaded, so that all three systems have the same versions.
  native:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: ubuntu, os: ubuntu-22.04, archive: TGZ }
          - { name: macos, os: macos-15, archive: TGZ }
          - { name: windows, os: windows-2022, archive: ZIP, options: -DCELMILL_STATIC=ON -DCMAKE_C_COMPILER=gcc -DCMAKE_CXX_COMPILER=g++ }
    name: native ${{ matrix.name }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: python -m pip install ninja numpy pillow pypng jsonschema pytest
      - run: cmake -B build -G Ninja -DCELMILL_DOWNLOAD=ON ${{ matrix.options }}
      - run: cmake --build build
      - name: Test
        env:
          PYTHONUTF8: "1"
        run: python -m pytest -q tests/cli/test_{aseprite_rendering,check,picture_formats,sheets,timeline,wildcards}.py
      - name: Convert the samples
        run: build/bin/celmill build --project samples/celmill.json -o out --to atlas,meta,pixels,header,gif
      - uses: actions/upload-artifact@v4
        with:
          name: samples-${{ matrix.name }}
          path: out
      - run: cpack --config build/CPackConfig.cmake -G ${{ matrix.archive }}
      - uses: actions/upload-artifact@v4
        with:
          name: native-${{ matrix.name }}
          path: build/package/celmill-*

  same-bytes:
    needs: native
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: samples-*
      - run: diff -r samples-ubuntu samples-macos && diff -r samples-ubuntu samples-windows

  action:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: ./
        with:
          project: samples/celmill.json
