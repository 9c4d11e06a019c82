#!/bin/sh
# Installs the npm packages of tools.txt outside the checkout, and skips what is already there.
set -eu

cache=${XDG_CACHE_HOME:-$HOME/.cache}/provenance-ci/npm

grep '^[a-z]' "$(dirname "$0")/tools.txt" | while read -r name packages; do
	directory=$cache/$name
	if [ -f "$directory/installed" ] && [ "$(cat "$directory/installed")" = "$packages" ]; then
		continue
	fi
	echo "installing $packages"
	rm -rf "$directory"
	mkdir -p "$directory"
	# Optional dependencies are gigabytes of speech and image models; tools.txt names the few that count.
	# shellcheck disable=SC2086 # one argument a package
	npm install --prefix "$directory" --ignore-scripts --omit=optional --no-audit --no-fund --loglevel=error $packages </dev/null
	echo "$packages" >"$directory/installed"
done
