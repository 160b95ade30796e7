package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// prepareHeap suits the heap to a short process. It may reach 32 MB before it is collected: most
// commands end sooner, and what they allocate is live until then. Afterwards all is as usual.
// With preferHugePages, this takes two fifths off the CPU time of translating libclc; GOGC=100 shows it.
func prepareHeap() {
	const usual, usualHeap, firstHeap = 100, 4 << 20, 32 << 20
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(usual * ((firstHeap + untouchedBytes) / usualHeap))
	preferHugePages()
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
