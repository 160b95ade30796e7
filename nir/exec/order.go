package exec

import (
	"slices"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/internal/cycles"
)

// The order of segments decides where work-items meet again. It is reverse postorder, but with
// each loop in one piece that ends in its latch, and with callees before their callers.

// rankSegments numbers all segments, and finds the gates that calls and latches are.
func (d *decoder) rankSegments() {
	for _, fn := range d.k.pointedTo {
		d.anyFunction.segments = append(d.anyFunction.segments, &segment{calls: fn})
	}
	type visit struct {
		fn   *function
		rest []*segment
	}
	var stack []visit
	push := func(fn *function) {
		if fn != nil && !fn.visited {
			fn.visited = true
			stack = append(stack, visit{fn, fn.segments})
		}
	}
	rank := 0
	for _, root := range d.found {
		for push(root); len(stack) > 0; {
			if top := &stack[len(stack)-1]; len(top.rest) > 0 {
				callee := top.rest[0].calls
				top.rest = top.rest[1:]
				push(callee)
			} else {
				rank = top.fn.rank(rank)
				stack = stack[:len(stack)-1]
			}
		}
	}
}

// rank numbers fn's segments from first, and returns the next number.
func (fn *function) rank(first int) int {
	lastGate := -1
	for i, s := range fn.segments {
		s.rank = first + i
		if s.gate || s.calls != nil && s.calls.converges || s.loop != nil && lastGate >= s.loop.rank {
			s.gate = true
			fn.converges = true
			lastGate = s.rank
		}
	}
	return first + len(fn.segments)
}

// orderSegments lists the segments of one function's blocks, which are given by their rank in flow.
func orderSegments(flow *nir.Flow, blocks []decodedBlock) []*segment {
	// Link each block into the body of the loop around it. The entry stands for the whole function.
	var nest cycles.Nest
	nest.Find(flow, cycles.Any)
	parent := make([]int, len(blocks))
	for b, header := range nest.Parent {
		parent[b] = int(header)
	}
	extendDeclaredLoops(flow, blocks, parent)
	first, next := make([]int, len(blocks)), make([]int, len(blocks))
	for b := len(blocks) - 1; b > 0; b-- {
		next[b] = first[parent[b]]
		first[parent[b]] = b
	}
	order := slices.Clone(blocks[0].segments)
	for b := first[0]; b != 0; {
		order = append(order, blocks[b].segments...)
		if first[b] != 0 {
			b = first[b]
			continue
		}
		for ; b != 0; b = parent[b] { // close b, and each loop that it is the last of
			if blocks[b].latch != nil {
				order = append(order, blocks[b].latch)
			}
			if next[b] != 0 {
				b = next[b]
				break
			}
		}
	}
	return order
}

// extendDeclaredLoops adds to each loop that the source declared the blocks on the way to a break or
// a return. Work-items that leave in different iterations must not meet in those. A block belongs to
// such a loop if all its predecessors do, unless it is the merge of the loop or of something around it.
func extendDeclaredLoops(flow *nir.Flow, blocks []decodedBlock, parent []int) {
	declarer := make([]int, len(blocks)) // the first block that declares each as its merge
	for b := range declarer {
		declarer[b] = len(blocks)
	}
	anyDeclared := false
	for b := range blocks {
		if anyDeclared {
			loop := loopAroundPreds(flow, blocks, parent, b)
			for loop > parent[b] && (loop >= declarer[b] || !isDeclaredLoop(flow.At(loop))) {
				loop = parent[loop]
			}
			parent[b] = max(parent[b], loop)
		}
		anyDeclared = anyDeclared || isDeclaredLoop(flow.At(b))
		if merge, _ := flow.At(b).Merge(); merge.IsValid() && flow.Reachable(merge) {
			declarer[flow.Rank(merge)] = min(declarer[flow.Rank(merge)], b)
		}
	}
}

func isDeclaredLoop(header nir.Block) bool {
	_, cont := header.Merge()
	return cont.IsValid()
}

// loopAroundPreds returns the innermost loop that holds all the earlier blocks that lead to b.
func loopAroundPreds(flow *nir.Flow, blocks []decodedBlock, parent []int, b int) int {
	common := -1
	for pred := range flow.Preds(flow.At(b)) {
		loop := flow.Rank(pred)
		if loop >= b {
			continue
		}
		if blocks[loop].latch == nil {
			loop = parent[loop]
		}
		for common >= 0 && loop != common { // a loop comes after those around it
			common, loop = min(common, loop), parent[max(common, loop)]
		}
		common = loop
	}
	return common
}
