package script

import (
	"fmt"
	"strings"
	"testing"
)

var programs = map[string]string{
	`text(await tools.run({cmd: "a\n\u00e9\ud83d\ude00\x41\'", "dir": 'b'}))`:                   `run {"cmd":"a\né😀A'","dir":"b"}`,
	"const p = `x ${1 + 1}\\n`; await tools.patch(p + String.raw`\\n`)":                         `patch "x 2\n\\n"`,
	`await Promise.all(["a", "b"].map(cmd => tools.run({cmd})))`:                                `run {"cmd":"a"}; run {"cmd":"b"}`,
	`for (const [cmd, n] of [["a", 1]]) await tools.run({...{n}, cmd})`:                         `run {"cmd":"a","n":1}`,
	`await run("a"); async function run(cmd, n = 2) { return tools["run"]({cmd, n}) }`:          `run {"cmd":"a","n":2}`,
	`const all = ["a"]; all.push("b"); return tools.run(all.join(" && "))`:                      `run "a && b"`,
	"await tools.run(`commit -m ${JSON.stringify('a b')}`)":                                     `run "commit -m \"a b\""`,
	`if ((await tools.run("a")).ok) await tools.run("b"); else try { tools.run("c") } catch {}`: `run "a"; run "b"; run "c"`,
	`// tools.run("a")` + "\n" + `text('tools.run("b")')`:                                       ``,
	`const r = await tools.run("a"); await tools.run({cmd: "rm " + r.output})`:                  `run "a"; run {"cmd":null} inexact`,
	`let cmd = "a"; if (load("x")) cmd = "b"; await tools.run(cmd)`:                             `run null inexact`,
	`const o = {cmd: "a"}; o.cmd = "b"; await tools.run(o)`:                                     `run null inexact`,
	`for (let i = 0; i < 2; i++) await tools.run("a")`:                                          `run "a" inexact`,
	`load("x").forEach(() => tools.run("a"))`:                                                   `run "a" inexact`,
	`await tools[load("x")]("a")`:                                                               ` "a"`,
	`await tools.run("a"`:                                                                       `unread`,
	`const f = () => f(); f()`:                                                                  `unread`,
	`let s = "ab";` + strings.Repeat("s = s + s;", 60):                                          `unread`,
	`let s = [1];` + strings.Repeat("s = [s, s];", 60) + "tools.run(s)":                         `unread`,
}

func TestCallsAreWorkedOutFromConstants(t *testing.T) {
	for source, want := range programs {
		program, ok := Read(source)
		var calls []string
		for _, call := range program.Calls {
			text := call.Tool + " " + string(call.Argument)
			if !call.Exact {
				text += " inexact"
			}
			calls = append(calls, text)
		}

		got := strings.Join(calls, "; ")
		if !ok {
			got = "unread"
		}
		if got != want {
			t.Errorf("%s\ngot  %s\nwant %s", source, got, want)
		}
	}
}

func TestOutputGoesToTheCallThatWasPrinted(t *testing.T) {
	const two = `const [a, b] = await Promise.all([tools.run("a"), tools.run("b")]);`
	for _, c := range []struct {
		prints string
		items  []string
		want   string
	}{
		{`text(b.output); text(a)`, []string{"B", "A"}, "[map[:A] map[output:B]]"},
		{`text("A " + a.code + "\n" + a.output + "\nB\n" + b.output)`, []string{"A 1\nx\ny\nB\nz"}, "[map[code:1 output:x\ny] map[output:z]]"},
		{"[a, b].forEach((r, i) => { text(`#${i + 1}`); text(r.output); if (r.id) text(`id=${r.id}`) })",
			[]string{"#1", "x", "#2", "y", "id=7"}, "[map[output:x] map[id:7 output:y]]"},
		{`text(JSON.stringify({output: b.output}))`, []string{"{}"}, "[map[] map[:{}]]"},
		{`text(a.output + b.output)`, []string{"xy"}, ""},
		{`text(a.output); text(b.output)`, []string{"cut short"}, ""},
		{`text(a.output.slice(9))`, []string{strings.Repeat("x", 99)}, ""},
	} {
		program, _ := Read(two + c.prints)
		got := ""
		if printed, ok := program.Match(c.items); ok {
			got = fmt.Sprint(printed)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.prints, got, c.want)
		}
	}
}

func FuzzScript(f *testing.F) {
	for source := range programs {
		f.Add(source, "output")
	}
	f.Fuzz(func(t *testing.T, source, output string) {
		program, _ := Read(source)
		if printed, ok := program.Match(strings.Split(output, "\n")); ok && len(printed) != len(program.Calls) {
			t.Errorf("%d results for %d calls", len(printed), len(program.Calls))
		}
	})
}
