name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  package:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: Check that the tag is the package's version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(node --print 'require("./package.json").version')"
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
      - run: npm pack
      - uses: actions/upload-artifact@v5
        with:
          name: package
          path: lineament-*.tgz
          if-no-files-found: error

  installer:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    env:
      # node-av's own ffmpeg program is never used, and must not get into an installer.
      SKIP_FFMPEG: 'true'
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm ci
      - run: npm run dist
      - name: Install the .deb, and open its window with the sandbox on
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes ./dist/*.deb xvfb
          lineament --version
          timeout 30 xvfb-run --auto-servernum lineament-studio --library "$RUNNER_TEMP/library" >window.log || true
          grep 'Lineament is open' window.log
      - uses: actions/upload-artifact@v5
        with:
          name: installer-${{ matrix.os }}
          path: |
            dist/*.deb
            dist/*.AppImage
            dist/*.tar.gz
            dist/*.dmg
            dist/lineament-*.exe
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: [package, installer]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v6
        with:
          path: dist
          merge-multiple: true
      - name: Draft the release, with the changelog's first entry
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          awk '/^## / { entry++; next } entry == 1' CHANGELOG.md >notes.md
          (cd dist && sha256sum lineament-* >SHA256SUMS)
          gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --notes-file notes.md
