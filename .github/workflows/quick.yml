name: Quick

on:
  push:
    branches: ['**']
  pull_request:

permissions:
  contents: read

concurrency:
  group: quick-${{ github.ref }}
  cancel-in-progress: true

jobs:
  quick:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      options: --init
    timeout-minutes: 20
    steps:
      - run: apt-get update -qq && apt-get install -qq -y --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: make -s -j"$(nproc)" setup units
      - run: build/bin/runner -m "not slow"
      - name: The slow tests that guard against a false pass
        run: build/bin/runner -m slow -k "test_faults or test_rewinding or test_independence"
