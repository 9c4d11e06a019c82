# shellcheck shell=bash
# What every bench/*.sh can call.
unset BASH_ENV
# A measurement that fails inside $(...) must give no value, and not that of an earlier one.
shopt -s inherit_errexit

# figure LABEL VALUE UNIT '<='|'>=' LIMIT [BASELINE] prints one row. It fails if VALUE is no number.
figure() {
	if ! [[ $2 =~ ^-?[0-9]*\.?[0-9]+(e[-+]?[0-9]+)?$ ]]; then
		echo "bench: nothing was measured for '$1'" >&2
		return 1
	fi
	awk -v label="$1" -v value="$2" -v unit="$3" -v sense="$4" -v limit="$5" -v baseline="${6:-}" 'BEGIN {
		met = sense == "<=" ? value <= limit : value >= limit
		printf "| %s | %.4g %s | %s | %s %s %s | %s |\n", label, value, unit, baseline, sense, limit, unit, met ? "met" : "MISSED"
	}'
}

# median_ms [HYPERFINE OPTIONS...] COMMAND prints the median time. The command gets no shell.
median_ms() {
	hyperfine --shell=none --style=none --export-json "$WORK/times.json" "$@" >/dev/null 2>"$WORK/hyperfine.log" ||
		{ cat "$WORK/hyperfine.log" >&2 && return 1; }
	jq '.results[0].median * 1000' "$WORK/times.json"
}

# minimum_ms is median_ms for the shortest time. For a command of a few milliseconds, other work disturbs that least.
minimum_ms() {
	median_ms "$@" >/dev/null && jq '.results[0].min * 1000' "$WORK/times.json"
}

# ratio LABEL MS BASELINE_NAME BASELINE_MS LIMIT prints a time as a multiple of another.
ratio() {
	figure "$1" "$(jq -n "$2 / $4")" x '<=' "$5" "$(printf '%.1f ms against %.1f ms for %s' "$2" "$4" "$3")"
}

# peak_mb COMMAND... prints the peak resident memory.
peak_mb() {
	env time -f %M -o "$WORK/peak" "$@" >/dev/null
	jq -n "$(tail -n 1 "$WORK/peak") / 1024"
}

# commit_at SECOND SUBJECT [ID] makes an empty commit at that time, stamped if there is an id.
commit_at() {
	GIT_AUTHOR_DATE="@$1 +0000" GIT_COMMITTER_DATE="@$1 +0000" git commit -q --allow-empty -m "$2" ${3:+-m "Omp-Session: $3"}
}
