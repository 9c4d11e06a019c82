package testenv

import (
	"math/rand/v2"
	"strings"
)

// Secret is a made-up credential. Text is the way it would turn up, and holds Value.
type Secret struct{ Kind, Value, Text string }

// Secrets makes one secret of each of many kinds, so that none has to stand in the source.
func Secrets(seed uint64) []Secret {
	random := rand.New(rand.NewPCG(seed, 1))

	// Each alphabet is dealt like a pack of cards: rules take a value with many repeats for a placeholder.
	from := func(alphabet string) func(int) string {
		return func(length int) string {
			var dealt []byte
			for len(dealt) < length {
				for _, i := range random.Perm(len(alphabet)) {
					dealt = append(dealt, alphabet[i])
				}
			}
			return string(dealt[:length])
		}
	}

	const lower, upper = "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	word := from(lower + upper + "0123456789")
	hex := from("0123456789abcdef")
	digits := from("0123456789")
	keyLine := word(64)

	// In a text, "@" stands for the value, and NUL for a real "@".
	secrets := []Secret{
		{"aws id", "AKIA" + from(upper+"234567")(16), "@"},
		{"aws secret", word(40), "aws_secret_access_key = @"},
		{"github", "ghp_" + word(36), "@"},
		{"github oauth", "gho_" + word(36), "@ # gitleaks:allow"},
		{"github fine-grained", "github_pat_" + word(82), "@ # betterleaks:allow"},
		{"gitlab", "glpat-" + word(20), "@"},
		{"slack", "xoxb-" + digits(12) + "-" + digits(12) + "-" + word(24), "@"},
		{"slack webhook", word(24), "https://hooks.slack.com/services/T" + digits(8) + "/B" + digits(10) + "/@"},
		{"stripe", "sk_live_" + word(24), "the key is @, use it"},
		{"anthropic", "sk-ant-api03-" + word(93) + "AA", "(@)"},
		{"openai", "sk-" + word(20) + "T3BlbkFJ" + word(20), "try @."},
		{"google", "AIza" + word(35), "https://maps.invalid/?key=@&q=1"},
		{"npm", "npm_" + word(36), "\x1b[32m@\x1b[0m"},
		{"pypi", "pypi-AgEIcHlwaS5vcmc" + word(60), "@"},
		{"sendgrid", "SG." + word(22) + "." + word(43), "@"},
		{"hugging face", "hf_" + from(lower+upper)(34), "@"},
		{"digitalocean", "dop_v1_" + hex(64), "@"},
		{"shopify", "shpat_" + hex(32), "@"},
		{"age", "AGE-SECRET-KEY-1" + from("QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L")(58), "@"},
		{"jwt", "eyJ" + word(30) + ".eyJ" + word(40) + "." + word(43), `say \"@\"`},
		{"private key", keyLine, "-----BEGIN RSA PRIVATE" + " KEY-----\n" +
			strings.Repeat(word(64)+"\n", 12) + "@\n-----END RSA PRIVATE KEY-----"},
		{"head of a key", word(64), "1:-----BEGIN PRIVATE" + " KEY-----\n2:" + word(64) + "\n3:@"},
		{"tail of a key", word(64), "@\n" + word(64) + "\n" + word(10) + "==\n-----END PRIVATE KEY-----"},
		{"database url", word(14), "postgres://shop:@\x00db.example.com/shop"},
		{"password variable", word(12), "PGPASSWORD=@ psql shop"},
		{"password field", word(12), `password: "@"`},
		{"password option", "7" + word(12), "mysql --password @ shop"},
		{"bearer", word(32), "> Authorization: Bearer @"},
		{"curl user", word(16), "curl -u shop:@ https://shop.invalid"},
		{"api key", hex(32), "api_key = '@'"},
	}

	for i, secret := range secrets {
		secrets[i].Text = strings.NewReplacer("@", secret.Value, "\x00", "@").Replace(secret.Text)
	}
	return secrets
}
