name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  DENO_VERSION: v2.9.6

jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - name: Check that the tag is the version
        run: test "v$(deno run -A cli.ts --version)" = "$GITHUB_REF_NAME"
      - run: cd "$(deno task -q stage --output "$RUNNER_TEMP")" && deno publish --dry-run
      - run: deno task compile --target all --archive
      - name: Pack for npm
        run: |
          deno task pack
          cd dist && sha256sum -- *.tgz >> SHA256SUMS
      - name: Add the licence of Deno, which is the base of each binary
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh api -H "Accept: application/vnd.github.raw+json" \
            "repos/denoland/deno/contents/LICENSE.md?ref=$DENO_VERSION" > dist/DENO_LICENSE
          cp dist/ouroboros-x86_64-unknown-linux-gnu/THIRD_PARTY_LICENSES dist/
      - uses: actions/upload-artifact@v7
        with:
          name: release
          path: |
            dist/*.tar.gz
            dist/*.tgz
            dist/SHA256SUMS
            dist/DENO_LICENSE
            dist/THIRD_PARTY_LICENSES

  try:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v7
        with:
          sparse-checkout: examples
      - uses: actions/download-artifact@v8
        with:
          name: release
      - name: Trace the example
        shell: bash
        env:
          NAME: ouroboros-${{ matrix.target }}
        run: |
          tar -xzf "$NAME.tar.gz"
          "./$NAME/ouroboros" doctor
          "./$NAME/ouroboros" run --dir examples/discount --trace example.info -- node checkout.js
          "./$NAME/ouroboros" trace example.info --outcome raised | grep TypeError
      - name: Start the server by its name
        if: runner.os != 'Windows'
        env:
          NAME: ouroboros-${{ matrix.target }}
        run: |
          echo '{"jsonrpc":"2.0","id":1,"method":"tools/list"}' | "./$NAME/ouroboros-mcp" |
            grep -c trace_run

  draft:
    needs: try
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: release
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum --check SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*
