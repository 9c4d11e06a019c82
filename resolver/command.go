package resolver

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	// Replays (cherry-pick, rebase, am) are left out: they are never credited to whoever runs them.
	// The separators also fit an argument list in a program: ["git", "commit"].
	committing = sync.OnceValue(func() *regexp.Regexp {
		const gap, value = `[\s'",\[]+`, `(?:'[^']*'|"[^"]*"|[^\s'",])+`
		return regexp.MustCompile(`(?:\bgit(?:\.exe)?(?:` + gap + `(?:-[cC]` + gap + value + `|--[\w-]+(?:=` + value + `)?))*|\bomp)` +
			gap + `(commit|revert|merge|pull)(?:$|[^\w-])`)
	})
	quotedText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\.|'[^']*'|"(?:\\.|[^"\\])*"|['"].*`) })
	// runsText fits what stands before quoted text that is run: a program's string, or a shell's script.
	runsText = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:^|[(\[,:{;&|]|(?:^|\s)\w+\s*=|(?:sh|python3?|node|bun) +-\w*[ce]|eval)\s*f?$`)
	})
	commentOrEcho = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|\s)#|(?:^|[;&|(])\s*(?:echo|man)\s[^;&|(]*$`) })
)

// committingVerbs returns the git subcommands that a command runs and that can make a new commit.
func committingVerbs(command string) (verbs []string) {
	for _, match := range committing().FindAllStringSubmatchIndex(command, 100) {
		before := command[:match[0]]
		if !onlyMentions(before[strings.LastIndexByte(before, '\n')+1:]) {
			verbs = append(verbs, command[match[2]:match[3]])
		}
	}
	return verbs
}

// onlyMentions reports whether what follows the start of a line is mere text, as in: grep "git commit".
func onlyMentions(start string) bool {
	quoted := ""
	bare := quotedText().ReplaceAllStringFunc(start+"\x00", func(text string) string {
		if strings.HasSuffix(text, "\x00") {
			quoted = text
			return ""
		}
		return "_"
	})
	if quoted != "" && !strings.Contains(quoted, "$(") {
		return !runsText().MatchString(bare)
	}
	return quoted == "" && commentOrEcho().MatchString(bare)
}

var (
	quoting     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\\'"]+`) })
	bareMessage = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\s(?:-[a-z]*m +|--message[= ])([^\s;&|)\x00]+)`) })
)

// quotes reports whether a command has subject as a whole argument, or as a whole line of one,
// however the shell made it quote that.
func quotes(command, subject string) bool {
	unquoted := func(text string) string {
		return strings.NewReplacer("\x00$", "$", "\x00`", "`").Replace(quoting().ReplaceAllString(text, "\x00"))
	}
	command, subject = unquoted(strings.ReplaceAll(command, `\n`, "\n"))+"\n", strings.Trim(unquoted(subject), "\x00")
	if subject == "" {
		return false
	}
	for _, opening := range []string{"\x00", "\n"} {
		if strings.Contains(command, opening+subject+"\x00") || strings.Contains(command, opening+subject+"\n") {
			return true
		}
	}
	// A subject of one word needs no quotes.
	return slices.ContainsFunc(bareMessage().FindAllStringSubmatch(command, -1), func(match []string) bool { return match[1] == subject })
}
