package structure

import (
	"github.com/spv2nir/spv2nir/internal/side"
	"github.com/spv2nir/spv2nir/nir"
)

// A placement says where each block goes, as a tree of regions.
type placement struct {
	blocks  []blockInfo // by id
	regions []region    // parents before children; 0 stands for the function, and for none
	nesting ancestry    // of the regions
	work    []int32
	hoisted bool // some block lies higher up than its dominator
}

type blockInfo struct {
	idom     int32 // before any edge was moved
	within   int32 // the header of the innermost loop around it, not counting one that it heads
	exits    int32 // of the loop that it heads
	declarer int32 // the first block to declare it as its merge
	region   int32 // its own; that of the loop it heads is the one before
	passages int32 // the last that leads to it
	isHeader bool
}

// A region is a block with its arms, or a loop with its body, and then its followers: the
// regions that come after it in the same list.
type region struct {
	block          nir.Block // for a loop, its header
	loop, depth    int32     // the innermost loop whose body holds it, and the number of such loops
	follower, next int32     // its first follower, and the next of its parent
	size           int32     // in regions
	arrivals       int32     // the edges into it
	falls          int32     // the edges that leave it through its end
	repeats        int32     // of a loop: the back edges that come out of inner loops
	isLoop, isArm  bool
}

func (p *placement) info(b nir.Block) *blockInfo { return &p.blocks[b.ID()] }

// entered returns the region that a forward edge to b enters.
func (p *placement) entered(b nir.Block) int32 {
	if info := p.info(b); info.isHeader {
		return info.region - 1
	}
	return p.info(b).region
}

func (p *placement) add(parent int32, r region) int32 {
	p.regions = append(p.regions, r)
	return p.nesting.add(parent)
}

// place builds the tree of regions in one sweep in reverse postorder. A block's parent is the lowest
// common ancestor of its forward predecessors, moved up out of the loops that the block is no part of.
// So every forward edge leads to a later place in the tree. A second sweep, from the leaves, counts
// the edges that leave each region.
func (s *state) place() {
	s.blocks = side.Zeroed(s.blocks, s.f.BlockBound())
	s.regions = side.Zeroed(s.regions, 1)
	s.hoisted = false
	s.nesting.reset()
	s.noteLoops()
	for b := range s.flow.Order() {
		s.placeBlock(b)
		if merge, _ := b.Merge(); merge.IsValid() && s.info(merge).declarer == 0 {
			s.info(merge).declarer = int32(b.ID())
		}
	}
	for id := int32(len(s.regions) - 1); id > 0; id-- {
		s.finishRegion(id)
	}
}

func (s *state) placeBlock(b nir.Block) {
	info, idom := s.info(b), s.flow.Idom(b)
	info.idom = int32(idom.ID())

	var parent, arrivals int32
	for pred := range s.flow.Preds(b) {
		switch {
		case s.flow.Retreats(pred, b):
			continue
		case arrivals == 0:
			parent = s.info(pred).region
		default:
			parent = s.nesting.common(parent, s.info(pred).region)
		}
		arrivals++
	}
	parent = s.leaveLoops(b, s.reachDeclarer(b, parent))
	below := parent == s.info(idom).region
	s.hoisted = s.hoisted || !below

	r := region{block: b, loop: s.regions[parent].loop, depth: s.regions[parent].depth, arrivals: arrivals, isLoop: info.isHeader}
	r.isArm = below && arrivals == 1 && idom.NumSuccs() == 2 && info.declarer == 0
	info.region = s.add(parent, r)
	if info.isHeader {
		info.region = s.add(info.region, region{block: b, loop: info.region, depth: r.depth + 1})
	}
}

// naturalDepth returns the depth of the body of the innermost loop that b leads back to.
func (s *state) naturalDepth(b nir.Block) int32 {
	return s.regions[s.blocks[s.info(b).within].region].depth
}

// reachDeclarer moves the parent of a declared merge up to the construct that it ends.
func (s *state) reachDeclarer(b nir.Block, parent int32) int32 {
	declarer := s.f.Block(int(s.info(b).declarer))
	if !declarer.IsValid() {
		return parent
	}
	construct := s.info(declarer).region
	if s.declaredExit(declarer) == b {
		construct = s.entered(declarer)
	}
	if up := s.nesting.common(parent, construct); s.regions[up].depth >= s.naturalDepth(b) {
		return up
	}
	return parent // the declaration does not fit the graph
}

// leaveLoops moves b's parent out of the loops that b is no part of.
func (s *state) leaveLoops(b nir.Block, parent int32) int32 {
	r, depth := &s.regions[parent], s.naturalDepth(b)
	if r.depth == depth || s.staysInside(b, s.regions[r.loop].block) {
		return parent
	}
	return s.nesting.climb(parent, func(id int32) bool { return s.regions[id].depth <= depth })
}

// A route is the way in which an edge starts toward its target.
type route uint8

const (
	routeArm route = iota
	routeFall
	routeBreak
	routeContinue
)

// route returns how an edge leaves the block of a region, and the region that it is bound for.
func (s *state) route(from *region, to nir.Block) (route, int32) {
	if body := s.info(to).region; s.flow.Retreats(from.block, to) {
		if s.regions[body].loop == from.loop {
			return routeContinue, body
		}
		return routeBreak, body
	}
	switch id := s.entered(to); {
	case s.regions[id].isArm:
		return routeArm, id
	case s.regions[id].depth < from.depth:
		return routeBreak, id
	default:
		return routeFall, id
	}
}

// finishRegion adds up what leaves a region whose children are finished, and hands it to its parent.
func (s *state) finishRegion(id int32) {
	r, parent := &s.regions[id], &s.regions[s.nesting[id].parent]
	if r.isLoop {
		r.falls -= r.repeats
	} else {
		s.countEdges(r)
		s.flatten(r)
	}
	r.size++
	parent.size += r.size
	parent.falls += r.falls
	if !r.isArm && r.arrivals > 0 {
		parent.falls -= r.arrivals
		r.next = parent.follower
		parent.follower = id
	}
}

func (s *state) countEdges(r *region) {
	for succ := range r.block.Succs() {
		switch way, target := s.route(r, succ); way {
		case routeFall:
			r.falls++
		case routeBreak:
			s.regions[r.loop].falls++
			if s.flow.Retreats(r.block, succ) {
				s.regions[s.regions[target].loop].repeats++
			}
		}
	}
}

// flatten writes "if c { break } else { rest }" as "if c { break }; rest".
func (s *state) flatten(r *region) {
	if r.block.NumSuccs() != 2 {
		return
	}
	var arms [2]int32
	var leaves [2]bool
	for i := range arms {
		way, target := s.route(r, r.block.Succ(i))
		if way == routeArm {
			arms[i] = target
		}
		leaves[i] = way != routeFall && (way != routeArm || s.regions[target].falls == 0)
	}
	rest := 1
	if !leaves[0] || leaves[1] && s.regions[arms[0]].size > s.regions[arms[1]].size {
		rest = 0
	}
	if id := arms[rest]; id != 0 && leaves[1-rest] {
		s.regions[id].isArm = false
		s.regions[id].next = r.follower
		r.follower = id
	}
}
