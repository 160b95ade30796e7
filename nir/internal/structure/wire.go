package structure

import (
	"context"

	"github.com/spv2nir/spv2nir/internal/side"
	"github.com/spv2nir/spv2nir/nir"
)

// A wiring is the state of the walk that connects the regions in their order.
type wiring struct {
	steps []nir.Step
	tasks []task
	last  nir.Block // the block begun last

	open    []port // what runs into the next block
	pending int32  // how many edges of the original graph take that way
	breaks  []port // out of the loops being wired, the innermost last
	broken  int32  // how many edges take those of the innermost

	passages []passage   // 0 is unused
	guards   []nir.Value // comparisons that still lack the selector as their first source
}

// A port is one edge of a terminator.
type port struct {
	block nir.Block
	index int
}

// A passage is an edge of the original graph on its new way.
type passage struct {
	from, at nir.Block // its source, and the block at whose end it is certain to be taken
	target   int32     // the region; this is also the selector's value
	previous int32     // with the same target block
}

// A task is what remains to be done once the region at hand is wired. They stand in for recursion.
type task struct {
	run     func(*state, task)
	region  int32
	pending int32
	port    port
}

func (w *wiring) later(t task) { w.tasks = append(w.tasks, t) }

func (w *wiring) step(kind nir.StepKind) { w.steps = append(w.steps, nir.Step{Kind: kind}) }

func (w *wiring) continueFrom(b nir.Block, index int) { w.open = append(w.open[:0], port{b, index}) }

// connect leads all that is open to b.
func (w *wiring) connect(b nir.Block) {
	for _, p := range w.open {
		p.block.SetSucc(p.index, b)
	}
	w.open = w.open[:0]
}

// begin makes b the next block of the tree.
func (w *wiring) begin(b nir.Block) {
	w.connect(b)
	w.steps = append(w.steps, nir.Step{Kind: nir.StepBlock, Block: b})
	w.last = b
}

// wire visits the regions in preorder, and leads each edge to the next block in that order. Throughout,
// s.open has the edges that reach the present place, and s.pending counts the edges of the original
// graph that they carry. Where that is more than are bound for the next region, it gets a guard.
func (s *state) wire(ctx context.Context) error {
	s.steps = s.steps[:0]
	s.open = s.open[:0]
	s.guards = s.guards[:0]
	s.passages = side.Zeroed(s.passages, 1)
	s.later(task{run: (*state).wireRegion, region: 1})
	for len(s.tasks) > 0 {
		if err := ctx.Err(); err != nil {
			return err
		}
		t := side.Pop(&s.tasks)
		t.run(s, t)
	}
	return nil
}

// settle adds an empty block unless what is open is the end of a block already.
func (s *state) settle() {
	if len(s.open) == 0 || s.steps[len(s.steps)-1].Kind == nir.StepBlock {
		return
	}
	b := s.f.NewBlockAfter(s.last)
	nir.AtEnd(b).Jump(b)
	s.begin(b)
	s.continueFrom(b, 0)
}

func (s *state) wireRegion(t task) {
	r := &s.regions[t.region]
	if r.follower != 0 {
		s.later(task{run: (*state).wireFollower, region: r.follower})
	}
	if r.isLoop {
		s.beginLoop(t.region)
		return
	}
	s.begin(r.block)
	s.pending = 0
	switch r.block.NumSuccs() {
	case 1:
		s.wireEdge(r, 0)
	case 2:
		s.step(nir.StepIf)
		s.later(task{run: (*state).wireElse, region: t.region})
		s.wireEdge(r, 0)
	}
}

func (s *state) wireEdge(r *region, index int) {
	to := r.block.Succ(index)
	way, target := s.route(r, to)
	s.continueFrom(r.block, index)
	if way != routeArm {
		s.settle()
	}
	s.passages = append(s.passages, passage{r.block, s.open[0].block, target, s.info(to).passages})
	s.info(to).passages = int32(len(s.passages) - 1)

	s.pending = 1
	switch way {
	case routeArm:
		s.later(task{run: (*state).wireRegion, region: target})
	case routeBreak:
		s.breakOut()
	case routeContinue:
		s.repeat(to)
	}
}

func (s *state) breakOut() {
	s.breaks = append(s.breaks, s.open...)
	s.broken += s.pending
	s.open = s.open[:0]
	s.pending = 0
}

func (s *state) repeat(header nir.Block) {
	s.connect(header)
	s.pending = 0
}

// beginElse ends the first arm of an if, and sets aside what falls out of it.
func (s *state) beginElse() {
	s.settle()
	end := task{run: (*state).endIf, pending: s.pending}
	if len(s.open) > 0 {
		end.port = s.open[0]
	}
	s.later(end)
	s.step(nir.StepElse)
}

func (s *state) wireElse(t task) {
	s.beginElse()
	s.wireEdge(&s.regions[t.region], 1)
}

func (s *state) endIf(t task) {
	s.settle()
	s.step(nir.StepEndIf)
	if t.pending > 0 {
		s.open = append(s.open, t.port)
		s.pending += t.pending
	}
}

// wireFollower needs a guard if some of the edges that come this way are bound for elsewhere.
func (s *state) wireFollower(t task) {
	r := &s.regions[t.region]
	if r.next != 0 {
		s.later(task{run: (*state).wireFollower, region: r.next})
	}
	if others := s.pending - r.arrivals; others > 0 {
		s.later(task{run: (*state).passGuard, pending: others, port: port{s.beginGuard(t.region), 1}})
	}
	s.wireRegion(t)
}

// beginGuard opens an if for the edges that are bound for a region, and returns its block.
func (s *state) beginGuard(target int32) nir.Block {
	b := s.f.NewBlockAfter(s.last)
	at := nir.AtEnd(b)
	label := at.Imm32(int(target))
	test := at.IEq(label, label)
	at.Branch(test, b, b)
	s.guards = append(s.guards, test)

	s.begin(b)
	s.step(nir.StepIf)
	s.continueFrom(b, 0)
	return b
}

func (s *state) passGuard(t task) {
	s.beginElse()
	s.continueFrom(t.port.block, t.port.index)
	s.pending = t.pending
}

func (s *state) beginLoop(id int32) {
	s.settle()
	s.step(nir.StepLoop)
	s.later(task{run: (*state).endLoop, region: id, pending: s.broken, port: port{index: len(s.breaks)}})
	s.later(task{run: (*state).wireRegion, region: id + 1})
	s.broken = 0
}

// endLoop sorts out the edges that have come out of inner loops and reach the end of the body.
func (s *state) endLoop(t task) {
	switch r := &s.regions[t.region]; r.repeats {
	case 0:
		s.settle()
		s.breakOut()
	case s.pending:
		s.settle()
		s.repeat(r.block)
	default:
		leaving, guard := s.pending-r.repeats, s.beginGuard(t.region+1)
		s.settle()
		s.repeat(r.block)
		s.step(nir.StepElse)
		s.continueFrom(guard, 1)
		s.settle()
		s.pending = leaving
		s.breakOut()
		s.step(nir.StepEndIf)
	}
	s.step(nir.StepEndLoop)
	outer := t.port.index
	s.open = append(s.open, s.breaks[outer:]...)
	s.breaks = s.breaks[:outer]
	s.pending, s.broken = s.broken, t.pending
}
