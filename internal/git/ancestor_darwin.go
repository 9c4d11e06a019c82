package git

import (
	"encoding/binary"
	"strings"

	"golang.org/x/sys/unix"
)

func processArguments(pid int) ([]string, bool) {
	// The answer is the count of arguments, the program's path, padding, the arguments and the environment.
	content, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(content) < 4 {
		return nil, false
	}

	count := int(binary.NativeEndian.Uint32(content))
	_, rest, _ := strings.Cut(string(content[4:]), "\x00")
	words := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	return words[:min(count, len(words))], true
}

func parentProcess(pid int) (int, bool) {
	process, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return 0, false
	}
	return int(process.Eproc.Ppid), true
}
