package analysis

import "github.com/spv2nir/spv2nir/nir"

// An Induction is a scalar phi of a loop's header to which each iteration adds the same amount.
type Induction struct {
	Phi   nir.Value
	Next  nir.Value // Phi plus Step: what the next iteration starts with
	Start nir.Value
	Step  nir.Value // defined outside the loop, or constant
}

// Induction returns the induction variable that phi is. The loop must have one entry and one latch.
func (l *Loop) Induction(phi nir.Value) (iv Induction, ok bool) {
	if phi.Op() != nir.Phi || phi.Block() != l.Header || phi.NumSrcs() != 2 || phi.Lanes() != 1 {
		return Induction{}, false
	}
	iv = Induction{Phi: phi, Start: phi.Src(0), Next: phi.Src(1)}
	if l.Contains(phi.Pred(0)) {
		iv.Start, iv.Next = iv.Next, iv.Start
	}
	if iv.Next.Op() != nir.IAdd {
		return Induction{}, false
	}
	for i, src := range iv.Next.Srcs() {
		if iv.Next.Src(1-i) == phi && l.IsInvariant(src) {
			iv.Step = src
			return iv, true
		}
	}
	return Induction{}, false
}

// IsInvariant reports whether v is a constant or is defined outside l.
func (l *Loop) IsInvariant(v nir.Value) bool { return v.Op() == nir.Const || !l.Contains(v.Block()) }

// An ExitTest is a branch that each iteration runs, and that stays in the loop while an induction
// variable stands in some relation to a limit.
type ExitTest struct {
	Induction
	Block    nir.Block // that ends in the branch
	Tested   nir.Value // Phi or Next
	Relation Relation
	Signed   bool
	Limit    nir.Value
}

// A Relation is how an [ExitTest] compares.
type Relation uint8

// The relations, each of the tested value to the limit.
const (
	Below Relation = iota
	AtLeast
	Above
	AtMost
	Unequal
	Equal
)

func (r Relation) negated() Relation { return r ^ 1 }

func (r Relation) mirrored() Relation {
	if r >= Unequal {
		return r
	}
	return r ^ 2
}

var comparisons = map[nir.Op]struct {
	relation Relation
	signed   bool
}{
	nir.ILt: {Below, true}, nir.IGe: {AtLeast, true},
	nir.ULt: {Below, false}, nir.UGe: {AtLeast, false},
	nir.INe: {Unequal, false}, nir.IEq: {Equal, false},
}

// ExitTest returns the first such test of l, if it has one entry and one latch. It may have other exits too.
func (l *Loop) ExitTest() (ExitTest, bool) {
	flow := l.forest.flow
	if flow.NumPreds(l.Header) != 2 {
		return ExitTest{}, false
	}
	latch := flow.Pred(l.Header, 1)
	for b := range l.OwnBlocks() {
		if test, ok := l.testIn(b); ok && flow.Dominates(b, latch) {
			return test, true
		}
	}
	return ExitTest{}, false
}

func (l *Loop) testIn(b nir.Block) (ExitTest, bool) {
	branch := b.Terminator()
	if branch.Op() != nir.Branch || l.Contains(b.Succ(0)) == l.Contains(b.Succ(1)) {
		return ExitTest{}, false
	}
	cond := branch.Src(0)
	comparison, ok := comparisons[cond.Op()]
	if !ok {
		return ExitTest{}, false
	}
	test := ExitTest{Block: b, Tested: cond.Src(0), Limit: cond.Src(1), Relation: comparison.relation, Signed: comparison.signed}
	if !l.Contains(b.Succ(0)) {
		test.Relation = test.Relation.negated()
	}
	if l.IsInvariant(test.Tested) {
		test.Tested, test.Limit = test.Limit, test.Tested
		test.Relation = test.Relation.mirrored()
	}
	test.Induction, ok = l.inductionBehind(test.Tested)
	return test, ok && l.IsInvariant(test.Limit)
}

// inductionBehind returns the induction variable of which v is the phi or the next value.
func (l *Loop) inductionBehind(v nir.Value) (Induction, bool) {
	if v.Op() != nir.IAdd {
		return l.Induction(v)
	}
	for _, src := range v.Srcs() {
		if iv, ok := l.Induction(src); ok && iv.Next == v {
			return iv, true
		}
	}
	return Induction{}, false
}

// TripCount returns how many times the test runs until it leaves the loop, if its start, step and
// limit are constants, and the tested value gets there without wrapping around.
//
// Each case is mapped to one: an unsigned value that climbs while it is below the limit. Flipping
// the sign bit turns the signed order into the unsigned one, and inverting all bits reverses it.
func (t ExitTest) TripCount() (n uint64, ok bool) {
	first, hasStart := t.Start.Uint()
	step, hasStep := t.Step.Int()
	limit, hasLimit := t.Limit.Uint()
	if !hasStart || !hasStep || !hasLimit || step == 0 {
		return 0, false
	}
	greatest := ^uint64(0) >> (64 - t.Phi.Bits())
	if t.Tested == t.Next {
		first = (first + uint64(step)) & greatest
	}
	var flip uint64
	if t.Signed {
		flip = greatest ^ greatest>>1
	}
	relation, stride := t.Relation, uint64(step)
	if step < 0 {
		flip ^= greatest
		relation = relation.mirrored()
		stride = -stride
	}
	passed, ok := stepsWhile(first^flip, stride, relation, limit^flip, greatest)
	return passed + 1, ok && passed+1 != 0
}

// stepsWhile returns how many values, climbing from first by stride, stand in a relation to limit before one does not.
func stepsWhile(first, stride uint64, relation Relation, limit, greatest uint64) (n uint64, ok bool) {
	switch {
	case relation == Unequal:
		distance := (limit - first) & greatest
		return distance / stride, distance%stride == 0
	case relation == AtMost && limit < greatest:
		limit++
	case relation != Below:
		return 0, false
	}
	if first >= limit {
		return 0, true
	}
	n = (limit-first-1)/stride + 1
	return n, n <= (greatest-first)/stride
}

// NoWrap returns [nir.NoSignedWrap] and [nir.NoUnsignedWrap], as far as they hold for every sum that
// an iteration passes on to the next: by the flags of the addition, or because the loop ends first.
func (l *Loop) NoWrap(iv Induction) nir.Flags {
	flags := iv.Next.Flags()
	step, _ := iv.Step.Int()
	start, hasStart := iv.Start.Int()
	if test, ok := l.ExitTest(); ok && test.Phi == iv.Phi && step == 1 && test.Relation == Below {
		// What has passed the test is below something. An untested start must not be the greatest number.
		switch safeStart := test.Tested == iv.Phi || hasStart && 0 <= start && start < 127; {
		case safeStart && test.Signed:
			flags |= nir.NoSignedWrap
		case safeStart:
			flags |= nir.NoUnsignedWrap
		}
	}
	if flags&nir.NoSignedWrap != 0 && step > 0 && hasStart && start >= 0 {
		flags |= nir.NoUnsignedWrap
	}
	return flags
}
