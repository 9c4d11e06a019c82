package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"
)

// The shape of a history: each file is changed by one commit in twenty.
const (
	historyFiles   = 40
	filesPerCommit = 2
	linesPerChange = 5
)

// history writes one session an hour in -cwd, each of which adds lines to some files. It prints, for
// git fast-import, the commits in which a person took that work in: they name no session.
//
// Every seed has the same hours and the same files, so a second run adds rivals for each commit.
func (g *generator) history(commits int) {
	start := time.Unix(1_700_000_000, 0).UTC()
	contents := map[string]string{}

	for number := range commits {
		g.now = start.Add(time.Duration(number) * time.Hour)
		_, begin := formats[*agent](g)
		root := begin(filepath.Join(*dir, strings.ReplaceAll(*cwd, "/", "-")), *cwd)

		var changes strings.Builder
		for i := range filesPerCommit {
			path := fmt.Sprintf("shop/part%d.go", (number*filesPerCommit+i)%historyFiles)
			root.read(path, contents[path])
			contents[path] += g.newLines(linesPerChange)
			root.write(path, contents[path])
			fmt.Fprintf(&changes, "M 100644 inline %s\n%s", path, importData(contents[path]))
		}
		root.run("go test ./...", "ok  \tshop\t0.01s\n")
		root.end()

		fmt.Println("commit refs/heads/main")
		fmt.Printf("committer Dev <dev@example.com> %d +0000\n", g.now.Add(time.Minute).Unix())
		fmt.Print(importData(fmt.Sprintf("Change %d: %s", number, g.words(4))), changes.String())
	}
}

// newLines returns code that no other session writes.
func (g *generator) newLines(count int) string {
	var text strings.Builder
	for range count {
		fmt.Fprintf(&text, "var %s%d = describe(%q)\n", g.words(1), g.random.Int32(), g.words(4))
	}
	return text.String()
}

func importData(text string) string { return fmt.Sprintf("data %d\n%s\n", len(text), text) }
