//go:build !linux && !darwin

package git

func processArguments(int) ([]string, bool) { return nil, false }

func parentProcess(int) (int, bool) { return 0, false }
