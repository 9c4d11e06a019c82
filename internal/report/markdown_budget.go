package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// markdownBudget is in bytes: half of what a GitHub comment may have, and a modest prompt.
const markdownBudget = 32_000

// A part's cost is its kind's, times its position among the commits or failures. The dearest are cut first.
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
	// position counts from 1.
	position int
}

func (m *markdown) block(cost int, text string) {
	m.parts = append(m.parts, part{cost * m.position, "\n" + text + "\n"})
}

func (m *markdown) item(cost int, text string) {
	if last := m.parts[len(m.parts)-1].text; strings.HasPrefix(strings.TrimPrefix(last, "\n"), "- ") {
		m.parts = append(m.parts, part{cost * m.position, "- " + text + "\n"})
	} else {
		m.block(cost, "- "+text)
	}
}

// within joins the cheapest parts that fit the budget.
func (m *markdown) within(budget int) string {
	const note = "\n_%d less important parts are left out for size. `--format html` and `--json` have more._\n"
	order := make([]int, len(m.parts))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(m.parts[a].cost, m.parts[b].cost) })
	kept, size := 0, len(note)+10
	for ; kept < len(order) && size+len(m.parts[order[kept]].text) <= budget; kept++ {
		size += len(m.parts[order[kept]].text)
	}
	var out strings.Builder
	for _, i := range slices.Sorted(slices.Values(order[:kept])) {
		out.WriteString(m.parts[i].text)
	}
	if kept < len(order) {
		fmt.Fprintf(&out, note, len(order)-kept)
	}
	return out.String()
}
