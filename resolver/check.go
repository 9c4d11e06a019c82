package resolver

import (
	"maps"
	"path"
	"slices"
	"strings"

	"provenance/internal/session/activity"
)

// Outcome is how a check went.
type Outcome string

// The outcomes.
const (
	Passed  Outcome = "passed" // it was seen to pass
	Failed  Outcome = "failed"
	Unknown Outcome = "unknown" // it has no result, or its exit code was hidden and its output does not say
)

// CheckKind says what a check proves.
type CheckKind string

// The kinds of check. A call that runs several has the first of them that applies.
const (
	TestCheck  CheckKind = "test"
	BuildCheck CheckKind = "build"
	LintCheck  CheckKind = "lint"
)

// Check is a call that ran tests, a build or a linter.
type Check struct {
	Step
	// Command is the whole call, and Label only those of its commands that are checks.
	Command string    `json:"command"`
	Label   string    `json:"label"`
	Kind    CheckKind `json:"kind"`
	Outcome Outcome   `json:"outcome"`
	// Failed is true with the outcome Failed, whatever the exit code was.
	Failed   bool `json:"failed"`
	ExitCode int  `json:"exitCode,omitempty"`
	// Unfinished is true when the transcript has no result.
	Unfinished bool `json:"unfinished,omitempty"`
	// Summary is the part of a failed check's output that says most.
	Summary string `json:"summary,omitempty"`
	// Stale is true if code of the commit was edited after it began. LaterEdits counts the steps that did so.
	Stale      bool `json:"stale"`
	LaterEdits int  `json:"laterEdits,omitempty"`
	// Superseded is true of a check that did not pass, if a later one has taken its place.
	Superseded bool `json:"superseded,omitempty"`
}

// OtherRun is a command or a tool that may have been a check, though it is not known as one.
type OtherRun struct {
	Step
	Label string `json:"label"`
}

// Checked is what a tree ran before a commit.
type Checked struct {
	// Checks are the last few, oldest first. The last run of tests is always among them, and so is the
	// last failure that is not superseded.
	Checks []Check `json:"checks,omitempty"`
	// Unchecked are the commit's files of code that the tree edited after the last of the Checks.
	Unchecked []string `json:"unchecked,omitempty"`
	// OtherRun is set if no test ran on the final code. It is the last one on that code, or without Checks, on any.
	OtherRun *OtherRun `json:"otherRun,omitempty"`
	// OnlyProse is true if the commit changes no code, and so needs no check.
	OnlyProse bool `json:"onlyProse,omitempty"`
}

// IsCheck reports whether a shell command runs tests, a build or a linter.
func IsCheck(command string) bool { return activity.Rules{}.IsCheck(command) }

// changeEdits has an entry for each file of a change: the edits that any of its trees made to it.
type changeEdits map[string][]*activity.Edit

func (l *tracedLink) describeChecks(commit *tracedCommit) {
	edits := changeEdits{}
	for file := range commit.attribution.AllFiles() {
		indexes := slices.Clone(file.Edits)
		for _, run := range slices.Concat(file.AddedBy, file.RemovedBy) {
			indexes = append(indexes, run.Edit)
		}

		edits[file.Path] = nil
		for _, index := range indexes {
			if edit := commit.editOf(index); edit != nil {
				edits[file.Path] = append(edits[file.Path], edit)
			}
		}
	}
	l.Checked = checkedOf(l.activity, l.end, edits)
}

// checkedOf tells what a tree ran up to end, the step that made a change.
func checkedOf(tree activity.Tree, end activity.Step, edits changeEdits) Checked {
	code := maps.Clone(edits)
	maps.DeleteFunc(code, func(file string, _ []*activity.Edit) bool { return isProse(file) })
	checked := Checked{OnlyProse: len(edits) > 0 && len(code) == 0}

	runs := runsOnTheWork(tree.ChecksUpTo(end))
	lastEdit := lastEditOfCode(tree, end, code.last())
	for _, i := range shownRuns(runs, lastEdit) {
		check := checkOf(runs[i])
		check.LaterEdits, _ = code.after(runs[i])
		if runs[i].Stashed {
			check.LaterEdits++ // the pop
		}
		check.Stale = check.LaterEdits > 0
		check.Superseded = isSuperseded(runs[i], runs[i+1:], lastEdit)
		checked.Checks = append(checked.Checks, check)
	}
	if len(runs) > 0 {
		_, checked.Unchecked = code.by(tree).after(runs[len(runs)-1])
	}

	isFreshTest := func(check Check) bool { return check.Kind == TestCheck && !check.Stale }
	if !checked.OnlyProse && !slices.ContainsFunc(checked.Checks, isFreshTest) {
		var since activity.Step
		if len(runs) > 0 {
			since = code.last()
		}
		if step, label := tree.LastOtherRun(since, end); label != "" {
			checked.OtherRun = &OtherRun{Step: stepOf(step), Label: label}
		}
	}
	return checked
}

// after counts the steps that edited the files after a check began, and names those files.
func (c changeEdits) after(check activity.Check) (steps int, files []string) {
	later := map[activity.Step]bool{}
	for file, edits := range c {
		isEdited := false
		for _, edit := range edits {
			if check.Precedes(edit) {
				later[edit.Step] = true
				isEdited = true
			}
		}
		if isEdited {
			files = append(files, file)
		}
	}

	slices.Sort(files)
	return len(later), files
}

// by returns the edits that one tree made.
func (c changeEdits) by(tree activity.Tree) changeEdits {
	own := changeEdits{}
	for file, edits := range c {
		own[file] = slices.DeleteFunc(slices.Clone(edits), func(edit *activity.Edit) bool {
			return tree.Find(edit.Session.ID) == nil
		})
	}
	return own
}

// last returns the step of the last edit, which is zero if there is none.
func (c changeEdits) last() (last activity.Step) {
	for _, edits := range c {
		for _, edit := range edits {
			if edit.Compare(last) > 0 {
				last = edit.Step
			}
		}
	}
	return last
}

// runsOnTheWork leaves out the runs for which the work was stashed, unless there are no others.
func runsOnTheWork(runs []activity.Check) []activity.Check {
	isStashed := func(run activity.Check) bool { return run.Stashed }
	if !slices.ContainsFunc(runs, func(run activity.Check) bool { return !run.Stashed }) {
		return runs
	}
	return slices.DeleteFunc(runs, isStashed)
}

// lastEditOfCode returns the tree's last edit of any code up to end, if that is later than last.
// A failure is often fixed in a file that goes into another commit.
func lastEditOfCode(tree activity.Tree, end, last activity.Step) activity.Step {
	for _, session := range tree {
		for i := range slices.Backward(session.Edits) {
			edit := &session.Edits[i]
			isOutput := edit.Command != "" && edit.Cut // as of "go test > log"
			if !edit.UpTo(end) || edit.IsDiscardedBy(end) || isOutput || isProse(edit.Path) {
				continue
			}
			if edit.Compare(last) > 0 {
				last = edit.Step
			}
			break
		}
	}
	return last
}

// recentChecks is how many different checks are shown for being the last.
const recentChecks = 3

// shownRuns returns the indexes of the runs that a report lists, in order.
func shownRuns(runs []activity.Check, lastEdit activity.Step) []int {
	var shown []int
	var hasTest, hasFailure bool
	for i, run := range slices.Backward(runs) {
		isRunAgain := func(later int) bool { return runs[later].IsSameAs(run) }
		isRecent := len(shown) < recentChecks && !slices.ContainsFunc(shown, isRunAgain)
		isLastTest := !hasTest && run.Kind() == activity.Test
		isLastFailure := !hasFailure && run.Outcome == activity.Failed && !isSuperseded(run, runs[i+1:], lastEdit)

		if isRecent || isLastTest || isLastFailure {
			shown = append(shown, i)
		}
		hasTest = hasTest || isLastTest
		hasFailure = hasFailure || isLastFailure
	}

	slices.Reverse(shown)
	return shown
}

// isSuperseded reports whether a later run has taken the place of one that did not pass.
func isSuperseded(run activity.Check, later []activity.Check, lastEdit activity.Step) bool {
	if run.Outcome == activity.Passed {
		return false
	}

	kind := run.Kind()
	isOfEarlierCode := lastEdit.Session != nil && !lastEdit.UpTo(run.Step)
	return slices.ContainsFunc(later, func(next activity.Check) bool {
		switch {
		case next.Repeats(run):
			return true
		case isOfEarlierCode:
			return next.Kind() == activity.Test || kind != activity.Test
		default:
			return kind == activity.Build && next.Kind() != activity.Lint && next.Outcome == activity.Passed
		}
	})
}

func checkOf(check activity.Check) Check {
	return Check{
		Step:    stepOf(check.Step),
		Command: check.Command, Label: check.Label(), Kind: CheckKind(check.Kind()),
		Outcome: Outcome(check.Outcome), Failed: check.Outcome == activity.Failed,
		ExitCode: check.ExitCode, Unfinished: check.Unfinished, Summary: check.Summary,
	}
}

// isProse reports whether a file is written for people, so that no test depends on it.
func isProse(file string) bool {
	file = strings.ToLower(file)
	isInput := func(directory string) bool { return strings.Contains("/"+file, "/"+directory+"/") }
	if slices.ContainsFunc([]string{"testdata", "fixtures", "__fixtures__", "__snapshots__"}, isInput) {
		return false
	}

	switch name := path.Base(file); path.Ext(name) {
	case ".md", ".mdx", ".markdown", ".rst", ".adoc":
		return true
	case ".txt":
		return name != "cmakelists.txt" && !strings.Contains(file, "requirements") && !strings.Contains(name, "constraints")
	default:
		return slices.Contains([]string{"readme", "license", "notice", "authors", "changelog", "copying"}, name)
	}
}
