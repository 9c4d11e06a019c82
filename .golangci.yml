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
      # Imports run one way. Each rule names a floor, and allows it the floors below.
      # A test may import upward.
      rules:
        server-picker:
          list-mode: lax
          files: ["**/internal/server/**", "**/internal/picker/**", "!$test"]
          deny: &ours
            - pkg: provenance/
              desc: a package imports only the floors below its own (docs/architecture.md)
          allow:
            - provenance/internal/server/
            - provenance/internal/report
            - provenance/internal/view
            - provenance/internal/privacy
            - provenance/internal/search
            - provenance/internal/bisect
            - provenance/internal/triage
            - provenance/internal/stats
            - provenance/internal/share
            - provenance/internal/setup
            - provenance/internal/verify
            - provenance/internal/archive
            - provenance/resolver
            - provenance/hook
            - provenance/sessionstore
            - provenance/internal/attribution
            - provenance/internal/redact
            - provenance/internal/activity
            - provenance/internal/shell
            - provenance/internal/cilog
            - provenance/internal/git
            - provenance/trailer
            - provenance/internal/patch
            - provenance/internal/prompt
            - provenance/internal/lazy
            - provenance/transcript
            - provenance/internal/hint
            - provenance/internal/files
        report:
          list-mode: lax
          files: ["**/internal/report/**", "**/internal/view/**", "**/internal/privacy/**", "!$test"]
          deny: *ours
          allow:
            - provenance/internal/report/
            - provenance/internal/view
            - provenance/internal/privacy
            - provenance/internal/search
            - provenance/internal/bisect
            - provenance/internal/triage
            - provenance/internal/stats
            - provenance/internal/share
            - provenance/internal/setup
            - provenance/internal/verify
            - provenance/internal/archive
            - provenance/resolver
            - provenance/hook
            - provenance/sessionstore
            - provenance/internal/attribution
            - provenance/internal/redact
            - provenance/internal/activity
            - provenance/internal/shell
            - provenance/internal/cilog
            - provenance/internal/git
            - provenance/trailer
            - provenance/internal/patch
            - provenance/internal/prompt
            - provenance/internal/lazy
            - provenance/transcript
            - provenance/internal/hint
            - provenance/internal/files
        bisect:
          list-mode: lax
          files: ["**/internal/bisect/**", "!$test"]
          deny: *ours
          allow:
            - provenance/internal/triage
            - provenance/resolver
            - provenance/internal/cilog
            - provenance/internal/git
            - provenance/internal/hint
            - provenance/internal/lazy
        triage-share-setup-agent-demo:
          list-mode: lax
          files: ["**/internal/triage/**", "**/internal/search/**", "**/internal/stats/**", "**/internal/agenttrace/**", "**/internal/share/**", "**/internal/setup/**", "**/internal/verify/**", "**/internal/forge/**", "**/internal/archive/**", "**/agent/**", "**/internal/demo/**", "!$test"]
          deny: *ours
          allow:
            - provenance/agent/internal/
            - provenance/internal/triage/
            - provenance/internal/share/
            - provenance/resolver
            - provenance/hook
            - provenance/sessionstore
            - provenance/internal/attribution
            - provenance/internal/redact
            - provenance/internal/activity
            - provenance/internal/shell
            - provenance/internal/cilog
            - provenance/internal/git
            - provenance/trailer
            - provenance/internal/patch
            - provenance/internal/prompt
            - provenance/internal/lazy
            - provenance/transcript
            - provenance/internal/hint
            - provenance/internal/files
            - provenance/internal/cachedb
            - provenance/internal/prepared
        resolver-hook:
          list-mode: lax
          files: ["**/resolver/**", "**/hook/**", "!$test"]
          deny: *ours
          allow:
            - provenance/sessionstore
            - provenance/internal/attribution
            - provenance/internal/testchange
            - provenance/internal/redact
            - provenance/internal/activity
            - provenance/internal/shell
            - provenance/internal/cilog
            - provenance/internal/git
            - provenance/trailer
            - provenance/internal/patch
            - provenance/internal/prompt
            - provenance/internal/lazy
            - provenance/transcript
            - provenance/internal/hint
            - provenance/internal/files
        attribution-redact:
          list-mode: lax
          files: ["**/internal/attribution/**", "**/internal/testchange/**", "**/internal/redact/**", "!$test"]
          deny: *ours
          allow:
            - provenance/sessionstore
            - provenance/internal/activity
            - provenance/internal/shell
            - provenance/internal/git
            - provenance/internal/patch
            - provenance/internal/prompt
            - provenance/internal/lazy
            - provenance/transcript
            - provenance/internal/hint
        activity:
          list-mode: lax
          files: ["**/internal/activity/**", "!$test"]
          deny: *ours
          allow:
            - provenance/sessionstore
            - provenance/internal/shell
            - provenance/internal/cilog
            - provenance/internal/git
            - provenance/internal/patch
            - provenance/internal/prompt
            - provenance/internal/lazy
            - provenance/transcript
            - provenance/internal/files
        sessionstore-git-cilog-shell:
          list-mode: lax
          files: ["**/sessionstore/**", "**/internal/git/**", "**/internal/cilog/**", "**/internal/shell/**", "!$test"]
          deny: *ours
          allow:
            - provenance/trailer
            - provenance/internal/patch
            - provenance/internal/prompt
            - provenance/internal/lazy
            - provenance/transcript
            - provenance/internal/hint
            - provenance/internal/files
            - provenance/internal/cachedb
            - provenance/internal/prepared
        trailer-transcript-hint-files:
          list-mode: lax
          files: ["**/trailer/**", "**/transcript/**", "**/internal/cachedb/**", "**/internal/prepared/**", "**/internal/hint/**", "**/internal/files/**", "**/internal/lazy/**", "!$test"]
          deny: *ours
        processes:
          list-mode: lax
          files: ["!$test", "!**/internal/git/**", "!**/cmd/**", "!**/internal/bisect/**", "!**/internal/testenv/**", "!**/bench/**"]
          deny:
            - pkg: os/exec
              desc: only internal/git starts git, only bisect the user's command, and only cmd starts a pager or an agent

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
