# shellcheck shell=bash
# search in 1 GB of transcripts: 900 roots of 1 MB, and their subagents.
store=$HOME/.omp/agent/sessions
genstore -dir "$store" -sessions 3600 -bytes 1000000 -children 3 >/dev/null
megabytes=$(du -sb "$store" | awk '{ print $1 / 1e6 }')

env time -f '%e %U %S %M' -o first provenance search ledger >/dev/null
read -r wall user system peak <first
figure "search, first index of ${megabytes%.*} MB" "$(jq -n "$megabytes / $wall")" MB/s '>=' 20 \
	"$wall s, $(jq -n "$user + $system | round") s of CPU, $((peak / 1024)) MB of memory, an index of $(du -m "$HOME/.cache/provenance/search.db" | cut -f 1) MB"

# The generator has 20 words, so each is in most steps: the worst case for an index.
warm() {
	local ms
	ms=$(median_ms --runs 9 "provenance search '$2'")
	figure "search, $1" "$ms" ms '<=' 200 "$(jq '.results[0] | (.user + .system) * 1000 | round' "$WORK/times.json") ms of CPU"
}
warm 'a common word' ledger
warm 'a phrase of common words' 'refund coupon stock rate cents'
warm 'a path' tax/round.go
warm 'a rare phrase' 'Change 417:'
warm 'no hit' marzipan
