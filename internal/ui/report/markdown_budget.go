package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// markdownBudget is in bytes: half of what a GitHub comment may have, and a modest prompt.
const markdownBudget = 32_000

// A part's cost is its kind's, times its position among the commits or failures. The costliest are cut first,
// so the details of the first commit outlast the heading of the twentieth. A part that costs 0 always stays.
const (
	costHeading = 1
	costAnswer  = 4
	costDetail  = 12
)

type part struct {
	cost int
	text string
}

// markdown collects the parts of a document, in the order in which they are read.
type markdown struct {
	parts []part
	// position is that of the commit or failure being written. It counts from 1.
	position int
}

// block adds a paragraph, a heading or a code block.
func (m *markdown) block(cost int, text string) {
	m.parts = append(m.parts, part{cost * m.position, "\n" + text + "\n"})
}

// item adds to the list that the last part belongs to, or starts one.
func (m *markdown) item(cost int, text string) {
	last := strings.TrimPrefix(m.parts[len(m.parts)-1].text, "\n")
	if isInList := strings.HasPrefix(last, "- "); !isInList {
		m.block(cost, "- "+text)
		return
	}
	m.parts = append(m.parts, part{cost * m.position, "- " + text + "\n"})
}

// within joins the cheapest parts that fit the budget, in the order of reading.
func (m *markdown) within(budget int) string {
	const (
		note        = "\n_%d less important parts are left out for size. `--format html` and `--json` have more._\n"
		roomForNote = len(note) + 10
	)

	byCost := make([]int, len(m.parts))
	for i := range byCost {
		byCost[i] = i
	}
	slices.SortStableFunc(byCost, func(a, b int) int { return cmp.Compare(m.parts[a].cost, m.parts[b].cost) })

	var kept []int
	room := budget - roomForNote
	for _, i := range byCost {
		room -= len(m.parts[i].text)
		if room < 0 {
			break
		}
		kept = append(kept, i)
	}
	slices.Sort(kept)

	var out strings.Builder
	for _, i := range kept {
		out.WriteString(m.parts[i].text)
	}
	if leftOut := len(m.parts) - len(kept); leftOut > 0 {
		fmt.Fprintf(&out, note, leftOut)
	}
	return out.String()
}
