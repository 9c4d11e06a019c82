#!/usr/bin/env bash
# The step of action.yml. It must run under the bash 3.2 of macOS.
set -euo pipefail

case $INPUT_PRIVATE_TEXT in
true | false) ;;
*)
	echo "provenance: the input private-text must be true or false" >&2
	exit 2
	;;
esac

if ! command -v provenance >/dev/null; then
	prefix=$RUNNER_TEMP/provenance
	# The job's own Go settings are for the job's own code.
	env -u GOOS -u GOARCH GOFLAGS=-buildvcs=false GOWORK=off GOTOOLCHAIN=auto PREFIX="$prefix" sh "$GITHUB_ACTION_PATH/install.sh" >/dev/null
	PATH=$prefix/bin:$PATH
fi

command=(show)
while read -r log; do
	if [ -f "$log" ]; then
		command[0]=triage
		command+=("--log=$log")
	elif [ -n "$log" ]; then
		# A job can fail before the step that writes the log.
		printf 'provenance: warning: going on without the log %q, which is not a file\n' "$log" >&2
	fi
done <<<"${INPUT_LOG//$'\r'/}"
[ "$INPUT_PRIVATE_TEXT" = true ] || command+=(--public)

# 3 and 4 say that nothing is traced, or that there is no transcript, and come with a report that says so too.
report() {
	local status=0
	provenance "${command[@]}" --format "$1" -- ${INPUT_RANGE:+"$INPUT_RANGE"} || status=$?
	[ "$status" = 3 ] || [ "$status" = 4 ] || return "$status"
}

# The tests run in the checkout, where the job has installed their dependencies. Test reporters would add to the summary.
prove() {
	env -u GITHUB_STEP_SUMMARY provenance bisect "${command[@]:1}" --in-place --format markdown \
		${INPUT_HTML:+"--html=$INPUT_HTML"} ${INPUT_RANGE:+"$INPUT_RANGE"} -- bash -eo pipefail -c "$INPUT_RUN"
}

[ -z "$INPUT_HTML" ] || mkdir -p -- "$(dirname -- "$INPUT_HTML")"
if [ -n "${INPUT_RUN-}" ]; then
	prove >>"$GITHUB_STEP_SUMMARY" && exit
	echo "provenance: warning: going on without the input run, so the summary has no proof" >&2
fi

report markdown >>"$GITHUB_STEP_SUMMARY"
[ -z "$INPUT_HTML" ] || report html >"$INPUT_HTML"
