# Pushing a tag such as v1.2.0 builds the archives and packages, and publishes them as a release.
name: release
on:
  push:
    tags: ["v[0-9]*"]
permissions:
  contents: read
jobs:
  release:
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the notes list the commits since the last tag
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
          cache: false
      - run: go test ./...
      - uses: goreleaser/goreleaser-action@v6
        with:
          version: v2.11.2
          args: release --clean
      - name: Publish
        run: >-
          gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file dist/CHANGELOG.md
          dist/*.tar.gz dist/*.zip dist/*.deb dist/*.rpm dist/checksums.txt
        env:
          GH_TOKEN: ${{ github.token }}
