package bisect

import (
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strings"

	json "github.com/go-json-experiment/json/v1"

	"provenance/internal/base/lazy"
	"provenance/internal/diagnose/rank"
)

// headerLines is how far down a file says that it is generated, and from what.
const headerLines = 10

var (
	generatedMark = lazy.Regexp(`(?i)generated\b.*do not (?:edit|modify)|@generated\b|\bauto-?generated (?:by|from|file)`)
	lockFile      = lazy.Regexp(`(?:^|/)(?:[^/]*[.-]lock(?:b|\.json|\.yaml)?|npm-shrinkwrap\.json|go\.sum)$`)
	manifest      = lazy.Regexp(`(?:^|/)(?:(?:package|composer)\.json|(?:pyproject|Cargo)\.toml|` +
		`go\.mod|Gemfile|Pipfile|mix\.exs)$`)

	// A comment counts only with a space after its sign, which directives such as //go:build and #if lack.
	comment        = lazy.Regexp(`^\s*(?:(?://+|#)(?:\s.*)?)?\s*$`)
	quotedOrRemark = lazy.Regexp(`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|(?m:(?:^|\s)(?://|# ).*)`)
)

func (f *changedFile) header() string {
	return strings.Join(f.after[:min(len(f.after), headerLines)], "")
}

func isGenerated(f *changedFile) bool {
	return lockFile().MatchString(f.path()) || generatedMark().MatchString(f.header())
}

// sourcesOf returns what a commit changed by hand that a generated file may be made from.
func sourcesOf(generated *changedFile, parts []part) []part {
	stem := func(file string) string {
		name, _, _ := strings.Cut(path.Base(file), ".")
		return name
	}

	handWritten := slices.DeleteFunc(slices.Clone(parts), func(p part) bool {
		return p.file.isGenerated || p.isInert() || rank.IsTest(p.file.path())
	})
	ties := []func(source string) bool{
		func(source string) bool { return strings.Contains(generated.header(), path.Base(source)) },
		func(source string) bool {
			return stem(source) != "" && strings.HasPrefix(stem(generated.path()), stem(source))
		},
		func(string) bool { return len(byFile(handWritten)) == 1 },
	}
	if lockFile().MatchString(generated.path()) {
		ties = []func(string) bool{manifest().MatchString}
	}

	for _, isSource := range ties {
		sources := slices.DeleteFunc(slices.Clone(handWritten), func(p part) bool { return !isSource(p.file.path()) })
		if len(sources) > 0 {
			return sources
		}
	}
	return nil
}

// isInert is true of a document, and of comments and blank lines in code.
func (p part) isInert() bool {
	file := p.file.path()
	if p.isFile || !rank.IsCode(file) {
		return rank.IsDocumentation(file) && !rank.IsTest(file)
	}
	return !slices.ContainsFunc(p.changedCode(), func(line string) bool { return !comment().MatchString(line) })
}

// canParse reports whether the files may be well-formed without some parts. A file is judged only if both its
// whole versions pass, since the check is rough.
func canParse(parts []part) bool {
	for _, ofFile := range byFile(parts) {
		file := ofFile[0].file
		if !file.hasLineParts() || parses(file.path(), file.contentWithout(ofFile)) {
			continue
		}
		if parses(file.path(), strings.Join(file.before, "")) && parses(file.path(), strings.Join(file.after, "")) {
			return false
		}
	}
	return true
}

func parses(file, content string) bool {
	switch extension := path.Ext(file); {
	case extension == ".go":
		_, err := parser.ParseFile(token.NewFileSet(), file, content, parser.SkipObjectResolution)
		return err == nil
	case extension == ".json":
		return json.Valid([]byte(content))
	case rank.IsCode(file):
		return bracketsBalance(quotedOrRemark().ReplaceAllString(content, ""))
	}
	return true
}

func bracketsBalance(code string) bool {
	const opening, closing = "([{", ")]}"

	var open []int
	for _, r := range code {
		if kind := strings.IndexRune(opening, r); kind >= 0 {
			open = append(open, kind)
		} else if kind := strings.IndexRune(closing, r); kind >= 0 {
			if len(open) == 0 || open[len(open)-1] != kind {
				return false
			}
			open = open[:len(open)-1]
		}
	}
	return len(open) == 0
}
