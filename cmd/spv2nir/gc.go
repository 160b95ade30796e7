package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// delayFirstGC lets the heap reach 32 MB before it is collected. Most commands end sooner, and
// what they allocate is live until then. Afterwards the collector runs as usual.
func delayFirstGC() {
	const usual, usualHeapMB, firstHeapMB = 100, 4, 32
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(usual * firstHeapMB / usualHeapMB)
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
