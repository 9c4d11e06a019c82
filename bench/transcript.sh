# shellcheck shell=bash
# show on large transcripts and wide trees.
git init -q shop
cd shop || exit

# tree AGENT STORE TAG GENSTORE_OPTIONS... makes a session and tags its commit.
tree() {
	local id second subject
	read -r id second subject < <(genstore -agent "$1" -dir "$2" -cwd "$PWD" "${@:4}")
	commit_at "$second" "$subject" "$id"
	git tag --force "$3" >/dev/null
	provenance show "$3" --json | jq -e '.commits[0].sessions[0].madeBy' >/dev/null
}

# measure AGENT STORE
measure() {
	local agent=$1 large huge first wide widest
	tree "$@" large -seed 1 -bytes 20000000 -children 0
	tree "$@" huge -seed 2 -bytes 200000000 -children 0
	tree "$@" wide -seed 3 -children 100
	tree "$@" widest -seed 4 -children 1000

	large=$(median_ms --runs 9 'provenance show large')
	huge=$(median_ms --runs 5 'provenance show huge')
	figure "$agent, 200 MB transcript: speed" "$(jq -n "200000 / $huge")" MB/s '>=' 500
	figure "$agent, 200 MB transcript: memory" "$(peak_mb provenance show huge)" MB '<=' 100
	ratio "$agent, 200 MB transcript" "$huge" '20 MB' "$large" 10

	# Only the first show reads the transcript.
	first=$(median_ms --runs 3 --prepare "rm -rf '$HOME/.cache'" 'provenance show huge')
	figure "$agent, 200 MB transcript, empty cache: speed" "$(jq -n "200000 / $first")" MB/s '>=' 500
	rm -rf "$HOME/.cache"
	figure "$agent, 200 MB transcript, empty cache: memory" "$(peak_mb provenance show huge)" MB '<=' 100

	wide=$(median_ms --runs 9 'provenance show wide')
	widest=$(median_ms --runs 9 'provenance show widest')
	figure "$agent, 1,000 children: memory" "$(peak_mb provenance show widest)" MB '<=' 100
	ratio "$agent, 1,000 children" "$widest" '100 children' "$wide" 10
}

measure omp "$HOME/.omp/agent/sessions"
measure claude-code "$HOME/.claude/projects"
