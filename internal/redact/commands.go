package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"provenance/internal/shell"
)

// secretPrinters has, for each program, the uses whose job is to print a secret or an environment.
// A use is some words that stand among the arguments in this order. "a|b" is either, "a*" is any
// word that starts so, "*a*" is any that has it in either case, and no word at all is every use.
var secretPrinters = map[string][]string{
	"kubectl oc k microk8s k3s minikube": {
		"get *secret* -o*|--output*|--template*", "get -o*|--output* *secret*", "get --raw *secret*", "extract *secret*",
		"config view --raw|--flatten", "create token", "describe secret|secrets",
		"create secret -o*|--output*", "view-secret", "whoami -t|--show-token", "set env --list",
	},
	"helm":                  {"get values|manifest|all", "secrets view|decrypt"},
	"docker podman nerdctl": {"compose config|convert"},
	"docker-compose":        {"config"},
	"aws": {
		"secretsmanager get-secret-value|batch-get-secret-value|get-random-password", "ssm get-parameter*",
		"sts assume-role*|get-session-token|get-federation-token", "configure get|export-credentials",
		"get-login*|get-authorization-token|get-token|generate-db-auth-token|get-role-credentials|get-password-data",
		"iam create-access-key", "kms decrypt|generate-data-key", "lambda get-function|get-function-configuration",
		"ec2 create-key-pair", "apigateway get-api-key* --include-value*",
	},
	"gcloud": {"secrets versions access", "print-access-token|print-identity-token", "keys create", "get-key-string"},
	"az": {
		"keyvault secret show|download|set", "get-access-token", "keys list", "credential show|reset", "create-for-rbac",
		"show-connection-string|list-keys|list-publishing-*", "appsettings list",
	},
	"vault bao":                       {"read|login|unwrap", "kv get", "token create|lookup", "print token", "operator init"},
	"op":                              {"read|inject|signin", "item|document get"},
	"bw rbw lpass":                    {"get|show|unlock|export|generate", "list items"},
	"pass gopass":                     {""},
	"keepassxc-cli":                   {"show|export"},
	"security":                        {"find-generic-password|find-internet-password|dump-keychain"},
	"secret-tool keyring":             {"lookup|search|get"},
	"gpg gpg2 age rage agenix sops":   {"-d|--decrypt|decrypt|--export-secret-*"},
	"age-keygen pwgen mkpasswd":       {""},
	"sops":                            {"exec-env|exec-file"},
	"systemd-creds":                   {"cat|decrypt"},
	"ansible-inventory":               {"--list|--host|--vars"},
	"wg":                              {"genkey|genpsk|showconf"},
	"openssl":                         {"rand|genrsa|genpkey", "enc -d"},
	"ansible-vault":                   {"view|decrypt"},
	"rails rake":                      {"credentials:show|credentials:fetch|secret", "runner *credentials*"},
	"php":                             {"artisan key:generate --show", "-i|--info"},
	"gh glab":                         {"auth token", "auth status -t|--show-token", "variable get|export"},
	"git":                             {"credential|credential-* fill|get", "config *token*|*password*|*secret*"},
	"npm pnpm yarn":                   {"token create", "config get //*|_auth*|npmAuth*"},
	"heroku":                          {"config|config:get|auth:token|pg:credentials*|redis:credentials|authorizations:create"},
	"fly flyctl":                      {"auth token", "tokens create"},
	"doppler infisical":               {"secrets|export"},
	"aws-vault":                       {"export"},
	"credstash":                       {"get|getall"},
	"cf eb pm2":                       {"env|printenv"},
	"vercel":                          {"env pull"},
	"stripe rclone":                   {"config --list|show|dump"},
	"dotnet":                          {"user-secrets list"},
	"argocd":                          {"initial-password"},
	"chamber":                         {"read|export|env"},
	"railway":                         {"variables"},
	"netlify":                         {"env:get|env:list"},
	"supabase":                        {"status", "api-keys"},
	"firebase":                        {"functions:secrets:access|functions:config:get|login:ci"},
	"terraform tofu terragrunt":       {"output -raw|-json", "show -json", "state pull", "console"},
	"pulumi":                          {"--show-secrets", "config get"},
	"dotenv dotenvx":                  {"list|get|-p"},
	"direnv":                          {"export|dump"},
	"mise":                            {"env"},
	"systemctl tmux":                  {"show-environment|showenv", "show *environment*"},
	"jq":                              {"-n env|env.*|$ENV*"},
	"launchctl":                       {"getenv"},
	"ps":                              {"e|eww|axe|axeww|auxe|auxew|auxeww|auxwwe|-E"},
	"get-childitem gci dir ls":        {"env:*|Env:*"},
	"get-secret get-azkeyvaultsecret": {""},
}

// secretStorers has the uses whose arguments, or input, are a secret.
var secretStorers = map[string][]string{
	"kubectl oc":                            {"create secret", "patch secret", "set env"},
	"gh glab":                               {"secret set", "auth login"},
	"vault bao":                             {"kv put|patch", "write|login"},
	"aws":                                   {"secretsmanager create-secret|put-secret-value|update-secret", "ssm put-parameter", "configure set"},
	"gcloud":                                {"secrets create|add"},
	"az":                                    {"keyvault secret set"},
	"heroku":                                {"config:set"},
	"netlify":                               {"env:set"},
	"vercel":                                {"env add"},
	"eb":                                    {"setenv"},
	"railway":                               {"variables --set|set"},
	"op":                                    {"item create|edit"},
	"chpasswd":                              {""},
	"wrangler":                              {"secret put"},
	"docker podman":                         {"secret create", "login --password-stdin"},
	"pulumi":                                {"config set"},
	"npm pnpm yarn":                         {"set"},
	"dotnet":                                {"user-secrets set"},
	"pass gopass":                           {"insert"},
	"security":                              {"add-generic-password|add-internet-password"},
	"fly flyctl doppler infisical supabase": {"secrets set"},
}

// byProgram turns a table of uses into one that has each program apart.
func byProgram(table map[string][]string) func() map[string][]string {
	return sync.OnceValue(func() map[string][]string {
		uses := map[string][]string{}
		for programs, listed := range table {
			for program := range strings.FieldsSeq(programs) {
				uses[program] = append(uses[program], listed...)
			}
		}
		return uses
	})
}

var printers, storers = byProgram(secretPrinters), byProgram(secretStorers)

// argumentsAfter returns what follows the words of the first use that a command fits.
func argumentsAfter(uses map[string][]string, command shell.Command) (rest []string, fits bool) {
	for _, use := range uses[strings.ToLower(command.Program())] {
		rest, fits = command.Args[1:], true
		for word := range strings.FieldsSeq(use) {
			at := slices.IndexFunc(rest, func(arg string) bool { return fitsWord(word, arg) })
			rest = rest[at+1:]
			fits = fits && at >= 0
		}
		if fits && !slices.Contains(command.Args, "--help") {
			return rest, true
		}
	}
	return nil, false
}

func fitsWord(word, arg string) bool {
	for choice := range strings.SplitSeq(word, "|") {
		start, isOpen := strings.CutSuffix(choice, "*")
		part, isAnywhere := strings.CutPrefix(start, "*")
		switch {
		case arg == choice:
			return true
		case isAnywhere && strings.Contains(strings.ToLower(arg), part):
			return true
		case isOpen && strings.HasPrefix(arg, start):
			return true
		}
	}
	return false
}

// storedSecrets returns the arguments that a command may be handing to a store of secrets.
func storedSecrets(command shell.Command) (values []string, stores bool) {
	const valued = " -b -w --body --value --secret-string --secret -p --patch "
	rest, stores := argumentsAfter(storers(), command)

	for i, arg := range rest {
		_, value, isPair := strings.Cut(strings.TrimPrefix(arg, "--from-literal="), "=")
		followsOption := i > 0 && strings.Contains(valued, " "+rest[i-1]+" ")
		followsName := i > 0 && isSecretName(rest[i-1]) && !strings.HasPrefix(arg, "-")
		switch {
		case followsOption || (followsName && !isPair):
			values = append(values, arg)
		case isPair && (!strings.HasPrefix(arg, "-") || strings.HasPrefix(arg, "--from-literal=")):
			values = append(values, value)
		}
	}
	return values, stores
}

// printsSecrets reports whether a command's job is to print a secret, or the environment.
func printsSecrets(command shell.Command) bool {
	_, isListed := argumentsAfter(printers(), command)
	if isListed || asksForSecret(command) || programPrintsSecrets(command.Source) {
		return true
	}

	operands := command.Operands()
	if slices.Contains(operands, "/dev/urandom") && len(command.Filters) > 0 {
		return true // this is how a password is made up
	}

	switch strings.ToLower(command.Program()) {
	case "env":
		return true // with a command to run, it would have been unwrapped
	case "printenv":
		return len(operands) == 0 || slices.ContainsFunc(operands, func(name string) bool { return !isOrdinaryName(name) })
	case "docker", "podman", "nerdctl":
		return slices.Contains(operands, "inspect") && mayShowEnvironment(command.Args)
	case "set":
		return len(command.Args) == 1
	case "export", "declare", "typeset":
		return len(operands) == 0 || slices.Contains(command.Args, "-p")
	case "echo", "printf", "cat", "write-output", "write-host":
		return namesSecretVariable(variable(), strings.Join(operands, " ")+" "+expandedInput(command))
	default:
		return false
	}
}

// asksForSecret is for the programs that are not listed. It reports whether a command's first words
// say that it gets a secret, as "consul kv get db/password" and "make print-token" do.
func asksForSecret(command shell.Command) bool {
	const (
		maxWords = 5
		verbs    = " get show read view reveal print export dump fetch access output create generate auth "
		nouns    = " secret secrets password passwords token credential credentials creds "
		// These take prose, patterns or packages, or list secrets by name alone.
		others = " echo printf grep egrep rg ag sed awk find ls cat mkdir touch rm cp mv git gh glab go cargo pytest" +
			" kubectl oc k "
	)
	// A bare verb is no program, but the rest of a line such as "kubectl get secrets".
	if isAmong(others+verbs, command.Program()) || slices.Contains(command.Args, "--help") {
		return false
	}

	words := wordsOf(command.Program())
	operands := command.Operands()
	for _, operand := range operands[:min(len(operands), maxWords)] {
		if isFileOrProse := strings.ContainsAny(operand, ". \n"); !isFileOrProse {
			words = append(words, wordsOf(operand)...)
		}
	}

	hasOneOf := func(list string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return isAmong(list, word) })
	}
	asks := hasOneOf(" decrypt ") || (hasOneOf(verbs) && hasOneOf(nouns))
	return asks && !hasOneOf(" test tests ")
}

// mayShowEnvironment is for "docker inspect", which shows it unless a format chooses something else.
func mayShowEnvironment(args []string) bool {
	at := slices.IndexFunc(args, func(arg string) bool { return strings.Contains(arg, "{{") })
	return at < 0 || strings.Contains(args[at], "Env") || strings.Contains(args[at], "json") || strings.Contains(args[at], "Config}")
}

// expandedInput is a command's input, unless that goes to a file, as a script does that is being written.
func expandedInput(command shell.Command) string {
	if len(command.Redirects) > 0 || strings.Count(command.Input, "\n") > 1 {
		return ""
	}
	return command.Input
}

var (
	variable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$(?:env:)?(\w+)`) })
	// These two are for Python, JavaScript, Ruby, Perl and PHP.
	variableInProgram = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:\benviron|\bgetenv|\bprocess\.env|\bENV)(?:\.get|\.fetch)?[.\[({]["']?(\w+)`)
	})
	makesSecret = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:print|log)\((?:secrets\.token_|keyring\.get_|[\w.()'"]*randomBytes\()`)
	})
	wholeEnvironment = sync.OnceValue(func() *regexp.Regexp {
		const printing = `\b(?:print|pprint|log|dumps|dir|table|stringify|entries|keys|puts|pp?|print_r|var_dump|in)[( ]\s*(?:dict\(|sorted\()?`
		const environment = `(?:os\.environ|process\.env|ENV|%ENV|\$_ENV|getenv\(\))`
		return regexp.MustCompile(printing + environment + `\s*(?:[),:;]|$)|^` + environment + `$|environ\.items\(|ENV\.(?:each|to_h)|env\.toObject\(`)
	})
)

func programPrintsSecrets(source string) bool {
	if makesSecret().MatchString(source) {
		return true
	}
	if !strings.Contains(source, "env") && !strings.Contains(source, "ENV") {
		return false
	}
	return wholeEnvironment().MatchString(source) || namesSecretVariable(variableInProgram(), source)
}

func namesSecretVariable(pattern *regexp.Regexp, text string) bool {
	return slices.ContainsFunc(pattern.FindAllStringSubmatch(text, -1), func(match []string) bool {
		// A name in small letters is a script's own, such as the $key of a loop.
		return match[1] == strings.ToUpper(match[1]) && isSecretName(match[1])
	})
}
