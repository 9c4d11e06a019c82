# shellcheck shell=bash
# The index, the list and show, as the store grows.
store=$HOME/.omp/agent/sessions
index=$HOME/.cache/provenance
git init -q shop
cd shop || exit

# The session that show reads has 1 MB and three subagents.
read -r id second subject < <(genstore -dir "$store" -cwd "$PWD" -seed 9 -bytes 1000000 -children 3)
commit_at "$second" "$subject" "$id"
genstore -dir "$store" -cwd "$PWD" -seed 8 -sessions 96 >/dev/null
provenance sessions >/dev/null
show_small=$(median_ms --warmup 5 --runs 100 'provenance show')

# measure_index SIZE times the index of $store: the first time, and when nothing has changed.
measure_index() {
	local sessions=$1 heads heads_cpu first detail stats again

	sync # or the index's own fsync would wait for the generated files
	heads=$(median_ms --warmup 1 --runs 7 "sh -c 'find $store -name \"*.jsonl\" -print0 | xargs -0 head -c 4096'")
	heads_cpu=$(last_cpu_ms)
	first=$(median_ms --runs 7 --prepare "rm -rf $index" 'provenance sessions')
	printf -v detail '%.0f ms against %.0f ms for find and head; CPU %.0f against %.0f' \
		"$first" "$heads" "$(last_cpu_ms)" "$heads_cpu"
	figure "first index, $sessions sessions" "$(jq -n "$first / $heads")" x '<=' 4 "$detail"

	rm -rf "$index"
	figure "first index, $sessions sessions: memory" "$(peak_mb provenance sessions)" MB '<=' 150

	stats=$(median_ms --warmup 1 --runs 7 "find $store -type f -printf '%s %T@'")
	again=$(median_ms --warmup 1 --runs 7 'provenance sessions')
	ratio "later sessions, $sessions sessions" "$again" 'find with stat' "$stats" 3
}

last_cpu_ms() { jq '.results[0] | (.user + .system) * 1000' "$WORK/times.json"; }

measure() {
	local sessions=$1 roots deep children search_roots search_all
	measure_index "$sessions"
	read -r roots deep children search_roots search_all < <(listspeed)
	figure "List, $sessions sessions: first page of roots" "$roots" ms '<=' 1
	figure "List, $sessions sessions: last full page of roots" "$deep" ms '<=' 1
	figure "List, $sessions sessions: page of children" "$children" ms '<=' 1
	figure "List, $sessions sessions: search of roots" "$search_roots" ms '<=' 50
	figure "List, $sessions sessions: search of all" "$search_all" ms '<=' 50
}

genstore -dir "$store" -cwd "$PWD" -seed 10 -children 60 >/dev/null
genstore -dir "$store" -cwd "$PWD" -seed 1 -sessions 9839 >"$WORK/roots"
measure 10,000

claude=$WORK/claude
genstore -agent claude-code -dir "$claude/.claude/projects" -sessions 10000 >/dev/null
HOME=$claude store=$claude/.claude/projects index=$claude/.cache/provenance measure_index '10,000 Claude Code'

# Unstamped commits: half were made by sessions in the store, and half by a person while those ran.
git switch -q --orphan unstamped
commit_at 1600000000 start
git tag start
head -n 100 "$WORK/roots" | while read -r _ second subject; do
	commit_at $((second - 2)) "By hand before $subject"
	commit_at "$second" "$subject"
done
found=$(provenance show start..HEAD --json | jq '[.commits[].sessions[] | select(.link == "evidence")] | length')
evidence=$(median_ms --runs 5 'provenance show start..HEAD')
figure 'evidence for 200 unstamped commits, 10,000 sessions' "$evidence" ms '<=' 2000 \
	"$found linked, of $(head -n 100 "$WORK/roots" | wc -l) that sessions made"
git switch -q main

genstore -dir "$store" -cwd "$PWD" -seed 2 -sessions 90000 >/dev/null
measure 100,000
show=$(median_ms --warmup 5 --runs 100 'provenance show')
ratio 'show, 100,000 sessions' "$show" '100 sessions' "$show_small" 1.5
ratio 'show, 100,000 sessions' "$show" 'git log -1' "$(median_ms --warmup 5 --runs 100 'git log -1')" 25
