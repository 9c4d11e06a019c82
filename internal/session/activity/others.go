package activity

import (
	"slices"

	"provenance/internal/base/lazy"
	"provenance/internal/base/words"
	"provenance/internal/parse/shell"
)

// OtherRun is a call that is not known to be a check, and not known to be none.
type OtherRun struct {
	Seq, Time int64
	// Label is the command as it is written, or the name of a tool.
	Label string
}

// plainPrograms are known to check nothing.
const plainPrograms = ` : [ [[ alias apply_patch awk base64 basename cat chmod chown cmp column comm continue cp curl cut
	date declare df diff dirname du echo egrep env exit export false fd file find gh git glab grep gsed gzip head jj jq
	kill less ln local ls lsof md5sum mkdir mktemp mv nl od open patch pgrep pkill popd printenv printf ps pwd read
	readlink realpath return rg rm rmdir sed seq sha256sum shasum sleep sort source stat tail tar tee test touch tr tree
	true type uname uniq unset unzip uuidgen wait wc wget which whoami xxd yq zip command break . gofmt goimports pwsh powershell `

// plainCmdlet is the same for PowerShell, by the verb.
var plainCmdlet = lazy.Regexp(`(?i)^(?:Get|Set|Out|Write|Select|Where|ForEach|Sort|Group|Measure|Format|Compare|Convert\w+|`+
	`Split|Import|Stop|New)-\w+$`, `(?i)^(?:Test-Path|Start-Sleep|dir|gci|where|\?)$`)

// mayCheck reports whether a command runs a program of which it is not known that it checks nothing.
func mayCheck(command shell.Command) bool {
	program := command.Program()
	operands := command.Operands()
	isManaging := (words.Has(runners, program) || words.Has(tools, program)) && len(operands) > 0 &&
		words.Has(managing+" fmt format mod get doc env version ", operands[0])
	return program != "" && !plainCmdlet().MatchString(program) && !words.Has(plainPrograms, program) && !isManaging
}

func (r *Recorder) addOther(step Step, label string) {
	r.Others = append(r.Others, OtherRun{Seq: step.Seq, Time: step.Time, Label: cut(label, maxPartBytes)})
}

// LastOtherRun returns the last of the other runs that began after one step and up to another, if there is one.
func (t Tree) LastOtherRun(after, end Step) (step Step, label string) {
	for _, session := range t {
		for _, run := range slices.Backward(session.Others) {
			at := Step{Session: &session.Session, Seq: run.Seq, Time: run.Time}
			if !at.UpTo(end) {
				continue
			}
			if at.Compare(after) > 0 && at.Compare(step) >= 0 {
				step, label = at, run.Label
			}
			break
		}
	}
	return step, label
}
