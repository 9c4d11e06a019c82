#!/bin/sh
# Builds provenance from this checkout into ${PREFIX:-$HOME/.local}/bin. Run it again to upgrade.
set -eu

checkout=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
bin=${PREFIX:-$HOME/.local}/bin

if ! command -v go >/dev/null; then
	echo "install.sh: go is not on the PATH" >&2
	echo "hint: install Go $(sed -n 's/^go //p' "$checkout/go.mod") or later" >&2
	exit 1
fi
if ! mkdir -p -- "$bin" || [ ! -w "$bin" ]; then
	echo "install.sh: cannot write to $bin" >&2
	echo "hint: choose another place, as in PREFIX=\$HOME/opt ./install.sh" >&2
	exit 1
fi
bin=$(CDPATH='' cd -- "$bin" && pwd)

version=
if [ -e "$checkout/.git" ]; then
	version=$(git -C "$checkout" describe --tags --always --dirty)
fi

# Hooks may start the old binary at any moment, so the new one takes its place in one step.
target=$bin/provenance$(go env GOEXE)
trap 'rm -f "$target.new"' EXIT
echo "Building provenance..." >&2
CGO_ENABLED=0 go build -C "$checkout" -ldflags="-s -w -X main.linkedVersion=$version" -o "$target.new" ./cmd/provenance
mv -f "$target.new" "$target"

echo "Installed $("$target" version) in $bin"
found=$(command -v provenance || true)
if [ -z "$found" ]; then
	printf '\nThat directory is not on your PATH. Add it:\n  export PATH="%s:%s"\n' "$bin" "\$PATH"
elif ! cmp -s "$found" "$target"; then
	printf '\nAnother provenance comes first on your PATH: %s\n' "$found"
fi
cat <<'NEXT'

Next:
  provenance demo       see it work, on a throwaway repository
  provenance setup      stamp agents' commits from now on; it asks first
NEXT
