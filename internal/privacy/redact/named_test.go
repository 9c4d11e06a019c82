package redact

import (
	"slices"
	"strings"
	"testing"

	"provenance/transcript"
)

// namingPlaces have a word, an option or a heading that says what the value at "§" is.
var namingPlaces = []string{
	// Prose.
	"the password is §", "The password for the staging database is §.", "my password's §, do not commit it",
	"creds: admin / §", "credentials are admin:§", "log in with admin/§", "Log in as ana with `§`", "pw §", "pass: §",
	"Here is the API key: §", "take this token for the release §", "use § as the admin password", "§ is my password",
	"**Password:** §", "The password is:\n\n```\n§\n```", "I changed the passphrase to “§”", "Das Passwort ist §", "密码是§",
	"Generated root password: §", "the client secret (§) expires soon", "user ana, password §",
	"Use § to log in", "the key is §", "recovery code: §",

	// Commands.
	`psql -c "ALTER ROLE app PASSWORD '§'"`, "CREATE USER a IDENTIFIED WITH mysql_native_password BY '§';",
	"CREATE USER a IDENTIFIED BY §;", "curl -d 'user=a&password=§&next=1' host", `curl -d "{\"password\":\"§\"}" host`,
	"curl -s \\\n  --user ana:§ host", "curl -H 'X-Auth-Token: §' host", "curl -H 'PRIVATE-TOKEN: §' host", "http -a ana:§ host",
	"wget 'https://host/f?se=1&sig=§&sp=r'", "echo '§' | sudo -S ls", "sudo -S ls <<< '§'", "sqlcmd -U sa -P '§'",
	"mysqldump -uroot -p§ shop", "mysql -p'§'", "mongodump -p § --db a", "ldapadd -x -w § -f a", "htpasswd -bc users ana §",
	"keytool -deststorepass § -list", "openssl rsa -passin pass:§", "openssl enc -aes256 -k §", "zip -P § a.zip a",
	"7z x -p§ a.7z", "ssh-keygen -t rsa -N '§'", "smbclient //h/s -U ana%§", "rabbitmqctl add_user ana §",
	"oc login -u ana -p §", "inhouse -u ana -p §", "tool --db-password §", "tool --api-key '§'", "gpg --passphrase § -c a",
	"helm install a --set auth.rootPassword=§", "java -Dspring.datasource.password=§ -jar a", "sqlplus ana/§@db",
	"ConvertTo-SecureString '§' -AsPlainText", "nmcli dev wifi connect home password §", "redis-cli AUTH §",
	"curl -su ana:§ host", "net user ana § /add", "xfreerdp /u:ana /p:§", "migrate -database ana:§@db:5432",

	// Code.
	`sql.Open("mysql", "shop:§@tcp(db)/shop")`, "define('DB_PASS', '§');", "SECRET_KEY = '§'", `auth=("ana", "§")`,
	`smtp.login("ana@shop.invalid", "§")`, `req.SetBasicAuth("ana", "§")`, `ds.setPassword("§");`, `password: str = "§"`,
	`os.getenv("DB_PASSWORD", "§")`, `process.env.JWT_SECRET || '§'`, `jwt.sign(claims, '§')`, `jwtSecret = []byte("§")`,
	`mysqli_connect("db", "root", "§", "shop")`, `DriverManager.getConnection(url, "sa", "§")`, `config["password"] = "§"`,
	`page.fill('#password', '§')`, `if password == "§":`, `'secret' => '§',`, `#define WIFI_PASS "§"`, `app.secret_key = b'§'`,
	`createHmac('sha256', '§')`, `create_superuser('ana', 'ana@shop.invalid', '§')`,

	// Configuration.
	"requirepass §", "export JIRA_PAT=\"§\"", "ENV API_TOKEN §", "  db_password: §", "PASSWORD: ${PASSWORD:-§}",
	"Server=db;User Id=sa;Pwd=§;Encrypt=true", `<add key="SmtpPassword" value="§" />`, "<apiKey>§</apiKey>",
	"<key>Password</key>\n<string>§</string>", "variable \"db_password\" {\n  default = \"§\"\n}", "password: >-\n  §\n",
	"machine host login ana password §", "psk=\"§\"",

	// Tables.
	" name | api_key\n------+------\n a | x\n b | §\n", "id,password,role\n1,§,admin\n", "USER   TOKEN\nana    §\n",
	"| User | Password |\n|---|---|\n| ana | `§` |\n", "password | §",
	"INSERT INTO users (name, password) VALUES ('a', 'x'), ('b', '§');",
}

func TestAValueIsKnownByItsNameAndThenWhereverItIsRepeated(t *testing.T) {
	for _, value := range []string{planted, "AmberFalcon2931!", "9f8e7d6c5b4a39281706f5e4d3c2b1a0", "Winter2031"} {
		for _, place := range namingPlaces {
			text := strings.ReplaceAll(place, "§", value)
			if got := redactorFor(t).Text(t.Context(), text); strings.Contains(got, value[2:8]) {
				t.Errorf("got %q", got)
			} else if again := redactorFor(t).Text(t.Context(), got); again != got {
				t.Errorf("a second pass made %q of %q", again, got)
			} else if got := (events{{Output: text}}).learned(t).Text(t.Context(), "try "+value); got != "try [REDACTED:known-value]" {
				t.Errorf("after %q: got %q", text, got)
			}
		}
	}
}

func TestAWeakPasswordGoesWhereItsPlaceLeavesNoDoubt(t *testing.T) {
	for _, c := range [][2]string{
		{"the password is §", "hunter2"}, {"the passphrase is §", "violet-harbour-lantern"}, {"the PIN is §", "493817"},
		{"WITH PASSWORD '§'", "marzipan"}, {"password: §\n", "marzipan"}, {"define('DB_PASS', '§')", "plum77"},
		{`password = "§"`, "violet harbour lantern"}, {"curl -u ana:§ host", "s3cr3t"}, {"password=§ next", "p@ss,w0rd#1"},
		{"api_key: §", "3f2b8c1e-7a4d-4e9b-b1c6-5d8e2f7a9c03"},
	} {
		if got := redactorFor(t).Text(t.Context(), strings.ReplaceAll(c[0], "§", c[1])); strings.Contains(got, c[1][2:]) {
			t.Errorf("got %q", got)
		}
	}
}

func TestAYAMLValueMayStandOnTheNextLine(t *testing.T) {
	for text, isSecret := range map[string]bool{
		"password:\n  Winter2031x\n":               true,
		"db:\n  - password: >-\n      Winter2031x": true,
		"password:\n  Winter2031x:\n":              false,
		"password:\nWinter2031x\n":                 false,
		"if password:\n    Winter2031x\n":          false,
	} {
		if got := redactorFor(t).Text(t.Context(), text); strings.Contains(got, "Winter") == isSecret {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestALoneAnswerIsKnownByItsQuestion(t *testing.T) {
	for _, tree := range []events{
		{{Kind: transcript.Reply, Text: "What is the API key?"}, {Kind: transcript.Prompt, Text: planted}},
		{{Command: "cat /var/ci/initialAdminPassword", Output: planted + "\n"}},
		{{Command: "jq .access_token reply.json", Output: `"` + planted + `"`}},
		{{Reads: []string{"deploy/db_password.txt"}, Output: "     1\t" + planted}},
	} {
		if got := tree.learned(t).Text(t.Context(), planted); got == planted {
			t.Errorf("it stays after %+v", tree)
		}
	}
}

func TestOrdinaryTextBesideSuchNamesStays(t *testing.T) {
	for _, text := range []string{
		"The password is required, and the token is base64-encoded.", "Hash the password with argon2id or PBKDF2-SHA256.",
		"The token expires after 3600s, on 2031-01-02T10:00:00Z.", "the secret is stored in AWS_SECRETS_V2",
		"Fix the token refresh in 3f9c2ab and 9fceb02d0ae598e95dc970b74767f19372d61af8", "pass sha256sum to it",
		"--- PASS: TestLogin2031 (0.01s)", "password: string;", "password = request.form['password']", "token := newToken2(ctx)",
		`"password": "Enter your password"`, `fields = ["password", "username"]`, `<input type="password" name="user2">`,
		"mkdir -p build2/out", "docker run -u app -p 8080:80 shop", "mysql -u root -p shop", "ssh -p 2222 host", "sort -u a -p",
		"curl -u $USER:$TOKEN host", "--password <password>  the password to use", "max_tokens=4096", "passwordMinLength: 12",
		"primary key (order_id2)", `{"token": null, "requestID": "` + planted + `"}`, "token_type: Bearer", "cacheKey = user1234",
		"see internal/auth/token_v2.go:41 and docs/password-reset2.md", "credentials: 'same-origin'", "| token | a lexer's unit |",
		"login failed for session 01a2ae1d-6404-76c4-9a27-6ffddc70e8a0", "uses golang-jwt v5.3.1 for the token",
	} {
		if got := (events{{Output: text}}).learned(t).Text(t.Context(), text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestAPatternMayBeWrittenAsAShellWouldNameTheFile(t *testing.T) {
	t.Setenv("HOME", "/home/dev")
	for pattern, files := range map[string][]string{
		"./config/prod.yml":  {"config/prod.yml", "/home/dev/shop/config/prod.yml"},
		`.\config\prod.yml`:  {`C:\shop\config\prod.yml`},
		"~/private/":         {"~/private/a", "$HOME/private/a", "/home/dev/private/b/c"},
		"$HOME/notes/*.md":   {"/home/dev/notes/a.md"},
		"/home/dev/private/": {"~/private/a", "/home/dev/private/a"},
		"../vault":           {"/home/dev/vault/a"},
	} {
		redactor := redactorFor(t, pattern)
		for _, file := range files {
			if !redactor.Excludes(file) || redactor.Excludes("/home/dev/shop/main.go") {
				t.Errorf("%s does not tell %s from other files", pattern, file)
			}
		}
	}
	if redactorFor(t, "!./.env.example").Excludes("/shop/.env.example") {
		t.Error("a default was not taken back")
	}
}

func TestWhatAScriptReadsOfAnExcludedFileIsWithheld(t *testing.T) {
	for _, input := range []string{
		`{"source": "text(await tools.read_file({\"file_path\": \"/my shop/.env\"}));"}`,
		`{"source": "const r = await tools.run_shell_command({command: 'cat .env'}); text(r)"}`,
		`{"code": "print(open(os.path.join(root, '.env')).read())"}`,
		`{"expression": "require('fs').readFileSync(dir + '/.env', 'utf8')"}`,
	} {
		if got := redactorFor(t).Event(t.Context(), transcript.Event{Input: input, Output: "plum"}); got.Output != ExcludedMark {
			t.Errorf("%s: got %q", input, got.Output)
		}
	}
}

func TestWhatPowerShellWritesToAnExcludedFileIsWithheld(t *testing.T) {
	event := transcript.Event{Shell: transcript.PowerShell, Command: `Set-Location api; 'A=plum' | Set-Content -Path .\.env`}
	if got := redactorFor(t).Event(t.Context(), event).Command; strings.Contains(got, "plum") {
		t.Errorf("got %q", got)
	}
}

func TestReasoningIsRedactedAndWithheld(t *testing.T) {
	tree := events{
		{Reasoning: "I will put violet there.", Edits: []transcript.Edit{{Path: ".env", New: "A=violet\nB=" + planted}}},
		{Reasoning: "It was " + planted},
	}
	for i, want := range []string{ExcludedMark, "It was [REDACTED:known-value]"} {
		if got := tree.learned(t).Event(t.Context(), tree[i]).Reasoning; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestNearlyEveryGeneratedValueLooksIt(t *testing.T) {
	rules := redactorFor(t).rules
	values := strings.Fields(denseText("VALUE "))[:2000]
	missed := slices.DeleteFunc(values, func(value string) bool { return rules.likenessOf(literal{text: value[:20]}) >= elaborate })
	if len(missed) > 4 {
		t.Errorf("missed %q", missed)
	}
}
