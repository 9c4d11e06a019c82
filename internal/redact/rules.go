package redact

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/betterleaks/betterleaks/config"
	"github.com/coregx/ahocorasick"
)

// Only the rules and filters of betterleaks are linked, not its detector. The detector would
// slow the start of every git hook, and it is built to report few findings where we must miss few.

type rule struct {
	id          string
	specificity int
	// secretGroup is the group that holds the secret. Zero means the first that matched, or else the whole.
	secretGroup int
	pattern     func() compiled
	// anchored is true if each match starts with a keyword. pattern then matches only at the start of a text.
	anchored bool
	harmless []filter
	// isOrdinary, if set, takes the place of the filters.
	isOrdinary func(name, value string) bool
}

// filter reports whether a match is known to be no secret, such as a placeholder.
type filter func(finding map[string]any) bool

type ruleSet struct {
	keywords  *ahocorasick.Automaton
	byKeyword map[string][]*rule
	// commonWords finds the words of programming, which a generated secret does not consist of.
	commonWords func() *ahocorasick.Automaton
}

// Most rules want a quote or a space after the secret, as in source code. Prose and URLs have other marks there.
const (
	codeEnding  = `(?:\\?['"\x60]|[\s;]|\\[nr]|$)`
	proseEnding = `(?:\\?['"\x60]|[\s;,)\]}<>&@|!?*]|[.:](?:[\s'"\\)]|$)|[^\x00-\x7f]|\\[nrt]|$)`
)

var loadRules = sync.OnceValues(func() (*ruleSet, error) {
	upstream, err := config.Default()
	if err != nil {
		return nil, fmt.Errorf("load secret rules: %w", err)
	}
	// This returns the interpreter, and compiles nothing. Filters have no access to the network.
	interpreter, err := upstream.CompileValidation()
	if err != nil {
		return nil, fmt.Errorf("load secret filters: %w", err)
	}
	newFilter := func(expression string) filter {
		compile := sync.OnceValue(func() filter {
			// Without a tokenizer, which is slow to load, the filters let fewer matches off.
			program, compileErr := interpreter.CompileFilter(expression, nil)
			return func(finding map[string]any) bool {
				if compileErr != nil {
					return false // what cannot be judged is redacted
				}
				harmless, err := interpreter.EvalFilter(program, finding, map[string]string{"path": ""})
				return err == nil && harmless
			}
		})
		return func(finding map[string]any) bool { return compile()(finding) }
	}

	set := &ruleSet{byKeyword: map[string][]*rule{}}
	placeholder := newFilter(upstream.Filter)
	for _, source := range upstream.GetOrderedRules() {
		// Outside Terraform files, generic-password does that rule's job better.
		if source.Regex == nil || source.RuleID == "hashicorp-tf-password" || source.SkipReport && !isSecretPart(source.RuleID) {
			continue
		}
		var harmless []filter
		if source.Confidence != "high" {
			harmless = append(harmless, placeholder)
		}
		if source.Filter != "" {
			harmless = append(harmless, newFilter(source.Filter))
		}
		pattern := strings.ReplaceAll(source.Regex.String(), codeEnding, proseEnding)
		next := &rule{id: source.RuleID, specificity: source.Specificity, secretGroup: source.SecretGroup, harmless: harmless}
		if source.RuleID == genericRule {
			set.commonWords = sync.OnceValue(func() *ahocorasick.Automaton { return listedWords(source.Filter) })
			next.isOrdinary = set.isOrdinarySetting
		}
		set.add(next, pattern, source.Keywords)
	}
	for _, own := range ownRules {
		set.add(&rule{id: own.id, specificity: 1, isOrdinary: isPlaceholder}, own.pattern, own.keywords)
	}
	set.add(&rule{id: "key-variable", specificity: 1, isOrdinary: set.isOrdinaryKey}, keyVariable, []string{"_key", "salt", "pepper"})
	set.add(&rule{id: "url-token", specificity: 1, isOrdinary: set.isOrdinaryKey}, urlToken, []string{"://"})

	set.keywords, err = ahocorasick.NewBuilder().AddStrings(slices.Sorted(maps.Keys(set.byKeyword))).Build()
	return set, err
})

// genericRule finds a value by a name such as "key" or "token".
const genericRule = "generic-api-key"

// anchoredRules start with one of their keywords, and those are common enough for it to matter.
var anchoredRules = []string{
	genericRule, "generic-password", "aws-secret-access-key",
	"url-password", "url-token", "authorization-header", "secret-variable", "key-variable", "quoted-password",
}

func (s *ruleSet) add(rule *rule, pattern string, keywords []string) {
	if rule.anchored = slices.Contains(anchoredRules, rule.id); rule.anchored {
		pattern = `^(?:` + pattern + `)`
	}
	rule.pattern = lazily(pattern)

	for _, keyword := range keywords {
		s.byKeyword[keyword] = append(s.byKeyword[keyword], rule)
	}
}

// isSecretPart tells the secret parts of a credential from its user name or host. betterleaks
// reports a part only beside the others, but a transcript may show each alone.
func isSecretPart(id string) bool {
	return slices.ContainsFunc([]string{"-secret", "-passphrase", "-security-token", "-consumer-key"}, func(word string) bool {
		return strings.Contains(id, word)
	})
}

// ownRules cover what shells and terminals show, and source files do not. A value that starts
// with $, <, { or [ is a variable, a placeholder or one of our marks.
var ownRules = []struct {
	id       string
	keywords []string
	pattern  string
}{
	{"url-password", []string{"://"}, `://[^\s:/@'"\x60\[]*:([^\s/@'"\x60$<{\[%][^\s/'"\x60]*|%[0-9A-Fa-f]{2}[^\s/'"\x60]*)@[\w\[]`},
	{"authorization-header", []string{"authorization"}, `(?i)authorization\\?["']?[ \t]*[:=,][ \t]*\\?["']?(?:bearer|basic|token)[ \t]+([\w~+/.=-]{12,})`},
	{
		"secret-variable", []string{"pass", "_pass=", "sql_pwd=", "db_pwd=", "secret", "token", "api", "access", "private"},
		secretVariable + `=` + shellValue,
	},
	{"quoted-password", []string{"passw"}, `(?i)passw(?:or)?d\\?["']?[ \t]*[:=][ \t]*\\?["']([^\s"'\\$<{\[%*][^\s"'\\]{5,})\\?["']`},
	{"secret-option", []string{"-password", "-token", "-secret", "-api-key"}, `--(?:[a-z]+-)?(?:password|token|secret|api-key)(?:=` + shellValue + `| ([A-Za-z]*[0-9][^\s'"\x60;]{5,}))`},
	{"secret-option", []string{"mysql", "mariadb"}, `\b(?:mysql|mariadb)[\w-]*[^\n;|&]{0,200}? -p` + shellValue},
	{"secret-option", []string{"sshpass", " login "}, `(?:\bsshpass|\b(?:docker|podman|helm registry) login[^\n;|&]{0,200}?) -p ?` + shellValue},
	{"secret-option", []string{"redis-cli"}, `\bredis-cli[^\n;|&]{0,200}? (?:-a|--pass) ` + shellValue},
	// A list of variables, as Kubernetes and ECS have it, keeps a name and its value apart.
	{
		"secret-variable-entry", []string{"value: ", `"value":`},
		`\bname"?: ?"?\w*` + secretVariable + `"?,?[-+\s]{0,40}"?value"?: ?` + shellValue,
	},
	{"cookie-header", []string{"cookie: "}, `\b(?:Set-)?Cookie: ([\w.-]+=[^\s'"\x60$<{\[][^\n'"\x60]{7,})`},
	{"xml-password", []string{"<password>"}, `(?i)<password>([^\s<$\[{][^\n<]{3,})</password>`},
	// A private key in base64, as Kubernetes holds it. The middle is "PRIVATE KEY" at each of three offsets.
	{
		"private-key", []string{"ls0tls1crudjti"},
		`LS0tLS1CRUdJTi[A-Za-z0-9+/]{0,16}(?:UFJJVkFURSBLRV|BSSVZBVEUgS0VZ|QUklWQVRFIEtFW)[A-Za-z0-9+/=]+`,
	},
	// head, tail, an agent's cuts and our own leave half a key, which may end in the middle of a line.
	{
		"private-key", keyKeywords,
		`(-----BEGIN` + keyLabel + `(?:(?:` + keyGap + keyLine + `)+(?:` + keySpace + keyText + `{4,})?|` + keyHeaders + keySpace + keyText + `{16,}))(?:[^A-Za-z0-9+/= ]|$)`,
	},
	{"private-key", keyKeywords, `-----BEGIN` + keyLabel + `(?:` + keyGap + keyLine + `)+`},
	{"private-key", keyKeywords, `(?:` + keyLine + keyGap + `)+-----END` + keyLabel},
}

const (
	secretVariable = `(?:PASSWORD|PASSWD|PASSPHRASE|_PASS|(?:SQL|DB)_PWD|SECRET|TOKEN|(?:API|ACCESS|SECRET|PRIVATE)_?KEY)`
	// urlToken stands where a user's name would, as forges take it.
	urlToken    = `://([\w-]{20,})@[\w\[]`
	keyVariable = `(?:_KEY(?:_BASE)?|SALT|PEPPER)=` + shellValue

	shellValue = `(?:"([^"\n$<{\[][^"\n]{5,})"|'([^'\n$<{\[][^'\n]{5,})'|([^\s'"\x60$<{\[(=\\%*][^\s'"\x60;]{5,}))`
	keyLabel   = `[ A-Z0-9]*PRIVATE KEY(?: BLOCK)?-----`
	keyText    = `[A-Za-z0-9+/=]`
	keyLine    = keyText + `{40,}`
	keySpace   = `(?:\s|\\[rn])*`
	keyHeaders = `(?:` + keySpace + `[\w-]+: [^\n\\]*)*`
	// Between two lines of a key there may be headers, indentation, a file's name or a line number.
	keyGap = `(?s:.{0,100}?)`
)

var keyKeywords = []string{"private key-----", "private key block-----"}
