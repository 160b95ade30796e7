package rules

import "github.com/spv2nir/spv2nir/nir"

// constantOutwardRules move the constant in a sum to the outside. There it meets other constants or
// becomes the offset of an access, and neighbouring addresses share all the rest.
func constantOutwardRules(t *table) {
	t.rule("or-as-sum", ior(x, a), iadd(x, a).with(nsw|nuw)).when(areDisjoint(maybeOnes(x), a))
	for _, op := range []binary{iadd, imul, iand, ior, ixor} {
		t.rule("gather-constants", op(once(op(x, a)), once(op(y, b))), op(op(x, y), op(a, b)))
	}

	sum := once(iadd(x, a))
	t.rule("add-constant-last", iadd(sum, y), iadd(iadd(x, y), a)).paysIf(isVariable(y), losesNoPromise, variesAsOften(x, y))
	t.rule("add-constant-last", isub(sum, y), iadd(isub(x, y), a)).paysIf(losesNoPromise, variesAsOften(x, y))
	t.rule("add-constant-last", isub(y, sum), isub(isub(y, x), a)).paysIf(losesNoPromise, variesAsOften(x, y))
	t.rule("scale-sum", ishl(sum, n), iadd(ishl(x, n), ishl(a, n))).paysIf(losesNoPromise)
	t.rule("scale-sum", imul(sum, b), iadd(imul(x, b), imul(a, b))).paysIf(losesNoPromise)

	// An index can be extended before its constant is added, if the addition does not wrap.
	index := near(iadd(word(x), a))
	for _, form := range []struct {
		extend     unary
		sum        *term
		conditions []*term
	}{
		{signExtend, index.with(nsw), nil},
		{zeroExtend, index.with(nuw), nil},
		{signExtend, index, []*term{addsSigned(x, a)}},
		{zeroExtend, index, []*term{addsUnsigned(x, a)}},
	} {
		extend, extended := form.extend, near(form.extend(form.sum))
		t.rule("scale-index", ishl(extended, n), iadd(ishl(extend(x), n), ishl(extend(a), n))).when(form.conditions...)
		t.rule("scale-index", imul(extended, b), iadd(imul(extend(x), b), imul(extend(a), b))).when(form.conditions...)
		t.rule("add-index", iadd(y, extended), iadd(iadd(y, extend(x)), extend(a))).when(form.conditions...).paysIf(isVariable(y))
	}
}

// regroupingRules change (x op y) op z into (x op z) op y, if x op z is at hand or need not be in the loop.
func regroupingRules(t *table) {
	for _, op := range []binary{iadd, imul, iand, ior, ixor, imin, imax, umin, umax} {
		pattern, regrouped := op(once(op(x, y)), z), op(op(x, z), y)
		t.rule("share-part", pattern, regrouped).paysIf(isComputed(x, z, y), losesNoPromise)
		t.rule("group-invariants", pattern, regrouped).paysIf(areInvariant(x, z, y), losesNoPromise)
	}
	for _, op := range []binary{fadd, fmul} {
		pattern := op(once(op(x, y).with(reassoc)), z).with(reassoc)
		t.rule("gather-constants", op(op(x, a).with(reassoc), b).with(reassoc), op(x, op(a, b))).paysIf(hasNormalReciprocal(op(a, b)))
		t.rule("share-part", pattern, op(op(x, z), y)).paysIf(isComputed(x, z, y))
		t.rule("group-invariants", pattern, op(op(x, z), y)).paysIf(areInvariant(x, z, y))
	}
}

// losesNoPromise holds unless the root is a word that promises not to wrap, and its range does not show
// as much. That promise is what lets an index be extended in parts, and a regrouped sum cannot make it.
var losesNoPromise = predicate(func(m *match) bool {
	v := m.root()
	if v.Bits() != 32 || v.Flags()&(nsw|nuw) == 0 {
		return true
	}
	const modest = 1 << 30
	r := m.rangeOf(root)
	return -modest < r.SMin && r.SMax < modest
})

// isComputed holds if the root's op has been applied to s and t before, other than by the inner instruction on s and rest.
func isComputed(s, t, rest *term) *term {
	return predicate(func(m *match) bool {
		v := m.root()
		first := m.value(s)
		second := m.value(t)
		return first.Op() != nir.Const && second.Op() != nir.Const && second != m.value(rest) &&
			m.Facts.IsComputed(v.Op(), first, second, v.Block())
	})
}

// areInvariant holds if two values that are no constants change in fewer loops than a third.
func areInvariant(s, t, rest *term) *term {
	return predicate(func(m *match) bool {
		first, second := m.value(s), m.value(t)
		if m.Facts.LoopDepth(m.root().Block()) == 0 || first.Op() == nir.Const || second.Op() == nir.Const {
			return false
		}
		level := m.level(m.value(rest))
		return m.level(second) < level && m.level(first) < level
	})
}

// variesAsOften holds if s changes in as many loops as t.
func variesAsOften(s, t *term) *term {
	return predicate(func(m *match) bool { return m.level(m.value(s)) >= m.level(m.value(t)) })
}

// level returns how many loops will be around v once invariants have been hoisted, as far as a short look shows.
func (m *match) level(v nir.Value) int { return m.levelWithin(v, 2) }

func (m *match) levelWithin(v nir.Value, depth int) int {
	here := m.Facts.LoopDepth(v.Block())
	switch {
	case v.NumSrcs() == 0 && v.Op().CanSpeculate():
		return 0
	case depth == 0 || !v.Op().IsALU() || here == 0:
		return here
	}
	level := 0
	for _, src := range v.Srcs() {
		level = max(level, m.levelWithin(src, depth-1))
		if level >= here {
			break
		}
	}
	return level
}
