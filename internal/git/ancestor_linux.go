package git

import (
	"bytes"
	"fmt"
	"os"
	"strings"
)

func processArguments(pid int) ([]string, bool) {
	content, err := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	return strings.Split(strings.TrimSuffix(string(content), "\x00"), "\x00"), err == nil
}

func parentProcess(pid int) (parent int, ok bool) {
	content, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return 0, false
	}

	// The line is "pid (name) state parent ...", and the name may hold anything.
	var state string
	_, err = fmt.Sscan(string(content[bytes.LastIndexByte(content, ')')+1:]), &state, &parent)
	return parent, err == nil
}
