package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"
)

// prompter asks the person at the terminal.
type prompter struct{ answers *bufio.Reader }

// newPrompter returns nil if there is no terminal to ask on.
func newPrompter() *prompter {
	if !isTerminal(os.Stdin) {
		return nil
	}
	return &prompter{bufio.NewReader(os.Stdin)}
}

func (p *prompter) agrees(question string) bool {
	fmt.Fprint(os.Stderr, question, " [y/N] ")
	answer, _ := p.answers.ReadString('\n') // the end of the input is a no
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}
