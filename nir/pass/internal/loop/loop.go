// Package loop has the passes that work on whole loops. Each is a [job.FuncPass].
package loop

import (
	"slices"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/analysis"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// A simple loop has a preheader and one latch. The passes leave any other alone.
type simple struct {
	*analysis.Loop
	preheader, latch nir.Block
}

// simpleLoops gives each loop a preheader and one latch where it may, and lists those that have
// both, the inner ones first. Where work-items wait for each other, which back edge they take
// can tell which loop the source meant, so there the latches stay apart.
func simpleLoops(j *job.Job) (loops []simple) {
	if j.Loops().Len() == 0 {
		return nil
	}
	cooperation := j.Cooperation()
	for l := range j.Loops().InnerFirst() {
		entries, latches := l.Entries(), l.Latches()
		if len(entries) > 1 || entries[0].NumSuccs() > 1 {
			nir.GatherEdges(l.Header, entries...)
		}
		if len(latches) > 1 && !cooperation.Barriers && !cooperation.GroupOps {
			nir.GatherEdges(l.Header, latches...)
		}
	}
	flow := j.Flow()
	for l := range j.Loops().InnerFirst() {
		if flow.NumPreds(l.Header) == 2 {
			loops = append(loops, simple{l, flow.Pred(l.Header, 0), flow.Pred(l.Header, 1)})
		}
	}
	return loops
}

// hasOneExit reports whether one edge leaves l.
func (l simple) hasOneExit() bool {
	exits := 0
	for range l.Exits() {
		exits++
	}
	return exits == 1
}

// size is what v adds to the machine code, in instructions.
func size(v nir.Value) int { return min(v.Op().Cost(), 1) * max(v.Lanes(), 1) }

func sizeOf(blocks ...nir.Block) (n int) {
	for _, b := range blocks {
		for v := range b.Values() {
			n += size(v)
		}
	}
	return n
}

// maxHeight is how many levels of loops a pass looks at as one piece. It keeps deep nests linear.
const maxHeight = 8

// shallow returns those of loops that have fewer than maxHeight levels within them.
func shallow(j *job.Job, loops []simple) []simple {
	heights := map[*analysis.Loop]int{}
	for l := range j.Loops().InnerFirst() {
		heights[l.Parent] = max(heights[l.Parent], heights[l]+1)
	}
	return slices.DeleteFunc(loops, func(l simple) bool { return heights[l.Loop] >= maxHeight })
}
