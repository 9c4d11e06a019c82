package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// smallHeap is the size below which no garbage is collected.
const smallHeap = 32 << 20

// collectLessOften raises Go's smallest heap from 4 MB, at which collecting takes a tenth of a command's work.
// Go has no setting for that, so the percentage is chosen anew after each collection.
func collectLessOften() {
	const goSmallestHeap = 4 << 20

	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(100, int(100*smallHeap/max(live[0].Value.Uint64(), goSmallestHeap))-100))

	runtime.AddCleanup(new([64]byte), func(struct{}) { collectLessOften() }, struct{}{})
}
