# goreleaser release --snapshot --clean     builds every archive into dist/
version: 2
project_name: provenance

before:
  hooks:
    - go run -tags manuals ./cmd/provenance manuals .manuals

builds:
  - main: ./cmd/provenance
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.linkedVersion=v{{ .Version }}{{ if .IsGitDirty }}-dirty{{ end }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - docs
      - src: .manuals/man/*
        dst: man
      - src: .manuals/completions/*
        dst: completions

checksum:
  name_template: checksums.txt

# The project has no public home to publish to.
release:
  disable: true
