package redact

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"provenance/internal/base/lazy"
	"provenance/internal/parse/shell"
	"provenance/internal/privacy/touch"
)

// A command line may spell a secret out, as "echo KEY=... >> .env" does. This file finds it and takes it out.

type secretText struct {
	text string
	why  reason
}

// secretTexts returns what a call spells out of an excluded file's contents, or of a secret that it stores.
func (r *Redactor) secretTexts(t touch.Touch) ([]string, reason) {
	texts, why := r.candidateTexts(t)

	return slices.DeleteFunc(texts, func(text string) bool {
		return strings.TrimSpace(text) == "" || namesTarget(t, text)
	}), why
}

func (r *Redactor) candidateTexts(t touch.Touch) ([]string, reason) {
	if r.writesExcluded(t) {
		return slices.Clone(t.Texts), excludedFile
	}

	last := lastCommand(t)
	if values, stores := storedSecrets(last); stores {
		return append(values, last.Input), secretCommand
	}

	// A program that is not known, such as patch, may put its input or an argument in the file that it names.
	if last.Source == "" && slices.ContainsFunc(t.Reads, r.Excludes) {
		return append(r.generatedOperands(last), last.Input), excludedFile
	}
	return nil, ""
}

// lastCommand returns the program of a touch, without those that are piped into it. A tool's is empty.
func lastCommand(t touch.Touch) shell.Command {
	if len(t.Commands) == 0 {
		return shell.Command{}
	}
	return t.Commands[len(t.Commands)-1]
}

// namesTarget is for the programs that take their file's name where others take text.
func namesTarget(t touch.Touch, text string) bool {
	isNamed := func(file string) bool { return path.Base(file) == path.Base(text) }
	return !strings.ContainsAny(text, "= \n") && slices.ContainsFunc(t.Writes, isNamed)
}

// generatedOperands returns those that look like a secret. A hash has one case, and a path has slashes.
func (r *Redactor) generatedOperands(command shell.Command) []string {
	return slices.DeleteFunc(command.Operands(), func(operand string) bool {
		return !hasBothCases(operand) || strings.Contains(operand, "/") || !r.rules.mayBeGenerated(operand)
	})
}

var assignment = lazy.Regexp(`\b([A-Z][A-Z0-9_]*)=["']?([^\s"';]+)`)

// assignedValues returns what a command line puts in variables, from where envsubst or env may write it to a file.
func (r *Redactor) assignedValues(line string) (values []string) {
	for _, match := range assignment().FindAllStringSubmatch(line, -1) {
		name, value := match[1], match[2]
		if !isOrdinaryName(name) && r.rules.mayBePassword(value) && !r.Excludes(value) {
			values = append(values, value)
		}
	}
	return values
}

// withoutTexts takes texts out of a command line. Where quotes or variables keep one from being
// found, all of the line goes, but for its commits: they are what ties a commit to this call.
func withoutTexts(line string, texts []secretText, touches []touch.Touch) string {
	const shortest = 4 // less is a bracket or a format, and would be found all over
	if line == "" {
		return ""
	}

	// The longest go first, since one may hold another.
	slices.SortStableFunc(texts, func(a, b secretText) int { return cmp.Compare(len(b.text), len(a.text)) })

	original := line
	for _, secret := range texts {
		text := strings.TrimSpace(secret.text)
		escaped := strings.ReplaceAll(text, "\n", `\n`)

		switch {
		case len(text) < shortest:
		case strings.Contains(original, text):
			line = strings.ReplaceAll(line, text, string(secret.why))
		case strings.Contains(original, escaped):
			line = strings.ReplaceAll(line, escaped, string(secret.why))
		default:
			return string(secret.why) + commitsIn(touches)
		}
	}
	return line
}

// commitsIn returns a line for each "git commit" of a call.
func commitsIn(touches []touch.Touch) string {
	var lines strings.Builder
	for _, t := range touches {
		subcommand, args, _ := lastCommand(t).Git()
		if subcommand != "commit" {
			continue
		}

		lines.WriteString("\ngit commit")
		for _, arg := range args {
			lines.WriteString(" '" + strings.ReplaceAll(arg, "'", `'\''`) + "'")
		}
	}
	return lines.String()
}
