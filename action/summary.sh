#!/usr/bin/env bash
# The step of action.yml. It must run under the bash 3.2 of macOS.
set -euo pipefail

# Only the comment needs the token. The build, and the command of the input run, do not get it.
token=${INPUT_TOKEN-}
unset INPUT_TOKEN

# check_switch NAME VALUE ends the step unless an input is true or false.
check_switch() {
	if [ "$2" != true ] && [ "$2" != false ]; then
		echo "provenance: the input $1 must be true or false" >&2
		exit 2
	fi
}

warn() { echo "provenance: warning: $1" >&2; }

# In a container job the workspace is another user's, and actions/checkout trusts it only for its own step.
trust_workspace() {
	local count=${GIT_CONFIG_COUNT:-0}
	export "GIT_CONFIG_KEY_$count=safe.directory" "GIT_CONFIG_VALUE_$count=$(pwd -P)" GIT_CONFIG_COUNT=$((count + 1))
}

# Some runners, such as macOS, have Go only in their tool cache. Any Go since 1.21 can get the release in go.mod.
find_go() {
	local go found=
	for go in "${RUNNER_TOOL_CACHE-}"/go/*/*/bin/go; do
		[ ! -x "$go" ] || found=$go
	done
	command -v go || echo "$found"
}

# A second step of the same job finds what the first has built.
build_provenance() {
	local go prefix=$RUNNER_TEMP/provenance
	if [ ! -x "$prefix/bin/provenance" ]; then
		go=$(find_go)
		if [ -z "$go" ]; then
			echo "provenance: this runner has neither provenance on its PATH, nor Go to build it with" >&2
			echo "hint: before this step, install a release of provenance, or use actions/setup-go" >&2
			exit 1
		fi

		echo "provenance: it is not on the PATH, so it is built with $go" >&2
		# The job's own Go settings are for the job's own code.
		env -u GOOS -u GOARCH GOFLAGS=-buildvcs=false GOWORK=off GOTOOLCHAIN=auto \
			PATH="${go%/*}:$PATH" PREFIX="$prefix" sh "$GITHUB_ACTION_PATH/install.sh" >/dev/null
	fi
	PATH=$prefix/bin:$PATH
}

# Sets command to triage with its logs, or else to show.
choose_command() {
	local log
	command=(show)
	while read -r log; do
		if [ -f "$log" ]; then
			command[0]=triage
			command+=("--log=$log")
		elif [ -n "$log" ]; then
			# A job can fail before the step that writes the log.
			warn "going on without the log $(printf %q "$log"), which is not a file"
		fi
	done <<<"${INPUT_LOG//$'\r'/}"
	[ "$INPUT_PRIVATE_TEXT" = true ] || command+=(--public)
}

# Under these events the checkout is the default branch, and the job has the repository's secrets.
is_for_other_commits() {
	case ${GITHUB_EVENT_NAME-} in
	pull_request_target | workflow_run | check_run | check_suite | issue_comment) ;;
	*) return 1 ;;
	esac
}

# report FORMAT prints what command says of the range.
report() {
	local status=0 range=$INPUT_RANGE
	if [ -z "$range" ] && is_for_other_commits; then
		range=$(provenance ci range) || return
	elif [ -z "$range" ] && [ "${command[0]}" = show ]; then
		# Left to itself, show takes HEAD alone.
		range=$(provenance ci range) || warn "the job's range is not known, so the summary has only HEAD"
	fi

	provenance "${command[@]}" --format "$1" -- ${range:+"$range"} || status=$?
	# 3 and 4 say that nothing is traced, or that there is no transcript, and come with a report that says so too.
	[ "$status" = 3 ] || [ "$status" = 4 ] || return "$status"
}

# The tests run in the checkout, where the job has installed their dependencies.
# They are not told of the summary, since test reporters would add to it.
prove() {
	env -u GITHUB_STEP_SUMMARY provenance bisect "${command[@]:1}" --in-place --format markdown \
		${INPUT_HTML:+"--html=$INPUT_HTML"} ${INPUT_RANGE:+"$INPUT_RANGE"} -- bash -eo pipefail -c "$INPUT_RUN"
}

# Prints the proof if it can be had, and otherwise the report.
summarize() {
	[ -z "$INPUT_HTML" ] || mkdir -p -- "$(dirname -- "$INPUT_HTML")" || return
	if [ -n "${INPUT_RUN-}" ] && [ -z "$INPUT_RANGE" ] && is_for_other_commits; then
		warn "going on without the input run: under $GITHUB_EVENT_NAME it would give a pull request's code the job's secrets"
	elif [ -n "${INPUT_RUN-}" ]; then
		prove && return
		warn "going on without the input run, so the summary has no proof"
	fi

	report markdown || return
	[ -z "$INPUT_HTML" ] || report html >"$INPUT_HTML"
}

# The log gets all of the answer. The summary gets its start, indented, so that it is code and not markup.
verify() {
	local answer status=0
	answer=$(provenance verify -- ${INPUT_RANGE:+"$INPUT_RANGE"} 2>&1) || status=$?
	echo "$answer" >&2
	[ "$status" != 0 ] || return 0

	printf '## Not every commit can be traced\n\n'
	sed -n '1,60s/^/    /p' <<<"$answer"
	echo
	return "$status"
}

check_switch private-text "$INPUT_PRIVATE_TEXT"
check_switch verify "${INPUT_VERIFY:=false}"
check_switch comment "${INPUT_COMMENT:=false}"
trust_workspace
command -v provenance >/dev/null || build_provenance
choose_command

summary=$(mktemp)
trap 'rm -f "$summary"' EXIT
status=0
[ "$INPUT_VERIFY" = false ] || verify >>"$summary" || status=$?
summarize >>"$summary" || status=$?
cat "$summary" >>"$GITHUB_STEP_SUMMARY"

if [ "$INPUT_COMMENT" = true ] && [ -s "$summary" ]; then
	GITHUB_TOKEN=$token provenance ci comment "$summary" || warn "the pull request's comment is not up to date"
fi
exit "$status"
