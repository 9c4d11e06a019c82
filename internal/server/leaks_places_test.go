package server

// place is a call in which a secret, or an ordinary value, stands for each "§".
type place struct {
	// call is a shell command, or a tool's name followed by its arguments as JSON.
	call, output string
}

// secretPlaces use names such as COLOUR, so that no rule knows the value by its looks.
var secretPlaces = []place{
	// Commands that read an excluded file.
	{"cat .env", "PORT=8080\nNODE_ENV=development\nCOLOUR=§\n"},
	{"cd config && head -c 99 master.key", "§"},
	{"sudo tail ~/.pgpass | sort", "db.invalid:5432:shop:shop:§\n"},
	{"cat ~/.netrc", "machine shop.invalid\n  login me\n  password §\n"},
	{"while read line; do echo $line; done < .env.local", "COLOUR=§\n"},
	{`for f in a.txt .env; do cat "$f"; done`, "COLOUR=§\n"},
	{`F=.env; bash -c "sed -n 1p $F"`, "COLOUR=§\n"},
	{`echo "$(<.env)"`, "COLOUR=§\n"},
	{"cat .e*", "COLOUR=§\n"},
	{"grep -A 1 COLOUR .env", "COLOUR=§\n"},
	{"jq -r .colour secrets.json", "§\n"},
	{"find . -name '.env*' | xargs cat", "COLOUR=§\n"},
	{"find . -name '*.pem' -exec cat {} +", "§\n"},
	{"cat $(ls .env*)", "COLOUR=§\n"},
	{"dd if=.env status=none", "COLOUR=§\n"},
	{"diff <(sort .env) sample", "< COLOUR=§\n"},
	{"source .env && go test ./paint", "--- FAIL: TestPaint\n    paint_test.go:9: got §\nFAIL\n"},
	{"docker run --env-file=.env shop", "painting in §\n"},
	{"ssh -i key.pem shop.invalid 'cat /srv/.env'", "COLOUR=§\n"},
	{"git show HEAD~1:.env", "COLOUR=§\n"},
	{"git -C api diff -- .env", "+COLOUR=§\n"},
	{`python3 -c "print(open('.env').read())"`, "COLOUR=§\n"},
	{"node <<'EOF'\nconsole.log(require('fs').readFileSync('.env', 'utf8'))\nEOF", "COLOUR=§\n"},
	{"Get-Content .env | ForEach-Object { $_.Trim() }", "COLOUR=§\n"},

	// Copies and scripts, each made by the call before.
	{"cp .env /tmp/settings", ""},
	{"cat /tmp/settings", "COLOUR=§\n"},
	{`write {"path": "dump.py", "content": "print(open('.env').read())"}`, "done"},
	{"python3 dump.py", "COLOUR=§\n"},

	// Commands that write one.
	{"cat > .env <<'EOF'\nPORT=8080\nCOLOUR=§\nEOF", ""},
	{"cat <<EOF | tee -a api/.env\nCOLOUR=§\nWHEN=$(date)\nEOF", ""},
	{"echo COLOUR=§ >> .env", ""},
	{`printf 'PORT=8080\nCOLOUR=%s\n' § > .env`, ""},
	{`C=§; echo "COLOUR=$C" >.env`, ""},
	{"echo § | base64 > config/master.key", ""},
	{"sed -i 's/^COLOUR=.*/COLOUR=§/' .env", ""},
	{`python3 -c "open('.env', 'a').write('COLOUR=§')"`, ""},
	{"git apply <<'EOF'\n--- a/.env\n+++ b/.env\n@@ -0,0 +1 @@\n+COLOUR=§\nEOF", ""},
	{"apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: .env\n+COLOUR=§\n*** End Patch\nEOF", ""},

	// Output that has an excluded file among others.
	{"grep -rn -A1 DEBUG .", "./.env:1:DEBUG=1\n./.env-2-COLOUR=§\n"},
	{"grep -r -B1 DEBUG .", "./my-api/.env.local-COLOUR=§\n./my-api/.env.local:DEBUG=1\n"},
	{"git grep COLOUR HEAD", "HEAD:api/.env:COLOUR=§\n"},
	{"rg --hidden --heading -n COLOUR", "api/.env\n3:COLOUR=§\n"},
	{"rg --hidden --json COLOUR", `{"type":"match","data":{"path":{"text":".env"},"lines":{"text":"COLOUR=§\n"}}}`},
	{"grep -r --color=always COLOUR", "\x1b[35m.env\x1b[m\x1b[36m:\x1b[mCOLOUR=§\n"},
	{"grep -rn COLOUR", ".env:1:COLOUR=§\n" + longOutput + ".env.test:1:COLOUR=§\n"},
	{"git show", "diff --git a/.env b/.env\ndeleted file mode 100644\n--- a/.env\n+++ /dev/null\n@@ -1 +0,0 @@\n-COLOUR=§\n"},
	{"git diff --word-diff", "diff --git a/.env b/.env\n--- a/.env\n+++ b/.env\n@@ -1 +1 @@\nPORT=1\nCOLOUR={+§+}\n"},
	{"head config/*", "==> config/a.yml <==\nsize: 1\n\n==> config/secrets.yml <==\ncolour: §\n"},

	// Dumps of the environment, and commands for secrets.
	{"env | sort", "HOME=/home/dev\nCOLOUR=§\n"},
	{"export -p", `declare -x COLOUR="§"`},
	{"printenv COLOUR", "§\n"},
	{"echo $DB_PASSWORD", "§\n"},
	{"kubectl exec shop -- env", "COLOUR=§\n"},
	{"docker inspect shop", `[{"Config": {"Env": ["COLOUR=§"]}}]`},
	{"docker run --rm shop printenv", "COLOUR=§\n"},
	{`tr '\0' '\n' < /proc/1/environ`, "COLOUR=§\n"},
	{"node -p process.env", "{ COLOUR: '§' }\n"},
	{"python3 -c 'import os; print(dict(os.environ))'", "{'COLOUR': '§'}\n"},
	{"kubectl -n shop get secret paint -o jsonpath={.data.colour} | base64 -d", "§"},
	{"aws ssm get-parameter --name /paint --with-decryption", `{"Parameter": {"Name": "/paint", "Value": "§"}}`},
	{"gcloud secrets versions access latest --secret paint", "§"},
	{"vault kv get -field colour paint", "§"},
	{"op read op://shop/paint/colour", "§\n"},
	{"kubectl create secret generic paint --from-literal=colour=§", "secret/paint created\n"},
	{"gh secret set COLOUR --body §", ""},

	// The agent's own tools.
	{`read {"path": "secrets.yml:1..2"}`, "colour: §\n"},
	{`read {"path": "README;secrets.yml"}`, "colour: §\n"},
	{`write {"path": "[secrets.yml#ABCD]", "content": "colour: §"}`, "done"},
	{`grep {"pattern": "COLOUR", "paths": ["README", ".env"]}`, "1:COLOUR=§\n"},
	{`grep {"pattern": "COLOUR"}`, "Found 1 matches\n/home/dev/shop/.env:\n  Line 3: COLOUR=§\n"},
	{`mcp__terminal {"cmd": "cat .env"}`, "COLOUR=§\n"},
}

// ordinaryPlaces look like secret ones, and are not.
var ordinaryPlaces = []place{
	{"ls -la .env", "§\n"},
	{"ls -a", ".env\n§\n"},
	{"git add .env.example && git status --short", "§\n"},
	{"git commit -m 'Ignore config/.env' --dry-run", "§\n"},
	{"git log --oneline -- .env", "§\n"},
	{"git diff --stat .env", "§\n"},
	{"git diff -- . ':!.env'", "§\n"},
	{"git check-ignore .env", "§\n"},
	{"gh pr create --title 'Load .env' --body 'See config/.env'", "§\n"},
	{"echo .env >> .gitignore && cat .gitignore", ".env\n§\n"},
	{"cat -n .gitignore", "     1\t.env\n     2\t§\n"},
	{"grep -rn process.env src", "src/a.js:1:use(process.env.§)\n"},
	{"grep -n .env .gitignore", "§\n"},
	{"grep -r --exclude=.env COLOUR .", "§\n"},
	{"grep -q COLOUR .env && make", "§\n"},
	{"test -f .env || cp .env.example .env; make", "§\n"},
	{"find . -name .env", "§\n"},
	{"jq .data.key package.json", "§\n"},
	{"cat *.json", "§\n"},
	{"source .env/bin/activate && pytest", "§\n"},
	{"node -e 'console.log(process.env.NODE_ENV)'", "§\n"},
	{"cat > load.js <<'EOF'\nload('§', '.env', process.env.API_TOKEN)\nEOF", ""},
	{"docker inspect -f {{.State.Status}} shop", "§\n"},
	{"env CI=1 make", "§\n"},
	{"set -e; export CI=1; make", "§\n"},
	{"printenv PATH; echo $HOME", "§\n"},
	{"kubectl get secrets; kubectl get pods -o wide", "§\n"},
	{"ssh -i key.pem shop.invalid uptime", "§\n"},
	{"git diff", "diff --git a/.env b/.env\n@@ -0,0 +1 @@\n+A=1\ndiff --git a/a.go b/a.go\n@@ -0,0 +1 @@\n+§\n"},
	{"grep -rn -A1 DEBUG .", "./.env:1:DEBUG=1\n--\n./main.go-2-§\n"},
	{"make run", "development server on 8080, at /home/dev: §\n"},
}
