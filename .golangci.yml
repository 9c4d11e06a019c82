version: "2"

run:
  build-tags: [e2e, manuals]

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
    - misspell
    - modernize
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
  exclusions:
    presets: [std-error-handling]
  settings:
    revive:
      rules:
        - name: exported
          arguments: [disableStutteringCheck]
        - name: package-comments
        - name: error-strings
        - name: indent-error-flow
        - name: receiver-naming
        - name: unused-parameter
        - name: var-naming
    depguard:
      # Imports run one way (docs/internals/architecture.md). Each rule keeps one layer from all that lie below it.
      # A test may import upward.
      rules:
        agent:
          files: ["!$test", "!**/{cmd,bench,agent}/**", "!**/internal/service/**"]
          deny: [{pkg: provenance/agent}]
        ui:
          files: ["!$test", "!**/{cmd,bench}/**", "!**/internal/ui/**"]
          deny: [{pkg: provenance/internal/ui}]
        service:
          files: ["!$test", "!**/{cmd,bench}/**", "!**/internal/{ui,service}/**"]
          deny: [{pkg: provenance/internal/service}]
        share:
          files: ["!$test", "!**/{cmd,bench}/**", "!**/internal/{ui,service,share}/**"]
          deny: [{pkg: provenance/internal/share}]
        diagnose-history:
          files: ["!$test", "!**/{cmd,bench}/**", "!**/internal/{ui,service,share,diagnose,history}/**"]
          deny: [{pkg: provenance/internal/diagnose}, {pkg: provenance/internal/history}]
        privacy:
          files: ["!$test", "!**/{cmd,bench}/**", "!**/internal/{ui,service,share,diagnose,history,privacy}/**"]
          deny: [{pkg: provenance/internal/privacy}]
        resolver:
          files: ["!$test", "!**/{cmd,bench,resolver}/**", "!**/internal/{ui,service,share,diagnose,history,privacy}/**"]
          deny: [{pkg: provenance/resolver}]
        trace:
          files: ["!$test", "!**/{cmd,bench,resolver}/**", "!**/internal/{ui,service,share,diagnose,history,privacy,trace}/**"]
          deny: [{pkg: provenance/internal/trace}]
        session-setup:
          files: ["!$test", "!**/{cmd,bench,resolver}/**", "!**/internal/{ui,service,share,diagnose,history,privacy,trace,session,setup}/**"]
          deny: [{pkg: provenance/internal/session}, {pkg: provenance/internal/setup}]
        git-parse:
          files: ["!$test", "**/internal/base/**", "**/trailer/**", "**/transcript/**"]
          deny: [{pkg: provenance/internal/git}, {pkg: provenance/internal/parse}, {pkg: provenance/sessionstore}, {pkg: provenance/hook}]
        json:
          files: ["!$test"]
          deny:
            - pkg: encoding/json
              desc: use github.com/go-json-experiment/json, whose package v1 has the same functions
        processes:
          list-mode: lax
          files: ["!$test", "!**/internal/git/**", "!**/cmd/**", "!**/internal/diagnose/**", "!**/internal/testenv/**", "!**/bench/**"]
          deny:
            - pkg: os/exec
              desc: only internal/git starts git, only diagnose the user's commands, and only cmd starts a pager or an agent

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
