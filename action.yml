name: provenance
description: Write to the job summary which commit, agent session and edit are behind a failure, or a review of the commits. It needs provenance or Go on the runner.
inputs:
  log:
    description: Files with the failing steps' output or JUnit XML, one a line. Without any, the summary is a review of the commits.
    default: ""
  range:
    description: The commits to look at, as A..B. The default is the pull request's or the push's own.
    default: ""
  run:
    description: The failing step's command, for bash. It is run on commits of the range, in the checkout, and the summary then has the proof.
    default: ""
  html:
    description: A file to write the HTML report to, for a later step to upload.
    default: ""
  private-text:
    description: If true, also quote transcripts that are encrypted, on a remote of their own, or only on the runner. Whoever can see the job can then read them.
    default: "false"
  verify:
    description: If true, the step fails if an agent's commit cannot be traced, and the summary says what its author should run.
    default: "false"
  comment:
    description: If true, keep the summary in one comment on the pull request. If the token may not, that is only a warning.
    default: "false"
  token:
    description: The token for the comment.
    default: ${{ github.token }}
runs:
  using: composite
  steps:
    # Inputs go through the environment, so that none becomes part of the script.
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/summary.sh"
      env:
        INPUT_LOG: ${{ inputs.log }}
        INPUT_RANGE: ${{ inputs.range }}
        INPUT_RUN: ${{ inputs.run }}
        INPUT_HTML: ${{ inputs.html }}
        INPUT_PRIVATE_TEXT: ${{ inputs.private-text }}
        INPUT_VERIFY: ${{ inputs.verify }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_TOKEN: ${{ inputs.token }}
