# goreleaser release --snapshot --clean     builds every archive and package into dist/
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

nfpms:
  - formats: [deb, rpm]
    description: Go from a commit to the coding-agent session that made it
    maintainer: provenance <provenance@invalid>
    license: MIT
    section: vcs
    contents:
      - src: .manuals/man/*.1
        dst: /usr/share/man/man1/
      - src: .manuals/completions/provenance.bash
        dst: /usr/share/bash-completion/completions/provenance
      - src: .manuals/completions/provenance.fish
        dst: /usr/share/fish/vendor_completions.d/provenance.fish
      - src: .manuals/completions/_provenance
        dst: /usr/share/zsh/vendor-completions/_provenance
        packager: deb
      - src: .manuals/completions/_provenance
        dst: /usr/share/zsh/site-functions/_provenance
        packager: rpm
      - src: LICENSE
        dst: /usr/share/doc/provenance/copyright
      - src: README.md
        dst: /usr/share/doc/provenance/README.md
      - src: docs
        dst: /usr/share/doc/provenance/docs
        type: tree
    overrides:
      deb:
        dependencies: ["git (>= 1:2.39)"]
      rpm:
        dependencies: ["git-core >= 2.39"]

checksum:
  name_template: checksums.txt

# .github/workflows/release.yml publishes dist/, in whichever repository it runs.
release:
  disable: true
