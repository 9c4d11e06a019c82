#!/bin/sh
# Records the logs in this directory again, from the real tools.
#
#   record.sh DIR      DIR is made, and appears in the logs: use /home/runner/work/shop/shop
#
# Needs go, gotestsum, python3, pytest with pytest-rerunfailures, mypy, npm, cargo, cargo-nextest, gcc, shellcheck,
# cmake, rspec, ruby, phpunit and elixir on the PATH. The logs in written.txtar are not recorded.
logs=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1" && cd "$1" || exit 1
awk '/^-- .* --$/ { file = substr($0, 4, length - 6); system("mkdir -p \"$(dirname \"" file "\")\""); next } file { print >file }' "$logs/shop.txtar"
record() {
	name=$1
	shift
	"$@" >"$logs/$name" 2>&1
}
export CI=true

record go-test.log go test ./tax ./cart
record go-test-verbose.log go test -v ./tax ./cart
record go-test-json.log go test -json ./tax ./cart
record gotestsum.log gotestsum --rerun-fails=2 --packages ./retry
record gotestsum-testname.log gotestsum --format testname --rerun-fails=2 --packages ./retry
record rspec.log rspec ruby/till_spec.rb
record minitest.log ruby ruby/till_test.rb --seed 1
record phpunit.log phpunit --verbose php/TillTest.php
record exunit.log elixir elixir/till_test.exs
cmake -S c -B c/build >/dev/null
record ctest.log ctest --test-dir c/build --output-on-failure --repeat until-pass:2
record mypy.log mypy py/typed.py
record go-build.log go build ./...
record gcc.log gcc -Wall -fdiagnostics-color=always -fsyntax-only c/till.c
record shellcheck.log shellcheck --format=gcc deploy.sh

cd py || exit 1
record pytest.log pytest --color=yes --junitxml=junit.xml
sed 's/ hostname="[^"]*"//' junit.xml >"$logs/pytest.xml"
record pytest-rerun.log pytest -v -rA retry/check_till.py
record unittest.log python3 -m unittest

cd ../rust || exit 1
record cargo-test.log cargo test --color=always
record nextest.log cargo nextest run --retries 1
record cargo-build.log cargo build --features=broken

cd ../web || exit 1
[ -d node_modules ] || npm install --silent jest jest-junit vitest typescript eslint mocha @playwright/test bun
record mocha.log npx --no-install mocha mocha/
record playwright.log npx --no-install playwright test --retries 1 --reporter list playwright/
record bun.log npx --no-install bun test ./bun/
record jest.log npx --no-install jest jest/ --colors --reporters=default --reporters=jest-junit
cp junit.xml "$logs/jest.xml"
record vitest.log npx --no-install vitest run --color --reporter=default --reporter=junit --outputFile=junit.xml vitest/
sed 's/ hostname="[^"]*"//' junit.xml >"$logs/vitest.xml"
record node-spec.log node --test --test-reporter=spec node/basket.test.js
record node-tap.log node --test --test-reporter=tap node/basket.test.js
record tsc.log npx --no-install tsc --noEmit 'src/price list.ts'
record tsc-pretty.log npx --no-install tsc --noEmit --pretty 'src/price list.ts'
record eslint.log npx --no-install eslint src/basket.js
