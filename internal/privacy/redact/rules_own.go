package redact

// Our own rules cover what shells and terminals show, and source files do not.
// In their patterns \x60 is a backquote, and the first group that matches is the secret.

func (s *ruleSet) addKeyRules() {
	for _, own := range keyRules {
		s.add(&rule{id: own.id, specificity: 1}, own.pattern, own.keywords)
	}
}

func (s *ruleSet) addContextRules() {
	s.addKeywords(&rule{id: "named-secret", scan: s.findNamed}, nameKeywords)
	s.addKeywords(&rule{id: "secret-option", specificity: 1, scan: s.findOptions}, programKeywords())

	for _, own := range contextRules {
		s.add(&rule{id: own.id, specificity: 1, isOrdinary: isPlaceholder}, own.pattern, own.keywords)
	}
	for _, own := range rulesForGeneratedValues {
		s.add(&rule{id: own.id, specificity: 1, isOrdinary: s.isOrdinaryKey}, own.pattern, own.keywords)
	}
}

type ownRule struct {
	id       string
	keywords []string
	pattern  string
}

const (
	// shellValue is in double quotes, in single quotes or in none. One that starts with $, <, { or [
	// is a variable, a placeholder or one of our marks.
	shellValue = `(?:"([^"\n$<{\[][^"\n]{5,})"` +
		`|'([^'\n$<{\[][^'\n]{5,})'` +
		`|([^\s'"\x60$<{\[(=\\%*][^\s'"\x60;]{5,}))`
	// secretVariable is how the name of one ends.
	secretVariable = `(?:PASSWORD|PASSWD|PASSPHRASE|_PASS|(?:SQL|DB)_PWD|SECRET|TOKEN` +
		`|(?:API|ACCESS|SECRET|PRIVATE)_?KEY)`
	// otherArguments stand between a program and the option that has its password.
	otherArguments = `[^\n;|&]{0,200}?`
	// quote may be escaped, as it is inside JSON.
	quote = `\\?["']`
)

// These are the parts of a private key.
const (
	keyLabel   = `[ A-Z0-9]*PRIVATE KEY(?: BLOCK)?-----`
	keyText    = `[A-Za-z0-9+/=]`
	keyLine    = keyText + `{40,}`
	keySpace   = `(?:\s|\\[rn])*`
	keyHeaders = `(?:` + keySpace + `[\w-]+: [^\n\\]*)*`
	// Between two lines of a key there may be headers, indentation, a file's name or a line number.
	keyGap   = `(?s:.{0,100}?)`
	keyLines = `(?:` + keyGap + keyLine + `)+`
	// A key may be cut after some whole lines, or in its first.
	keyCutLater = keyLines + `(?:` + keySpace + keyText + `{4,})?`
	keyCutEarly = keyHeaders + keySpace + keyText + `{16,}`
)

var keyKeywords = []string{"private key-----", "private key block-----"}

var contextRules = []ownRule{
	{
		id:       "url-password",
		keywords: []string{"://"},
		pattern:  `://[^\s:/@'"\x60\[]*:([^\s/@'"\x60$<{\[%][^\s/'"\x60]*|%[0-9A-Fa-f]{2}[^\s/'"\x60]*)@[\w\[]`,
	},
	{
		id:       "authorization-header",
		keywords: []string{"authorization"},
		pattern:  `(?i)authorization\\?["']?[ \t]*[:=,][ \t]*\\?["']?(?:bearer|basic|token)[ \t]+([\w~+/.=-]{12,})`,
	},
	{
		id:       "cookie-header",
		keywords: []string{"cookie: "},
		pattern:  `\b(?:Set-)?Cookie: ([\w.-]+=[^\s'"\x60$<{\[][^\n'"\x60]{7,})`,
	},

	// Variables and settings.
	{
		id:       "secret-variable",
		keywords: []string{"pass", "_pass=", "sql_pwd=", "db_pwd=", "secret", "token", "api", "access", "private"},
		pattern:  secretVariable + `=` + shellValue,
	},
	{
		// A list of variables, as Kubernetes and ECS have it, keeps a name and its value apart.
		id:       "secret-variable-entry",
		keywords: []string{"value: ", `"value":`},
		pattern:  `\bname"?: ?"?\w*` + secretVariable + `"?,?[-+\s]{0,40}"?value"?: ?` + shellValue,
	},
	{
		id:       "quoted-password",
		keywords: []string{"passw"},
		pattern:  `(?i)passw(?:or)?d\\?["']?[ \t]*[:=][ \t]*` + quote + `([^\s"'\\$<{\[%*][^\s"'\\]{5,})` + quote,
	},

	// Addresses of databases, as Go's MySQL driver and Oracle's tools write them.
	{
		id:       "dsn-password",
		keywords: []string{"@tcp(", "@unix("},
		pattern:  `\w:([^\s:'"\x60$<{\[%][^\s'"\x60]{3,})@(?:tcp|unix)\(`,
	},
	{
		id:       "dsn-password",
		keywords: []string{"sqlplus ", "expdp ", "impdp ", "oracle:thin:"},
		pattern:  `(?:(?:sqlplus|expdp|impdp)(?: -\w+)* |oracle:thin:)\w+/([^\s'"\x60$<{\[%@][^\s'"\x60@]{3,})`,
	},

	{
		id:       "dsn-password",
		keywords: []string{":5432", ":3306", ":6379", ":27017", ":1433"},
		pattern:  `(?:^|[\s"'=])\w+:([^\s:/'"\x60$<{\[%@][^\s'"\x60@]{5,})@[\w.-]+:\d{4}`,
	},

	// What a program reads in place of a typed password.
	{
		id:       "secret-input",
		keywords: []string{"sudo -s", "kinit", "-stdin", "--stdin", "passphrase-fd", "with-token"},
		pattern: `(?:echo|printf)(?: -n| ["']%s(?:\\n)?["'])? ` + shellValue + ` *\|` + otherArguments +
			`(?:sudo -S|kinit|passw(?:or)?d.*-stdin|passphrase-fd|with-token)`,
	},
	{
		id:       "secret-input",
		keywords: []string{"sudo -s"},
		pattern:  `sudo -S` + otherArguments + `<<< ?` + shellValue,
	},
}

// keyRules find private keys, of which head, tail, an agent's cuts and our own leave half.
var keyRules = []ownRule{
	{
		// In base64, as Kubernetes holds it. The middle is "PRIVATE KEY" at each of three offsets.
		id:       "private-key",
		keywords: []string{"ls0tls1crudjti"},
		pattern:  `LS0tLS1CRUdJTi[A-Za-z0-9+/]{0,16}(?:UFJJVkFURSBLRV|BSSVZBVEUgS0VZ|QUklWQVRFIEtFW)` + keyText + `+`,
	},
	{
		// The first half, cut in the middle of a line.
		id:       "private-key",
		keywords: keyKeywords,
		pattern:  `(-----BEGIN` + keyLabel + `(?:` + keyCutLater + `|` + keyCutEarly + `))(?:[^A-Za-z0-9+/= ]|$)`,
	},
	{
		// The first half, in whole lines.
		id:       "private-key",
		keywords: keyKeywords,
		pattern:  `-----BEGIN` + keyLabel + keyLines,
	},
	{
		// The second half.
		id:       "private-key",
		keywords: keyKeywords,
		pattern:  `(?:` + keyLine + keyGap + `)+-----END` + keyLabel,
	},
}

// rulesForGeneratedValues match where ordinary values stand too, and so take only one that looks generated.
var rulesForGeneratedValues = []ownRule{
	{
		id:       "key-variable",
		keywords: []string{"_key", "salt", "pepper"},
		pattern:  `(?:_KEY(?:_BASE)?|SALT|PEPPER)=` + shellValue,
	},
	{
		// Forges take a token where a user's name would stand.
		id:       "url-token",
		keywords: []string{"://"},
		pattern:  `://([\w-]{20,})@[\w\[]`,
	},
}
