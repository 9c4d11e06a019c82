# shellcheck shell=bash
# Publishing a 20 MB session, adding to it, and reading it from a fresh clone.
git init -q --bare origin.git
git init -q shop
cd shop || exit
git remote add origin "file://$WORK/origin.git"
provenance install >/dev/null
provenance share enable >/dev/null
# The generated commits are old. These make a push share their sessions, and search for others that wrote their lines.
git config provenance.shareSince 1
git config provenance.shareLinksSince 1

# Git runs the hook that publishes at every change of a ref, so sharing costs a commit something too.
git init -q ../unshared
provenance -C ../unshared install >/dev/null
commit="commit -q --allow-empty -m 'Round tax per line'"
git clone -q "file://$WORK/origin.git" ../shared 2>/dev/null
provenance -C ../shared install >/dev/null
provenance -C ../shared share enable >/dev/null
git init -q --template= ../plain
commit_ms() (cd "../$1" && minimum_ms --warmup 10 --runs 150 "git $commit")
unshared=$(commit_ms unshared)
shared=$(commit_ms shared)
plain=$(commit_ms plain)
ratio "a person's commit with sharing on ($(git version))" "$shared" 'no hooks' "$plain" 3
ratio 'the same with sharing off' "$unshared" 'no hooks' "$plain" 3

# The generator writes the same session at any size, so a larger one stands for its growth.
size=20000000 seed=1
grow() {
	read -r id second subject < <(genstore -dir "$HOME/.omp/agent/sessions" -cwd "$PWD" -children 0 -bytes "$size" -seed "$seed")
	commit_at "$second" "$subject" "$id"
	size=$((size + 100000))
}
elapsed_ms() {
	local start=$EPOCHREALTIME
	"$@" >/dev/null 2>"$WORK/stderr"
	jq -n "($EPOCHREALTIME - $start) * 1000"
}
median() { jq -s 'sort | .[length / 2 | floor]'; }

grow
text=$(provenance share preview 2>/dev/null | wc -c)
first=$(elapsed_ms provenance share push)
figure 'first share of 20 MB' "$(jq -n "$text / $first / 1000")" MB/s '>=' 4 "$((text / 1000)) KB of redacted text"
git push -q origin main

# Real source code has far more of the words that set a secret rule off.
read -r real _ < <(genstore -dir "$HOME/.omp/agent/sessions" -cwd "$PWD" -children 0 -seed 2)
find "$(go env GOROOT)"/src/{net,cmd/go/internal,database,encoding,os} -type f -name '*.go' -print0 | sort -z | xargs -0 cat |
	jq -Rn 'foreach inputs as $line ({n: 0}; if .n % 200 == 0 then .text = "" else . end | .n += 1 | .text += $line + "\n";
		select(.n % 200 == 0) | {type: "message", message: {role: "bashExecution", command: "cat", output: .text}})' -c >>"$(find "$HOME/.omp" -name "*$real.jsonl")"
text=$(provenance share preview "$real" 2>/dev/null | wc -c)
figure "first share of Go's own source" "$(jq -n "$text / $(elapsed_ms provenance share push "$real") / 1000")" MB/s '>=' 4 "$((text / 1000)) KB of redacted text"

# Text that is dense in words such as "key" and "token", on one core. The figure is that of the slowest kind.
dense=$(cd "$ROOT" && CGO_ENABLED=0 go test ./internal/privacy/redact -run '^$' -bench DenseText -cpu 1 | awk '/MB\/s/ { print $(NF-1) }' | jq -s min)
figure 'redaction of dense text' "$dense" MB/s '>=' 4

# The remote's tee counts every byte that a push sends, the code's too.
git config remote.origin.receivepack "f() { tee -a '$WORK/sent' | git receive-pack \"\$1\"; }; f"

# measure_push SIZE pushes the session five times, each with 100 KB more.
measure_push() {
	local without
	rm -f "$WORK"/{with,without,bytes}
	for _ in 1 2 3 4 5; do
		grow
		: >"$WORK/sent"
		elapsed_ms git push -q origin main >>"$WORK/with"
		grep -q '^provenance: shared' "$WORK/stderr"
		wc -c <"$WORK/sent" >>"$WORK/bytes"
		git commit -q --allow-empty -m plain
		elapsed_ms git push -q --no-verify origin main >>"$WORK/without"
	done
	without=$(median <"$WORK/without")
	figure "push with 100 KB more, at $1: time added" "$(jq -n "$(median <"$WORK/with") - $without")" ms '<=' 300 \
		"$(printf '%.1f ms without the hook' "$without")"
	figure "push with 100 KB more, at $1: sent" "$(jq -s 'max / 1000' "$WORK/bytes")" KB '<=' 100
}

large=$size size=2000000 seed=3
grow
git push -q origin main 2>/dev/null
measure_push '2 MB'
size=$large seed=1
measure_push '20 MB'

grow
git push -q origin main 2>/dev/null
git clone -q --depth=1 "file://$WORK/origin.git" "$WORK/ci"
cd "$WORK/ci" || exit
export HOME=$WORK/empty
provenance show --json | jq -e '.commits[0].sessions[0] | .snapshot and .madeBy' >/dev/null
ref=refs/provenance/sessions/$id
bare=$(median_ms --runs 7 --prepare "sh -c 'rm -rf $WORK/bare.git && git init -q --bare $WORK/bare.git'" "git -C $WORK/bare.git fetch -q --no-tags file://$WORK/origin.git $ref:$ref")
ratio 'show in a fresh clone' "$(median_ms --runs 7 'provenance show')" 'git fetch of its ref' "$bare" 3
figure 'show in a fresh clone: memory' "$(peak_mb provenance show)" MB '<=' 100

# prune_seconds COUNT prunes so many old snapshots, and prints the CPU time, the remote's included.
prune_seconds() {
	local remote=$WORK/many-$1.git
	git init -q --bare "$remote"
	for i in $(seq "$1"); do
		printf 'commit refs/provenance/sessions/00000000-0000-7000-8000-%012d\n' "$i"
		printf 'committer p <p> %d +0000\ndata 16\nSession snapshot\n' $((1600000000 + i))
	done | git -C "$remote" fast-import --quiet
	git -C "$remote" pack-refs --all

	PROVENANCE_REMOTE=file://$remote env time -f '%U + %S' -o "$WORK/cpu" provenance share prune --older-than 90d >/dev/null
	[ -z "$(git -C "$remote" for-each-ref)" ]
	jq -n "$(cat "$WORK/cpu")"
}
few=$(prune_seconds 1000)
many=$(prune_seconds 10000)
figure 'prune of 10,000 snapshots: CPU' "$(jq -n "$many / $few")" x '<=' 12 "$(printf '%.1f s against %.1f s for 1,000' "$many" "$few")"
