package structure

import (
	"slices"

	"github.com/spv2nir/spv2nir/nir"
)

// A carrier plans the phis that bring a variable from the blocks that set it to those that need it.
// Only forward edges count: no edge of the original graph goes around a loop on its new way.
//
// Many values that cross many joins would take a quadratic number of phis. So each plan may cost
// a fixed multiple of its own definitions and uses, and beyond that draws on a reserve that is
// proportional to the function. What cannot be afforded goes through a local variable.
type carrier struct {
	flow *nir.Flow

	reserveSteps, reservePhis int
	steps                     int // that this plan may still take

	plan     int32   // counts the plans, to tell stale marks
	marks    []mark  // by block id
	ranks    []int   // of the definitions
	slots    []slot  // 0 is the undefined value; the definitions follow, then the joins
	operands []int32 // of the joins, as slots
	order    []int32 // the joins, each after its operands
	path     []int

	// ends tells the blocks after which only a new definition can matter; may be nil.
	ends []bool
}

// A mark says which slot holds the variable at the end of a block.
type mark struct{ plan, slot int32 }

type slot struct {
	block    nir.Block
	value    nir.Value
	operands int32 // where those of a join begin
	used     bool
}

// ownShare is what a plan may cost for each definition and use.
const ownShare = 8

func (c *carrier) reset(flow *nir.Flow, size int) {
	c.flow, c.marks, c.plan = flow, c.marks[:0], 0
	c.reserveSteps, c.reservePhis = 1<<18+4*size, 1<<12+size
}

// afford reports whether that many phi sources may be added on behalf of so many definitions and uses.
func (c *carrier) afford(sources, own int) bool {
	extra := max(0, sources-ownShare*own)
	if extra > c.reservePhis {
		return false
	}
	c.reservePhis -= extra
	return true
}

// begin starts a plan. Definitions come next, then requests, then complete.
func (c *carrier) begin(f *nir.Func, ends []bool) {
	c.plan++
	c.marks, c.ends, c.steps = extended(c.marks, f.BlockBound()), ends, c.reserveSteps
	c.ranks, c.slots, c.operands, c.order = c.ranks[:0], zeroed(c.slots, 1), c.operands[:0], c.order[:0]
}

func (c *carrier) addSlot(b nir.Block) int32 {
	id := int32(len(c.slots))
	c.slots, c.marks[b.ID()] = append(c.slots, slot{block: b}), mark{c.plan, id}
	return id
}

// define returns the slot for the value that the variable has at the end of b.
func (c *carrier) define(b nir.Block) int32 {
	c.ranks, c.steps = append(c.ranks, c.flow.Rank(b)), c.steps+ownShare
	return c.addSlot(b)
}

// request returns the slot that will hold the variable at the end of b.
func (c *carrier) request(b nir.Block) int32 {
	c.steps += ownShare
	return c.find(b)
}

// sortDefinitions must come between the definitions and the requests.
func (c *carrier) sortDefinitions() { slices.Sort(c.ranks) }

// find climbs the dominator tree to a definition, or to a join that one may reach by only some paths.
func (c *carrier) find(b nir.Block) (id int32) {
	c.path = c.path[:0]
	for ; c.steps >= 0; b = c.flow.Idom(b) {
		c.steps--
		if m := c.marks[b.ID()]; m.plan == c.plan {
			id = m.slot
			break
		}
		earlier, _ := slices.BinarySearch(c.ranks, c.flow.Rank(b))
		if earlier == 0 || c.ends != nil && c.ends[b.ID()] {
			break
		}
		if c.isJoin(b) && c.ranks[earlier-1] > c.flow.Rank(c.flow.Idom(b)) {
			id = c.addSlot(b)
			c.order = append(c.order, id)
			break
		}
		c.path = append(c.path, b.ID())
	}
	for _, passed := range c.path {
		c.marks[passed] = mark{c.plan, id}
	}
	c.slots[id].used = true
	return id
}

// isJoin reports whether b has several forward edges, which in a tree means that it has no others.
func (c *carrier) isJoin(b nir.Block) bool {
	return c.flow.NumPreds(b) > 1 && c.flow.Rank(c.flow.Pred(b, 1)) < c.flow.Rank(b)
}

// complete finds the operands of the joins, and reports whether it had the time.
func (c *carrier) complete() bool {
	for i := 0; i < len(c.order) && c.steps >= 0; i++ {
		join := c.order[i]
		c.slots[join].operands = int32(len(c.operands))
		for pred := range c.flow.Preds(c.slots[join].block) {
			if c.operands = append(c.operands, c.find(pred)); c.steps < 0 {
				break
			}
		}
	}
	c.reserveSteps = max(0, min(c.reserveSteps, c.steps))
	slices.SortFunc(c.order, func(a, b int32) int { return c.flow.Rank(c.slots[a].block) - c.flow.Rank(c.slots[b].block) })
	return c.steps >= 0
}

// carry gives a value to each join of the plan, from those of the definitions.
func (s *state) carry(shape nir.Shape) {
	c := &s.carrier
	for _, id := range c.order {
		join := &c.slots[id]
		operands := c.operands[join.operands:][:s.flow.NumPreds(join.block)]
		if v, ok := c.soleValue(join.block, operands); ok {
			join.value = v
			continue
		}
		join.value = nir.Before(join.block.First()).Phi(shape, s.sources(join.block, operands, shape)...)
	}
}

// soleValue returns the value that can stand for a phi of the operands, if there is one.
func (c *carrier) soleValue(join nir.Block, operands []int32) (sole nir.Value, ok bool) {
	for _, id := range operands {
		if v := c.slots[id].value; !sole.IsValid() {
			sole = v
		} else if v.IsValid() && v != sole {
			return sole, false
		}
	}
	return sole, !sole.IsValid() || c.flow.Dominates(sole.Block(), join)
}

// sources pairs b's predecessors with the values of one slot each.
func (s *state) sources(b nir.Block, slots []int32, shape nir.Shape) []nir.Incoming {
	s.incoming = s.incoming[:0]
	for i, id := range slots {
		s.incoming = append(s.incoming, nir.Incoming{Pred: s.flow.Pred(b, i), Value: s.carried(id, shape)})
	}
	return s.incoming
}

func (s *state) carried(id int32, shape nir.Shape) nir.Value {
	if v := s.carrier.slots[id].value; v.IsValid() {
		return v
	}
	return s.undef(shape)
}
