package analysis

import (
	"container/heap"

	"github.com/spv2nir/spv2nir/internal/side"
	"github.com/spv2nir/spv2nir/nir"
)

// A pathSearch labels each block with the edge, or the join, that all paths to it have last come
// through. It takes blocks in order, within one iteration of a loop, until just one label is left.
type pathSearch struct {
	d      *Divergence
	loop   *Loop
	spread spread

	labels      map[nir.Block]edge
	pending     rankHeap
	repeating   edge // the label on the way back to the header
	leaving     edge // a label on a way out
	leavesApart bool
}

// An edge without a source stands for the join at its target.
type edge struct{ from, to nir.Block }

func (p *pathSearch) begin(d *Divergence, loop *Loop, s spread) {
	*p = pathSearch{d: d, loop: loop, spread: s, labels: map[nir.Block]edge{}, pending: p.pending[:0]}
}

func (p *pathSearch) arrive(b nir.Block, label edge) {
	p.d.budget--
	known, isLabelled := p.labels[b]
	switch {
	case p.loop != nil && !p.loop.Contains(b):
		p.leavesApart = p.leavesApart || p.leaving != edge{} && p.leaving != label
		p.leaving = label
	case p.loop != nil && b == p.loop.Header:
		if p.repeating != (edge{}) && p.repeating != label {
			p.d.markJoin(b, p.spread)
			label = edge{to: b}
		}
		p.repeating = label
	case !isLabelled:
		p.labels[b] = label
		heap.Push(&p.pending, p.d.flow.Rank(b))
	case known != label:
		p.labels[b] = edge{to: b}
		p.d.markJoin(b, p.spread)
	}
}

// follow reports whether some work-items may leave the loop without the others.
func (p *pathSearch) follow() bool {
	hasEnded := func() bool { return p.repeating != edge{} || p.leaving != edge{} }
	for (len(p.pending) > 1 || len(p.pending) == 1 && hasEnded()) && p.d.budget > 0 {
		b := p.d.flow.At(heap.Pop(&p.pending).(int))
		label := p.labels[b]
		if inner := p.d.loops.Of(b); inner != p.loop { // entered at its header, and passed as one block
			p.d.budget -= len(inner.Blocks())
			for _, to := range inner.Exits() {
				p.arrive(to, label)
			}
			continue
		}
		for succ := range b.Succs() {
			p.arrive(succ, label)
		}
	}
	return p.leaving != edge{} && (p.leavesApart || p.repeating != edge{} && p.repeating != p.leaving)
}

// A rankHeap gives the least rank first.
type rankHeap []int

func (h rankHeap) Len() int           { return len(h) }
func (h rankHeap) Less(i, j int) bool { return h[i] < h[j] }
func (h rankHeap) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *rankHeap) Push(x any)        { *h = append(*h, x.(int)) }
func (h *rankHeap) Pop() any          { return side.Pop((*[]int)(h)) }
