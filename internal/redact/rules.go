package redact

import (
	"fmt"
	"maps"
	"regexp"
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
	harmless    []filter
}

type compiled struct {
	*regexp.Regexp
	// spansLines is true when a match may cover any number of lines.
	spansLines bool
}

// filter reports whether a match is known to be no secret, such as a placeholder.
type filter func(finding map[string]any) bool

type ruleSet struct {
	keywords  *ahocorasick.Automaton
	byKeyword map[string][]*rule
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
		set.add(&rule{source.RuleID, source.Specificity, source.SecretGroup, lazily(pattern), harmless}, source.Keywords)
	}
	for _, own := range ownRules {
		set.add(&rule{id: own.id, specificity: 1, pattern: lazily(own.pattern)}, own.keywords)
	}
	set.keywords, err = ahocorasick.NewBuilder().AddStrings(slices.Sorted(maps.Keys(set.byKeyword))).Build()
	return set, err
})

func (s *ruleSet) add(rule *rule, keywords []string) {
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
		"secret-variable", []string{"password", "passwd", "passphrase", "_pass=", "_pwd=", "secret", "token", "_key", "apikey"},
		`(?:PASSWORD|PASSWD|PASSPHRASE|_PASS|(?:SQL|DB)_PWD|SECRET|TOKEN|(?:API|ACCESS|SECRET|PRIVATE)_?KEY)=` + shellValue,
	},
	{"quoted-password", []string{"passw"}, `(?i)passw(?:or)?d\\?["']?[ \t]*[:=][ \t]*\\?["']([^\s"'\\$<{\[%*][^\s"'\\]{5,})\\?["']`},
	{"secret-option", []string{"-password", "-token", "-secret", "-api-key"}, `--(?:[a-z]+-)?(?:password|token|secret|api-key)(?:=` + shellValue + `| ([A-Za-z]*[0-9][^\s'"\x60;]{5,}))`},
	{"secret-option", []string{"mysql", "mariadb"}, `\b(?:mysql|mariadb)[\w-]*[^\n;|&]{0,200}? -p` + shellValue},
	{"secret-option", []string{"sshpass", " login "}, `(?:\bsshpass|\b(?:docker|podman|helm registry) login[^\n;|&]{0,200}?) -p ?` + shellValue},
	{"cookie-header", []string{"cookie: "}, `\b(?:Set-)?Cookie: ([\w.-]+=[^\s'"\x60$<{\[][^\n'"\x60]{7,})`},
	{"xml-password", []string{"<password>"}, `(?i)<password>([^\s<$\[{][^\n<]{3,})</password>`},
	// head, tail, an agent's cuts and our own leave half a key, which may end in the middle of a line.
	{
		"private-key", keyKeywords,
		`(-----BEGIN` + keyLabel + `(?:(?:` + keyGap + keyLine + `)+(?:` + keySpace + keyText + `{4,})?|` + keyHeaders + keySpace + keyText + `{16,}))(?:[^A-Za-z0-9+/= ]|$)`,
	},
	{"private-key", keyKeywords, `-----BEGIN` + keyLabel + `(?:` + keyGap + keyLine + `)+`},
	{"private-key", keyKeywords, `(?:` + keyLine + keyGap + `)+-----END` + keyLabel},
}

const (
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
