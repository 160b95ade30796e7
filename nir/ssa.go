package nir

import (
	"slices"
	"sort"
)

// An SSA puts variables into SSA form, one at a time. For each, call [SSA.Begin], [SSA.Define]
// for the blocks that set it, and [SSA.PlacePhis]. Then ask for its value where it is needed, and
// call [SSA.Finish]. The zero SSA is ready for [SSA.Reset], and keeps its storage.
//
// Phis may go on the iterated dominance frontier of the definitions (Cytron, Ferrante, Rosen,
// Wegman and Zadeck, 1991), but only those that are asked for are made. Anywhere else the value
// is that of the nearest dominating definition or phi, which a binary search finds.
type SSA struct {
	// Budget is the work that all variables together may take beyond a fixed multiple of their own
	// definitions and uses. Many variables that cross many joins would need a quadratic number of phis.
	Budget int
	// ForwardOnly promises that no value has to go round a loop, and that the header of each has
	// one edge from outside. Headers then get no phis.
	ForwardOnly bool

	flow          *Flow
	frontiers     frontiers
	hasFrontiers  bool
	undefs        []Value // one for each shape, in the entry block
	definitionsAt []int32 // by block: its place in definitions, from 1

	// Of the present variable:
	shape       Shape
	lastRank    int // of the blocks that may need a phi
	allowance   int // what it may cost before it draws on the budget
	definitions []definition
	reaches     []reach
	phis        []Value

	enclosing []int32
	incoming  []Incoming
}

// A definition is a block in which the variable may get a new value.
type definition struct {
	block  Block
	atEnd  Value // if it is set in the block
	phi    Value // once it is made
	isJoin bool  // different values may meet at the start of the block
}

// A reach says that from one preorder number on, the nearest dominating definition is def (from 1; 0 for none).
type reach struct{ from, def int32 }

// costPerAccess is what a variable may cost for each of its definitions and uses.
const costPerAccess = 8

// Reset prepares s for the function that flow describes, whose edges must not change while s is in use.
func (s *SSA) Reset(flow *Flow) {
	s.flow = flow
	s.hasFrontiers = false
	s.undefs = s.undefs[:0]
	s.definitions = s.definitions[:0]
	s.definitionsAt = zeroed(s.definitionsAt, flow.f.BlockBound())
}

// Begin starts on a variable that holds values of the given shape.
func (s *SSA) Begin(shape Shape) {
	for _, d := range s.definitions {
		s.definitionsAt[d.block.id] = 0
	}
	s.shape = shape
	s.lastRank = s.flow.Len()
	s.definitions = s.definitions[:0]
	s.phis = s.phis[:0]
}

// Define says that the variable holds v at the end of b.
func (s *SSA) Define(b Block, v Value) { s.definitionIn(b).atEnd = v }

func (s *SSA) definitionIn(b Block) *definition {
	if s.definitionsAt[b.id] == 0 {
		s.definitions = append(s.definitions, definition{block: b})
		s.definitionsAt[b.id] = int32(len(s.definitions))
	}
	return &s.definitions[s.definitionsAt[b.id]-1]
}

// EndAt promises, for [SSA.ForwardOnly], that the variable is not needed in any block that comes after b in [Flow.Order].
func (s *SSA) EndAt(b Block) { s.lastRank = s.flow.Rank(b) }

// Afford takes from the budget for phis that the caller makes itself, with so many sources on behalf
// of so many definitions and uses. If it does not suffice, it takes nothing and reports false.
func (s *SSA) Afford(sources, accesses int) bool {
	extra := max(sources-costPerAccess*accesses, 0)
	if extra > max(s.Budget, 0) {
		return false
	}
	s.Budget -= extra
	return true
}

// PlacePhis finds where values may meet, for a variable with about that many uses that is dead
// outside the blocks that region strictly dominates. The entry block is always such a region.
// If the budget does not suffice it reports false, and the variable must stay in memory.
func (s *SSA) PlacePhis(region Block, uses int) bool {
	if !s.hasFrontiers {
		s.frontiers.compute(s.flow, func(b Block) bool { return s.ForwardOnly && s.isHeader(b) })
		s.hasFrontiers = true
	}
	s.allowance = costPerAccess * (len(s.definitions) + uses)
	affordable := s.findJoins(s.flow.span(region), s.allowance+max(s.Budget, 0))
	s.charge(len(s.frontiers.taken))
	s.frontiers.reset()
	if affordable {
		s.findReaches()
	}
	return affordable
}

func (s *SSA) charge(cost int) {
	s.Budget -= max(cost-s.allowance, 0)
	s.allowance = max(s.allowance-cost, 0)
}

// findJoins adds the iterated frontier of the definitions to them, unless the search and the
// sources of all possible phis would cost more than limit.
func (s *SSA) findJoins(region span, limit int) bool {
	fs := &s.frontiers
	sources := 0
	for next := 0; next < len(s.definitions); next++ {
		seen := len(fs.taken)
		fs.take(s.flow.span(s.definitions[next].block), limit)
		for _, edge := range fs.taken[seen:] {
			join := Block{s.flow.f, fs.edges[edge].target}
			number := s.flow.span(join).start
			if number <= region.start || number >= region.end || s.ForwardOnly && s.flow.Rank(join) > s.lastRank {
				continue
			}
			if d := s.definitionIn(join); !d.isJoin {
				d.isJoin = true
				sources += s.flow.NumPreds(join)
			}
		}
		if len(fs.taken)+sources > limit {
			return false
		}
	}
	return true
}

func (s *SSA) isHeader(b Block) bool {
	return s.flow.Retreats(s.flow.Pred(b, s.flow.NumPreds(b)-1), b)
}

// findReaches flattens the nested spans of the definitions into consecutive ranges.
func (s *SSA) findReaches() {
	slices.SortFunc(s.definitions, func(a, b definition) int {
		return int(s.flow.span(a.block).start - s.flow.span(b.block).start)
	})
	s.reaches = append(s.reaches[:0], reach{})
	s.enclosing = append(s.enclosing[:0], 0)
	for i, d := range s.definitions {
		start, def := s.flow.span(d.block).start, int32(i+1)
		s.closeSpansBefore(start)
		s.definitionsAt[d.block.id] = def
		s.enclosing = append(s.enclosing, def)
		s.reaches = append(s.reaches, reach{start, def})
	}
	s.closeSpansBefore(int32(s.flow.Len()))
}

func (s *SSA) closeSpansBefore(number int32) {
	for top := len(s.enclosing) - 1; top > 0; top-- {
		end := s.flow.span(s.definitions[s.enclosing[top]-1].block).end
		if end > number {
			return
		}
		s.enclosing = s.enclosing[:top]
		s.reaches = append(s.reaches, reach{end, s.enclosing[top-1]})
	}
}

// AtStart returns what the variable holds when b begins.
func (s *SSA) AtStart(b Block) Value {
	if def := s.definitionsAt[b.id]; def != 0 && s.definitions[def-1].isJoin {
		return s.phiOf(&s.definitions[def-1])
	}
	if b == b.f.Entry() {
		return s.undefined()
	}
	return s.AtEnd(s.flow.Idom(b))
}

// AtEnd returns what the variable holds when b ends.
func (s *SSA) AtEnd(b Block) Value {
	number := s.flow.span(b).start
	after := sort.Search(len(s.reaches), func(i int) bool { return s.reaches[i].from > number })
	def := s.reaches[after-1].def
	if def == 0 {
		return s.undefined()
	}
	d := &s.definitions[def-1]
	if d.atEnd != (Value{}) {
		return d.atEnd.Current()
	}
	return s.phiOf(d)
}

func (s *SSA) undefined() Value {
	for _, v := range s.undefs {
		if v.IsValid() && v.Shape() == s.shape {
			return v
		}
	}
	v := AtStart(s.flow.f.Entry()).Undef(s.shape)
	s.undefs = append(s.undefs, v)
	return v
}

func (s *SSA) phiOf(d *definition) Value {
	if d.phi == (Value{}) {
		d.phi = Before(d.block.First()).Phi(s.shape)
		s.phis = append(s.phis, d.phi)
	}
	return d.phi
}

// Finish gives the new phis their sources, and replaces those that have just one value. A Value
// that was asked for and has not been made a source yet may so need [Value.Current].
func (s *SSA) Finish() {
	for i := 0; i < len(s.phis); i++ { // a source may be one more phi
		phi := s.phis[i]
		s.incoming = s.incoming[:0]
		for pred := range s.flow.Preds(phi.Block()) {
			s.incoming = append(s.incoming, Incoming{pred, s.AtEnd(pred)})
		}
		phi.SetIncoming(s.incoming)
		s.charge(len(s.incoming))
	}
	slices.SortFunc(s.phis, func(a, b Value) int { return s.flow.Rank(a.Block()) - s.flow.Rank(b.Block()) })
	for _, phi := range s.phis {
		if only, ok := s.onlyValue(phi); ok {
			phi.ReplaceWith(only)
		}
	}
}

// onlyValue returns the one source of phi that is neither undefined nor phi itself, if that can stand for it.
func (s *SSA) onlyValue(phi Value) (only Value, ok bool) {
	for _, src := range phi.Srcs() {
		switch {
		case src == phi || src == only || src.Op() == Undef:
		case only == Value{}:
			only = src
		default:
			return Value{}, false
		}
	}
	if only == (Value{}) {
		return s.undefined(), true
	}
	return only, only.Block() != phi.Block() && s.flow.Dominates(only.Block(), phi.Block())
}
