package redact

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// This file finds a password by its place in a command line, wherever that stands: in a call, a
// prompt, a script or a list of processes. A long option says what it is, and named.go finds it.

// passwordOptions has, for some programs, the options whose value is a password. One that ends in
// ":" takes USER:PASSWORD, and "last" is the last operand.
var passwordOptions = []struct{ programs, options string }{
	{"mysql mysqldump mysqladmin mysqlimport mysqlsh mariadb mariadb-dump sshpass 7z 7za rar unrar", "-p"},
	{"mongo mongosh mongodump mongorestore mongoexport mongoimport cqlsh cypher-shell login", "-p"},
	{"sqlcmd bcp osql isql tsql zip unzip mosquitto_pub mosquitto_sub ipmitool", "-P"}, //nolint:misspell // a broker
	{"ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldappasswd", "-w"},
	{"ldappasswd slappasswd", "-s"},
	{"redis-cli valkey-cli keydb-cli", "-a"},
	{"ssh-keygen", "-N -P"},
	{"openssl", "-k -passin: -passout: -pass: -password:"},
	{"snmpwalk snmpget", "-c -A -X"},
	{"unlock-keychain create-keychain", "-p"},
	{"useradd usermod", "-p"},
	{"xfreerdp", "/p"},
	{"signtool", "/p"},
	{"curl", "-u: -su: -sSu: -fsSLu: -ku: -U: --user: --proxy-user:"},
	{"http https xh", "-a: --auth:"},
	{"lftp smbclient rpcclient", "-u: -U: --user:"},
	{"mosquitto_passwd", "last"}, //nolint:misspell // a broker
	{"htpasswd add_user change_password authenticate_user wpa_passphrase", "last"},
}

var optionsByProgram = sync.OnceValue(func() map[string][]string {
	index := map[string][]string{}
	for _, row := range passwordOptions {
		for program := range strings.FieldsSeq(row.programs) {
			index[program+" "] = append(index[program+" "], strings.Fields(row.options)...)
		}
	}

	// Whatever the program, these follow the name of a user.
	for _, option := range []string{" -u ", " --user ", " --username "} {
		index[option] = []string{"-p", "-P"}
	}
	return index
})

func programKeywords() []string { return slices.Collect(maps.Keys(optionsByProgram())) }

// findOptions returns the passwords among the arguments that follow a program's name.
func (s *ruleSet) findOptions(text string, keyword span, lower string) (secrets []span) {
	program := lower[keyword.start:keyword.end]
	isUserOption := program[0] == ' '
	if !isUserOption && keyword.start > 0 && isNameRune(rune(text[keyword.start-1])) {
		return nil
	}

	options := optionsByProgram()[program]
	args := argumentsAt(text, keyword.end)
	for i := range args {
		for _, option := range options {
			value, found := optionValue(text, args[i:], option)
			if !found {
				continue
			}

			// A port, or a word of a manual, can stand there too.
			like := s.likenessOf(value)
			isWord := like == plain && !isUserOption && option != "last" && s.mayBePassword(value.text)
			isPort := strings.Trim(value.text, digits+":/tcpud") == ""
			if (like >= mixed || isWord) && !isPort {
				secrets = append(secrets, value.span)
			}
		}
	}
	return secrets
}

// optionValue returns the value of an option, if args start with it.
func optionValue(text string, args []literal, option string) (value literal, found bool) {
	if option == "last" {
		return args[0], len(args) == 1
	}

	option, isPair := strings.CutSuffix(option, ":")
	attached, hasOption := strings.CutPrefix(args[0].text, option)
	switch {
	case !hasOption:
		return literal{}, false
	case attached != "":
		value = literalAt(text, args[0].end-len(strings.TrimLeft(attached, "=:")))
	case len(args) > 1:
		value = args[1]
	}

	if isPair {
		at := strings.IndexAny(value.text, ":%,")
		value.start += at + 1
		value.text = value.text[at+1:]
		return value, at >= 0
	}
	return value, true
}

// argumentsAt returns the words from a place to the end of their command.
func argumentsAt(text string, at int) (args []literal) {
	const maxArgs = 24

	for len(args) < maxArgs && at < len(text) {
		rest := text[at:]
		switch {
		case strings.HasPrefix(rest, "\\\n"):
			at += 2
		case isOneOf(rest[0], " \t"):
			at++
		default:
			arg := literalAt(text, at)
			if arg.next == at || (arg.text == "" && !arg.isQuoted) {
				return args
			}
			args = append(args, arg)
			at = arg.next
		}
	}
	return args
}
