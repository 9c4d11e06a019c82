#!/bin/sh
# Installs the npm packages of tools.txt outside the checkout, and skips what is already there.
set -eu

if [ $# -eq 0 ]; then
	# Most of the time goes to waiting for the registry, so all lines run at once.
	grep '^[a-z]' "$(dirname "$0")/tools.txt" | xargs -L 1 -P 0 "$0"
	exit
fi

directory=${XDG_CACHE_HOME:-$HOME/.cache}/provenance-ci/npm/$1
shift
if [ -f "$directory/installed" ] && [ "$(cat "$directory/installed")" = "$*" ]; then
	exit
fi
rm -rf "$directory"
mkdir -p "$directory"
# Optional dependencies are gigabytes of speech and image models; tools.txt names the few that count.
npm install --prefix "$directory" --ignore-scripts --omit=optional --no-audit --no-fund --loglevel=error "$@" >/dev/null
echo "$*" >"$directory/installed"
echo "installed $*"
