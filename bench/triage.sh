# shellcheck shell=bash
# triage on 100 commits, each with a session, that change Go's own net/http; and on large logs.
git init -q shop
cd shop || exit
cp -rL "$(go env GOROOT)/src/net/http/." .
chmod -R u+w .
mapfile -t files < <(find . -name '*.go' -size +8k | sort)
git add . && git commit -qm Start && git tag start

# The commits bring back lines that were taken out, 30 from each of three files, so the last one has the real code.
git rev-parse 'HEAD^{tree}' >../trees
for i in $(seq 100); do
	for j in 0 1 2; do
		sed -i '100,129d' "${files[(3 * i + j) % ${#files[@]}]}"
	done
	git add -u && git write-tree >>../trees
done
git commit -qm Base && git tag base
genstore -dir "$HOME/.omp/agent/sessions" -cwd "$PWD" -sessions 2000 -children 0 >../sessions
tac ../trees | tail -n +2 | paste - ../sessions | while read -r tree id second subject; do
	git read-tree "$tree" && commit_at "$second" "$subject" "$id"
done

# log MB prints passing tests and build noise as GitHub stamps them, and then a failure.
log() {
	awk -v size="${1}000000" 'function say(text) { line = "2026-12-25T19:23:34.0386551Z " text; size -= length(line) + 1; print line }
	BEGIN {
		for (i = 0; size > 0; i++) {
			say("\033[32mgo: downloading\033[0m example.com/module" i " v1.2.3")
			say("=== RUN   TestCase" i)
			say("    serve_test.go:" i % 5000 + 1 ": GET http://127.0.0.1:8080/items/" i " took 12ms and gave 200 OK")
			say("--- PASS: TestCase" i " (0.01s)")
		}
		say("--- FAIL: TestReadSetCookies (0.00s)")
		say("    cookie_test.go:420: #0 readSetCookies: have [Cookie-1=v], want [Cookie-1=v$1]")
		say("FAIL\tnet/http\t9.876s")
	}'
}
log 10 >../small.log
log 20 >../large.log
log 200 >../huge.log
provenance triage base..HEAD --log ../small.log --json |
	jq -e '(.suspects | map(select(.sessions[0].status == "resolved")) | length) == 100 and .failures[0].file == "cookie_test.go"' >/dev/null

triage_ms() { median_ms --runs "$1" "provenance triage base..HEAD --log ../$2.log"; }
figure 'triage, 100 commits and a 10 MB log' "$(triage_ms 7 small)" ms '<=' 2000 "$(printf '%.0f ms for git log -p' "$(median_ms --runs 7 'git log -p base..HEAD')")"
figure 'triage, 200 MB log: memory' "$(peak_mb provenance triage base..HEAD --log ../huge.log)" MB '<=' 100
ratio 'triage, 200 MB log' "$(triage_ms 3 huge)" '20 MB' "$(triage_ms 3 large)" 10
