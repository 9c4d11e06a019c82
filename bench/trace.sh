# shellcheck shell=bash
# show, blame and stats by edits: 1,000 commits that a person made of sessions' work, with a warm index.
store=$HOME/.omp/agent/sessions
git init -q shop
cd shop || exit
genstore -dir "$store" -cwd "$PWD" -history 1000 | git fast-import --quiet
git reset -q --hard
file=shop/part39.go

# measure sets show, blame and stats. A quick answer that traced nothing would prove nothing.
measure() {
	provenance stats --json | jq -e '.commits == 1000 and .traced == .added' >/dev/null
	provenance show --json | jq -e '.commits[0].sessions | map(.link) == ["edits"]' >/dev/null
	provenance blame "$file" --json | jq -e 'all(.lines[]; .sessionID)' >/dev/null

	show=$(median_ms --warmup 3 --runs 30 'provenance show')
	blame=$(median_ms --warmup 1 --runs 9 "provenance blame $file")
	stats=$(median_ms --runs 5 'provenance stats')
}

measure
git_blame=$(median_ms --warmup 1 --runs 9 "git blame $file")
ratio 'blame of a file from 50 commits' "$blame" 'git blame' "$git_blame" 1.5
ratio 'show of an unstamped commit' "$show" 'git show' "$(median_ms --warmup 10 --runs 100 'git show')" 8

history=$(median_ms --runs 5 'git log --numstat')
session=$(provenance show --json | jq -r '.commits[0].sessions[0].id')
ratio 'stats of 1,000 commits' "$stats" 'git log --numstat' "$history" 0.3
ratio 'log of all' "$(median_ms --runs 5 'provenance log')" 'git log --numstat' "$history" 0.2
ratio 'log --session' "$(median_ms --runs 5 "provenance log --session $session")" 'git log --numstat' "$history" 0.1
ratio 'stats from an empty cache' "$(median_ms --runs 3 --prepare "rm -rf '$HOME/.cache/provenance'" 'provenance stats')" \
	'git log --numstat' "$history" 5

# Each of these may take a tenth of a second more than git does.
beside_git() {
	local theirs
	theirs=$(median_ms --warmup 1 --runs 9 "$3")
	figure "$1" "$(median_ms --warmup 1 --runs 9 "$2")" ms '<=' "$(jq -n "$theirs + 100 | round")" "$(printf '%.1f ms for %s' "$theirs" "$3")"
}
beside_git 'blame of one line' "provenance blame $file:1" "git blame -L1,1 $file"
git reset -q HEAD~
git diff --name-only -z | xargs -0 -r touch -d "@$(git log -1 --format=%at ORIG_HEAD)"
provenance diff --json | jq -e '.requests | length > 0' >/dev/null
beside_git 'diff of uncommitted work' 'provenance diff' 'git diff'
git reset -q --hard ORIG_HEAD

# The worst kind of growth: the new sessions ran here, in the same hours, and wrote to the same files.
show_few=$show blame_few=$blame stats_few=$stats
for seed in $(seq 2 10); do
	genstore -dir "$store" -cwd "$PWD" -history 1000 -seed "$seed" >/dev/null
done
measure
ratio 'show, 10,000 sessions' "$show" 1,000 "$show_few" 10
ratio 'blame, 10,000 sessions' "$blame" 1,000 "$blame_few" 10
ratio 'stats, 10,000 sessions' "$stats" 1,000 "$stats_few" 10
