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

report markdown >>"$GITHUB_STEP_SUMMARY"
if [ -n "$INPUT_HTML" ]; then
	mkdir -p -- "$(dirname -- "$INPUT_HTML")"
	report html >"$INPUT_HTML"
fi
