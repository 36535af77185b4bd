name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { debian: 12, files: "*" }
          # A .deb takes its libraries from the system. The other files run on both.
          - { debian: 13, files: "*.deb" }
    runs-on: ubuntu-24.04
    container: debian:${{ matrix.debian }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Check that the tag names this version
        run: grep -F "project(backseat VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt
      - run: deploy/release
      - uses: actions/upload-artifact@v4
        with:
          name: debian-${{ matrix.debian }}
          path: build/release/${{ matrix.files }}
          if-no-files-found: error
