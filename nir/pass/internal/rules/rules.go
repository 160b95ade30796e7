// Package rules rewrites ALU instructions by tables of algebraic rules.
//
// A rule is a row: a name, a pattern, a result and perhaps a condition, as in
//
//	t.rule("multiply-by-power-of-two", imul(x, a), ishl(x, log2(a))).when(isPowerOfTwo(a))
//
// Patterns and results are trees of terms. A row holds for every bit size at which it can be built,
// for vectors lane by lane, and for both orders of a commutative op's sources. The tests build each
// row's pattern, rewrite it and compare what both compute, so adding a row adds its proof.
//
// No rule may undo another's work, for the optimizer applies them until none fits.
package rules

import (
	"math/bits"
	"sync"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/analysis"
)

// Sets chooses among the tables of rules.
type Sets uint8

// The sets. All but Basic and Split need [Rewriter.Facts].
const (
	// Basic has the identities that suit every back end.
	Basic Sets = 1 << iota
	// Combine finds shorter forms, by ranges and by ops that a target may lack.
	Combine
	// Reassociate regroups sums and products, so that constants, invariants and common parts meet.
	Reassociate
	// Remainders turns the remainder by a constant into a quotient, which others can then share.
	Remainders
	// Quotients turns the division by a constant into a multiplication.
	Quotients
	// Contract fuses float multiplications with additions.
	Contract
	// Fuse makes the integer ops that do the work of two. They hide sums from other passes, so they come last.
	Fuse
	// Split takes those ops apart.
	Split
)

// tables has the rules of each set, by the number of its bit. A table is built when it is first used.
var tables = [...]func() *table{
	lazyTable(integerRules, bitRules, comparisonRules, selectRules, resizeRules, floatRules),
	lazyTable(rangeRules, narrowingRules, arithmeticRules, logicRules, shiftRules, orderRules, choiceRules, signRules),
	lazyTable(constantOutwardRules, regroupingRules),
	lazyTable(remainderRules),
	lazyTable(quotientRules),
	lazyTable(contractionRules),
	lazyTable(fusionRules),
	lazyTable(splitRules),
}

func lazyTable(parts ...func(*table)) func() *table {
	return sync.OnceValue(func() *table {
		t := new(table)
		for _, addRules := range parts {
			addRules(t)
		}
		t.buildIndex()
		return t
	})
}

// A Target says which instructions a rule may build.
type Target interface {
	// Has reports whether an ALU op may be built, for a first source and a result of the given bit sizes.
	Has(op nir.Op, srcBits, bits int) bool
}

// Facts are what rules ask about the function around an instruction. Only Range bears on whether a
// rewrite is right. The others tell whether it pays, and may be estimates.
type Facts interface {
	// Range returns the range that v has in the block at.
	Range(v nir.Value, at nir.Block) analysis.Range
	// Uses returns how many sources name the instruction v.
	Uses(v nir.Value) int
	// LoopDepth returns how many loops are around b.
	LoopDepth(b nir.Block) int
	// IsComputed reports whether op has been applied to x and y on every way to the block at.
	IsComputed(op nir.Op, x, y nir.Value, at nir.Block) bool
}

// A Rewriter applies rules. It must not be used by two goroutines at once.
type Rewriter struct {
	Sets   Sets
	Mode   nir.FloatMode
	Target Target
	Facts  Facts

	match match
}

// Rewrite builds with b what the first rule that fits makes of the ALU instruction v, and returns it.
// The result may be a view. If no rule fits it builds nothing, and returns the zero Value.
//
// It expects the constant source of a commutative op in second place, in v and in what v uses: see [Order].
func (r *Rewriter) Rewrite(b *nir.Builder, v nir.Value) nir.Value {
	o := outlineOf(v)
	for sets := uint8(r.Sets); sets != 0; sets &= sets - 1 {
		if row := r.find(tables[bits.TrailingZeros8(sets)](), v, o); row != nil {
			return r.match.buildResult(b, row)
		}
	}
	return nir.Value{}
}

// find returns the first rule of a table that fits v, or nil, and leaves what it matched in r.match.
func (r *Rewriter) find(t *table, v nir.Value, o outline) *rule {
	candidates := t.candidates(v.Op())
	for i := range candidates {
		c := &candidates[i]
		if (c.inOrder.admits(o) || c.swapped.admits(o)) && r.fits(c.rule, v) {
			return c.rule
		}
	}
	return nil
}

// Order puts the constant source of a commutative ALU instruction second, and reports whether it had to.
func Order(v nir.Value) (changed bool) {
	if !v.Op().IsCommutative() {
		return false
	}
	x, y := v.Src(0), v.Src(1)
	if x.Op() != nir.Const || y.Op() == nir.Const {
		return false
	}
	v.SetSrc(0, y)
	v.SetSrc(1, x)
	return true
}
