package markup

import (
	"fmt"
	"html/template"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"provenance/internal/testenv"
)

func TestProse(t *testing.T) {
	for _, test := range []struct{ rule, text, want string }{
		{"a paragraph keeps its lines", "a\n  b\n\nc", "<p>a\n  b</p><p>c</p>"},
		{"spans nest in strong text", "**use `x`** *now*", "<p><strong>use <code>x</code></strong> <em>now</em></p>"},
		{"stars in code and globs are text", "`**a**` 2*3*4 *.go *.md", "<p><code>**a**</code> 2*3*4 *.go *.md</p>"},
		{"a link is text that hides nothing", "[a](/b) <i>", `<p>a <span class="address muted">(/b)</span> &lt;i&gt;</p>`},
		{"an address is not repeated, and a call is no link", "[a.b](a.b) f[i](x.y)", "<p>a.b f[i](x.y)</p>"},
		{"a heading ends a paragraph", "a\n## b\n---", "<p>a</p><h3>b</h3><hr>"},
		{"a fence is coloured", "```go\nreturn\n\n# a\n```\nb", "<pre><code><span class=\"k\">return</span>\n\n# a</code></pre><p>b</p>"},
		{"a shorter fence does not close", "````\n```\n````", "<pre><code>```</code></pre>"},
		{"an open fence takes the rest", "```\na", "<pre><code>a</code></pre>"},
		{"text behind a fence's marks is kept", "```error: no cart\na\n```", "<pre><code>error: no cart\na</code></pre>"},
		{"a pasted diff keeps its plus", "- a\n+ b", "<ul><li><p>a</p></li></ul><p>+ b</p>"},
		{"strong text ends at the next two stars or not at all", "**a **b *c* d**", "<p>**a <strong>b <em>c</em> d</strong></p>"},
		{"lists nest", "- a\n  - b\n- c\nd", "<ul><li><p>a</p><ul><li><p>b</p></li></ul></li><li><p>c</p></li></ul><p>d</p>"},
		{"items keep their numbers", "3. a\n\n7. b", `<ol><li value="3"><p>a</p></li><li value="7"><p>b</p></li></ol>`},
		{"a quotation holds blocks", "> a\n>\n> b", "<blockquote><p>a</p><p>b</p></blockquote>"},
		{"a table needs its rule", "a | b\nc | d", "<p>a | b\nc | d</p>"},
		{
			"an escaped bar stays in its cell", "| a | b |\n|---|:-:|\n| `x\\|y` | |",
			`<div class="scroll"><table><tr><th>a</th><th>b</th></tr><tr><td><code>x|y</code></td><td></td></tr></table></div>`,
		},
	} {
		if got := string(Prose(test.text)); got != test.want {
			t.Errorf("%s: got %q, want %q", test.rule, got, test.want)
		}
	}
}

func TestCode(t *testing.T) {
	brief := strings.NewReplacer(`<span class="`, "‹", `">`, ":", "</span>", "›", "&#34;", `"`, "&#39;", "'")
	for _, test := range []struct{ rule, name, text, want string }{
		{"each kind of token", "a/b.go", `if f(1, "x") // y`, `‹k:if› ‹f:f›(‹n:1›, ‹s:"x"›) ‹c:// y›`},
		{"a comment's mark in a string is text", "go", `"//\"" x`, `‹s:"//\""› x`},
		{"a keyword is a whole word", "go", "iffy if2", "iffy if2"},
		{"a token is closed at the end of each line", "c", "/* a\nb */ c", "‹c:/* a›\n‹c:b */› c"},
		{"a hunk may start inside a long string", "go", "a`\nreturn", "a`\n‹k:return›"},
		{"an apostrophe opens no string", "a.yml", "a: don't, won't", "a: don't, won't"},
		{"a count is no comment", "sh", "echo $# ${#a} # b", "echo $# ${#a} ‹c:# b›"},
		{"a file may be known by its name", "app/Dockerfile", "FROM a", "‹k:FROM› a"},
		{"an unknown language is plain", "notes.txt", `if "a"`, `if "a"`},
	} {
		if got := brief.Replace(join(Code(test.name, strings.Split(test.text, "\n")))); got != test.want {
			t.Errorf("%s: got %q, want %q", test.rule, got, test.want)
		}
	}
}

func TestAnyTextStaysText(t *testing.T) {
	pieces := append(strings.Fields("` `` ``` * ** - 1. > # | |-| \\ \\| \" ' \"\"\" /* */ // <!-- <b> &amp; if f( é $# [ ](/ ) word"),
		" ", "  ", "\n", "\n", "\n\n", testenv.Markup)
	letters := regexp.MustCompile(`word|owned`)

	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		picked := make([]string, random.IntN(40))
		for i := range picked {
			picked[i] = pieces[random.IntN(len(pieces))]
		}
		text := strings.Join(picked, "")

		name := strings.Fields(languages()[random.IntN(len(languages()))].names)[0]
		lines := strings.Split(text, "\n")
		coloured := Code(name, lines)
		if len(coloured) != len(lines) || textOf(t, join(coloured)) != text {
			t.Fatalf("seed %d: colours as %s changed the text %q", seed, name, text)
		}
		if textOf(t, string(Marked(text, regexp.MustCompile(`<|r`)))) != text {
			t.Fatalf("seed %d: marks changed the text %q", seed, text)
		}

		// Only the line that opens a fence is not shown.
		shown := slices.DeleteFunc(lines, func(line string) bool { return strings.Contains(line, "```") })
		want := len(letters.FindAllString(strings.Join(shown, "\n"), -1))
		if got := len(letters.FindAllString(textOf(t, string(Prose(text))), -1)); got < want {
			t.Fatalf("seed %d: Markdown lost words of %q", seed, text)
		}
	}
}

func join(lines []template.HTML) string {
	var text strings.Builder
	for _, line := range lines {
		fmt.Fprintln(&text, line)
	}
	return strings.TrimSuffix(text.String(), "\n")
}

// textOf fails if some HTML has a tag or an attribute that is not ours, or leaves a tag open.
func textOf(t *testing.T, markup string) string {
	t.Helper()
	ours := strings.Fields("blockquote code div em h3 hr li mark ol p pre span strong table td th tr ul")

	var text strings.Builder
	var open []string
	for tokens := html.NewTokenizer(strings.NewReader(markup)); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		isForeign := func(a html.Attribute) bool { return a.Key != "class" && a.Key != "value" }
		switch {
		case token.Type == html.TextToken:
			text.WriteString(token.Data)
		case !slices.Contains(ours, token.Data) || slices.ContainsFunc(token.Attr, isForeign):
			t.Fatalf("text became the markup %s in %q", token, markup)
		case token.Type == html.StartTagToken && token.Data != "hr":
			open = append(open, token.Data)
		case token.Type == html.EndTagToken && len(open) > 0 && open[len(open)-1] == token.Data:
			open = open[:len(open)-1]
		}
	}
	if len(open) > 0 {
		t.Fatalf("%s is left open in %q", open, markup)
	}
	return text.String()
}

// BenchmarkOddText should show about the same speed for both sizes of each kind.
func BenchmarkOddText(b *testing.B) {
	for _, piece := range []string{"**a `b` ", "*a [b](/c) ", "[a](", "> ", "- ", "|-", "\"\\", "```\n", "a|b\n-|-\n", " - a\n"} {
		for _, count := range []int{500, 5000} {
			text := strings.Repeat(piece, count)
			b.Run(fmt.Sprintf("%q/%d", piece, count), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					Prose(text)
					Code("go", strings.Split(text, "\n"))
				}
			})
		}
	}
}
