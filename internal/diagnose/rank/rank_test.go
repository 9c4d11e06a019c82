package rank

import (
	"math"
	"strings"
	"testing"

	"provenance/internal/git"
	"provenance/internal/parse/cilog"
)

// In each source, the units are those that the lines start with, up to the bar.
var outlines = map[string]string{
	"a.go": `a|package a
a|var (
limit|	limit = 3
limit|)
Cart.Total|func (c *Cart) Total() string {
Cart.Total|	var (
Cart.Total|		sum int
Cart.Total|	)
Cart.Total|	return ` + "`" + `
Cart.Total|text at the margin` + "`" + `
Cart.Total|}`,
	"a.py": `RATE|RATE = 3
Cart|class Cart:
Cart.total|    def total(self):
Cart.total|        if self.items:
Cart.total|            return 1
Cart|    items = []
free|async def free():`,
	"a.test.ts": `a|import { count } from "./b";
sum|export const sum = (a) => {
sum|};
Cart|class Cart {
Cart.total|  async total(items: Item[]): Promise<number> {
Cart.total|    if (items) {
Cart|  size = 1;
counts items|test("counts items", () => {`,
	"a.rs": `Cart|impl<T> Display for Cart {
Cart.fmt|    pub(crate) fn fmt(&self) {
Cart.fmt|        free()
free|fn free() {}`,
	"Cart.java": `Cart|public class Cart
Cart|{
Cart.total|    public Map<String, ? extends Item> total(int rate,
Cart.total|            int base) throws IOException
Cart.total|    {
Cart.total|        /*
Cart.total|        int old(int rate) {
Cart.total|        */
Cart.total|        return sum(rate,
Cart.total|                base, scale(1,
Cart.total|                2));
Cart.size|    @Override int size()
Line|    static class Line {
Line.cents|        int cents() { return 1; }`,
	"a_spec.rb": `Cart|class Cart
Cart.total|  def self.total
counts items|it "counts items" do`,
	"a.c": `total|static int *total(struct cart *c) {
total|    while (c) {`,
}

func marked(text string) (names []string, content string) {
	for line := range strings.Lines(text) {
		name, code, _ := strings.Cut(line, "|")
		names = append(names, name)
		content += code
	}
	return names, content
}

func TestOutline(t *testing.T) {
	for file, text := range outlines {
		names, content := marked(text)
		for _, ending := range []string{"\n", "\r\n"} {
			for i, line := range outline(file, strings.ReplaceAll(content, "\n", ending)).lines {
				if got := strings.TrimPrefix(line.unit.receiver+"."+line.unit.name, "."); got != names[i] {
					t.Errorf("%s:%d is in %q, want %q", file, i+1, got, names[i])
				}
			}
		}
	}
}

func TestEachClueHasItsName(t *testing.T) {
	last := ClueCount - 1
	if ClueNames[reached] != "reached" || ClueNames[last] == "" {
		t.Errorf("the names are out of step with the clues: %q", ClueNames)
	}
}

func FuzzWeigh(f *testing.F) {
	for file, text := range outlines {
		_, content := marked(text)
		f.Add(file, content, "counts items", "got 3, want limit", uint8(3))
	}
	f.Fuzz(func(t *testing.T, file, content, test, output string, line uint8) {
		hunk := git.Hunk{Start: int(line), Lines: []string{"-" + output}}
		for text := range strings.Lines(content) {
			hunk.Lines = append(hunk.Lines, "+"+text)
		}
		place := cilog.Place{File: file, Line: int(line)}
		failure := cilog.Failure{Test: test, Place: place, Trace: []cilog.Place{place}, Message: output, Output: output}
		changes := git.Changes{Files: []git.FileChange{{Path: file, Hunks: []git.Hunk{hunk}}}}
		ranking := Weigh(Input{[]Commit{{output, changes}}, map[string]string{file: content}, []cilog.Failure{failure}})
		if share := ranking.Overall.Shares[0]; math.IsNaN(share) || share < 0 || share > 1 {
			t.Errorf("the share is %v", share)
		}
	})
}
