name: Window

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  electron:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    env:
      SKIP_FFMPEG: 'true'
      LINEAMENT_NEEDS_WINDOW: 'true'
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm ci
      - name: Fetch Electron's binary
        run: node node_modules/electron/install.js
      - name: Give Linux a display, and let the sandbox start without an installer's AppArmor profile
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes xvfb
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          Xvfb :99 -screen 0 1600x1000x24 &
          echo DISPLAY=:99 >>"$GITHUB_ENV"
      - run: npx vitest run test/main/desktop/desktop.test.ts --testNamePattern 'Electron shows the studio'
