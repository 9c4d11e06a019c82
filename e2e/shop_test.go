//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
)

const (
	shopPrompt  = "Make totals match the invoice service, and keep the tests green."
	cartPrompt  = "Count the cart total in cents, as docs/invoice.md says. Commit when it passes."
	taxPrompt   = "Round tax as the invoice does, have the rates checked too, and commit."
	ratesPrompt = "Check tax/rates.go against docs/invoice.md, and commit any fix."
)

// shopPlays is the story of the demo: Tax sees a test fail, edits again, and commits without another run.
func shopPlays(s *sandbox) plays {
	return plays{
		shopPrompt: {
			say("I'll start with the invoice service's rules.", read("docs/invoice.md")),
			shell("go test ./..."),
			say("The tests pass, but the cart adds up floats and tax is rounded once for the whole order. These are independent, so I'll split them.",
				spawn(task{name: "Cart", prompt: cartPrompt}, task{name: "Tax", prompt: taxPrompt})),
			shell("git log --oneline -3"),
			say("The cart now counts in cents, books pay the reduced rate, and tax is rounded on each line. All three changes are committed."),
		},
		cartPrompt: {
			read("cart/total.go"),
			say("Each price should become cents before anything is added.", replaceLines("cart/total.go", 14, 18,
				"\tcents := 0\n\tfor _, item := range items {\n\t\tcents += int(math.Round(item.Price*100)) * item.Quantity\n\t}\n\treturn cents")),
			shell("go test ./cart/"),
			shell("git add cart && git commit -m 'Count the cart total in cents'"),
			finish("The cart total is summed in cents. Its test passes."),
		},
		ratesPrompt: {
			read("docs/invoice.md"),
			read("tax/rates.go"),
			say("Books are missing from the reduced rate.", replaceLines("tax/rates.go", 5, 5, "\tif category == \"food\" || category == \"books\" {")),
			shell("go test ./tax/"),
			s.afterCommit("Count the cart total", shell("git add tax && git commit -m 'Charge the reduced rate on books'")),
			finish("Books were taxed at 19% and now pay 7%."),
		},
		taxPrompt: {
			spawn(task{name: "Rates", prompt: ratesPrompt}),
			read("tax/round.go"),
			say("Due rounds once, at the end. I'll move the division into the loop.", replaceLines("tax/round.go", 14, 16,
				"\t\tsum += line.Cents * Rate(line.Category) / 100\n\t}\n\treturn sum")),
			shell("go test ./tax/"),
			say("Integer division cuts the fraction off. Rounding each line to the nearest cent will fix that.", replaceLines("tax/round.go", 14, 14,
				"\t\tsum += (line.Cents*Rate(line.Category) + 49) / 100")),
			shell("git add tax && git commit -m 'Round tax per line'"),
			finish("Tax is now rounded on each line, and books pay the reduced rate."),
		},
	}
}

// afterCommit holds a step back until a commit has been made, so that the history has one order.
func (s *sandbox) afterCommit(subject string, next step) step {
	return func(c *conversation) reply {
		for s.t.Context().Err() == nil {
			if log, _ := os.ReadFile(filepath.Join(s.repo, ".git/logs/HEAD")); strings.Contains(string(log), subject) {
				break
			}
			time.Sleep(100 * time.Millisecond)
		}
		return next(c)
	}
}

// writeShop puts the project into the worktree.
func (s *sandbox) writeShop() {
	project, err := txtar.ParseFile("testdata/shop.txtar")
	if err != nil {
		s.t.Fatal(err)
	}
	for _, file := range project.Files {
		s.write("shop/"+file.Name, string(file.Data))
	}
}

// From a real run and the real log of its failing tests, triage finds the subagent's edit.
func TestShop(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.useGo()
	s.writeShop()
	s.sh(`git add . && git commit --amend --no-edit
		printf '\nThe rules for totals are in docs/invoice.md.\n' >>README.md
		git commit -am 'Point to the invoice rules'`)
	script := shopPlays(s)
	if *record {
		script.slowDown()
	}
	s.addAgents(script, omp18)
	rpc := s.startRPC(omp18)
	rpc.send(object{"type": "set_session_name", "name": "Checkout rework"})
	rpc.prompt(shopPrompt)
	root := rpc.session()
	rpc.close()
	s.sh("! go test -v ./... >ci.log 2>&1")

	s.wantMadeBy("Count the cart total in cents", root, cartPrompt)
	s.wantMadeBy("Charge the reduced rate on books", root, taxPrompt, ratesPrompt)
	s.wantMadeBy("Round tax per line", root, taxPrompt)
	if *record && !t.Failed() {
		s.saveRecording(root)
	}

	type triage struct {
		Suspects []struct{ SHA, SessionID string }
	}
	suspects := decode[triage](s, s.run("provenance", "triage", "HEAD~4..HEAD", "--log", "ci.log", "--json")).Suspects
	if len(suspects) == 0 || suspects[0].SHA != s.find("Round tax per line") || suspects[0].SessionID != s.childAsked(root.id, taxPrompt) {
		t.Errorf("the suspects are %+v, want Tax's commit first", suspects)
	}
}
