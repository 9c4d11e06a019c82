package markup

import (
	"path"
	"slices"
	"strings"
	"sync"
)

// language is as much of a syntax as it takes to colour comments, strings, numbers and keywords.
type language struct {
	// names are the extensions of its files, their whole names, and what a Markdown fence calls it.
	names string
	// comment runs to the end of the line, and blockComment to its second mark.
	comment      string
	blockComment [2]string
	// Each of quotes encloses a string within a line, and each of longQuotes one that may span lines.
	quotes     string
	longQuotes []string
	keywords   string

	isKeyword map[string]bool
}

const (
	cKeywords = "break case const continue default do else enum false for if null return static switch true void while "
	// objectKeywords are those that most languages with classes add.
	objectKeywords = cKeywords + "catch class extends final finally implements import interface new private protected public " +
		"super this throw try "
)

var cComment = [2]string{"/*", "*/"}

var languages = sync.OnceValue(func() []language {
	all := []language{
		{
			names: "go golang", comment: "//", blockComment: cComment, quotes: `"'`, longQuotes: []string{"`"},
			keywords: "break case chan const continue default defer else fallthrough false for func go goto if import " +
				"interface map nil package range return select struct switch true type var",
		},
		{
			names:   "js jsx mjs cjs ts tsx mts cts javascript typescript vue svelte",
			comment: "//", blockComment: cComment, quotes: `"'`, longQuotes: []string{"`"},
			keywords: objectKeywords + "as async await delete export from function in instanceof let of readonly type typeof " +
				"undefined var yield",
		},
		{
			names: "py pyi python bzl", comment: "#", quotes: `"'`, longQuotes: []string{`"""`, "'''"},
			keywords: "False None True and as assert async await break class continue def del elif else except finally for " +
				"from global if import in is lambda not or pass raise return try while with yield",
		},
		{
			names: "rs rust", comment: "//", blockComment: cComment, quotes: `"`, // an apostrophe may start a lifetime
			keywords: "Self as async await break const continue crate dyn else enum false fn for if impl in let loop match mod " +
				"move mut pub ref return self static struct super trait true type unsafe use where while",
		},
		{
			names: "c h cc cpp cxx hpp c++ m mm proto zig", comment: "//", blockComment: cComment, quotes: `"'`,
			keywords: objectKeywords + "auto bool char define delete double endif extern float ifdef ifndef include inline int long " +
				"namespace nullptr sizeof struct template typedef union unsigned using virtual",
		},
		{
			names:   "java kt kts kotlin cs csharp scala swift dart groovy gradle php pkl",
			comment: "//", blockComment: cComment, quotes: `"'`, longQuotes: []string{`"""`},
			keywords: objectKeywords + "abstract async await bool boolean def foreach fun func function guard in int let namespace " +
				"nil object override package struct throws using val var when",
		},
		{
			names: "rb ruby rake gemfile rakefile ex exs elixir", comment: "#", quotes: `"'`,
			keywords: "begin case class def defmodule defp do else elsif end ensure false fn if module nil raise require rescue " +
				"return self true unless until when while yield",
		},
		{
			names: "sh bash zsh fish bats shell console ps1 powershell makefile mk dockerfile", comment: "#", quotes: `"'`,
			keywords: "ARG CMD COPY ENV FROM RUN WORKDIR case do done elif else esac exit export fi for function if in local " +
				"return then until while",
		},
		{
			names: "sql", comment: "--", blockComment: cComment, quotes: `'`,
			keywords: sqlKeywords + " " + strings.ToUpper(sqlKeywords),
		},
		{
			names: "lua", comment: "--", quotes: `"'`,
			keywords: "and break do else elseif end false for function if in local nil not or return then true while",
		},
		{names: "yml yaml toml ini cfg conf tf hcl nix", comment: "#", quotes: `"'`, keywords: "false null true"},
		{names: "json jsonc jsonl json5", comment: "//", quotes: `"`, keywords: "false null true"},
		{names: "css scss less", blockComment: cComment, quotes: `"'`},
		{names: "html htm xml svg", blockComment: [2]string{"<!--", "-->"}, quotes: `"`},
	}

	for i := range all {
		all[i].isKeyword = map[string]bool{}
		for keyword := range strings.FieldsSeq(all[i].keywords) {
			all[i].isKeyword[keyword] = true
		}
	}
	return all
})

const sqlKeywords = "alter and as by create delete drop exists from group if in index insert into is join key left limit " +
	"not null on or order primary references select set table update values where with"

// languageOf takes a file's path or a language's name. It returns nil if it knows neither.
func languageOf(name string) *language {
	name = strings.ToLower(path.Base(name))
	name = name[strings.LastIndex(name, ".")+1:]

	for i, known := range languages() {
		if slices.Contains(strings.Fields(known.names), name) {
			return &languages()[i]
		}
	}
	return nil
}
