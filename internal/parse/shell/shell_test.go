package shell

import (
	"fmt"
	"strings"
	"testing"
)

// outline gives each command's words, with a ! if it is decisive, and then whatever else is known of it.
func outline(commands []Command) string {
	var parts []string
	for _, c := range commands {
		text := strings.Join(c.Args, " ")
		if c.Decisive {
			text += "!"
		}
		if c.Dir != "" {
			text += " in " + c.Dir
		}
		if c.Input != "" {
			text += fmt.Sprintf(" given %q", c.Input)
		}
		words := []string{text}
		for _, redirect := range c.Redirects {
			words = append(words, []string{"<", ">", ">>", "2>"}[redirect.Mode]+redirect.Path)
		}
		parts = append(parts, strings.Join(words, " "))
	}
	return strings.Join(parts, "; ")
}

func TestParse(t *testing.T) {
	for line, want := range map[string]string{
		`a && b`:                                 `a!; b!`,
		`a; b`:                                   `a; b!`,
		`a || true`:                              `a; true`,
		`a || { echo no; exit 1; }`:              `a!; echo no; exit 1`,
		`a 2>&1 | b`:                             `a; b!`,
		`set -euo pipefail; a | b; c && d; e`:    `a!; b!; c; d; e!`,
		`set -e; { a; b; } || exit 1`:            `a; b!; exit 1`,
		`set -e; out=$(a; b)`:                    `a; b!`,
		`set -e; for i in 1; do a && b; done; c`: `a; b; c!`,
		`bash -ec 'a; b' && c`:                   `a!; b!; c!`,
		`! a`:                                    `a`,
		`a &`:                                    `a`,
		`if a; then b; fi`:                       `a; b`,
		`out=$(a)`:                               `a!`,
		`echo "$(a)"`:                            `a; echo $(…)!`,
		`cd x && (cd y; a) && b`:                 `a! in x/y; b! in x`,
		`T="go test"; export P=./x; $T "$P" $Q`:  `export P; go test ./x $Q!`,
		`for f in a b; do cat $f; done`:          `cat a b`,
		`A=1 env B=2 timeout -k 1 9 nice -n 2 a`: `a!`,
		`uv run --with x a; mise exec go -- b`:   `a; b!`,
		`command -v a`:                           `command -v a!`,
		`bash -lc 'cd x && a' | b`:               `a in x; b!`,
		`bash -o pipefail -c 'a | b'`:            `a!; b!`,
		`sh -c 'a "$2" $1' _ b c`:                `a c b!`,
		`sh test.sh`:                             `./test.sh!`,
		"bash -e <<EOF\na\nb\nEOF":               `a!; b!`,
		"X=1; cat >f <<'EOF'\n$X\nEOF":           `cat! given "$X\n" >f`,
		"X=1; cat <<EOF | tee f\n$X\nEOF":        `cat given "1\n"; tee f! given "1\n"`,
		`{ a; b; } >f 2>g`:                       `a >f 2>g; b! >>f 2>g`,
		`printf '%s\n' a b | c`:                  `printf %s\n a b; c! given "a\nb\n"`,
		`await tools.exec_command({cmd: "a b"})`: `; a b`,
		`python3 -c "run(['a', 'b c'])"`:         `python3 -c run(['a', 'b c'])!; a b c`,
		"a\necho 'unclosed":                      `a; `,
	} {
		if got := outline(Parse(line)); got != want {
			t.Errorf("%s\n got %s\nwant %s", line, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`a=x; a=$a$a; cd "$a" && bash -c "eval 'echo {1..9} ${a:1}' <(b)" | tee >(c) <<<$((1+2))`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, command := range Parse(text) {
			command.Prints()
			if subcommand, _, _ := command.Git(); subcommand != "" && command.Program() != "git" {
				t.Errorf("%q is not git", command.Args)
			}
		}
	})
}
