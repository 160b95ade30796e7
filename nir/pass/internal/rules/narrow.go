package rules

import "github.com/spv2nir/spv2nir/nir"

// narrowingRules compute on 32 bits what the program computes on 64, which a GPU does in two or
// more instructions. A truncation moves toward the sources until it meets an extension. An
// instruction whose sources are extended and whose result fits a word is extended in their place.
func narrowingRules(t *table) {
	x, y := long(x), long(y)

	t.rule("truncate-either-way", i2i(w), u2u(w)).when(isNarrower(root, w))
	for _, op := range []binary{iadd, isub, iand, ior, ixor} {
		t.rule("truncate-sources", low(once(op(x, y))), op(low(x), low(y))).paysIf(truncatesInAtMost(1, x, y))
	}
	t.rule("truncate-sources", low(once(imul(x, y))), imul(low(x), low(y)))
	for _, op := range []unary{ineg, inot} {
		t.rule("truncate-source", low(once(op(x))), op(low(x)))
	}
	t.rule("truncate-source", low(once(ishl(x, n))), ishl(low(x), n)).when(ult(n, integer(32)))
	t.rule("truncate-source", low(once(ushr(x, n))), ushr(low(x), n)).when(ult(n, integer(32)), isUnsignedWord(x))
	t.rule("truncate-choice", low(once(bcsel(p, x, y))), bcsel(p, low(x), low(y))).paysIf(truncatesInAtMost(1, x, y))
	t.rule("truncate-packed", low(pack(z, w)), z)
	t.rule("unpack-extended", unpackLow(zeroExtend(word(z))), z)

	free := truncatesInAtMost(0, x, y)
	for _, op := range []binary{iadd, isub, imul, iand, ior, ixor} {
		t.rule("narrow", op(x, y), zeroExtend(op(low(x), low(y)))).when(isUnsignedWord(root)).paysIf(free)
	}
	t.rule("narrow", ishl(x, n), zeroExtend(ishl(low(x), n))).when(isUnsignedWord(root)).paysIf(truncatesInAtMost(0, x))
	t.rule("narrow", ushr(x, n), zeroExtend(ushr(low(x), n))).when(ult(n, integer(32)), isUnsignedWord(x)).paysIf(truncatesInAtMost(0, x))
	for _, op := range []binary{umin, umax} {
		t.rule("narrow", op(x, y), zeroExtend(op(low(x), low(y)))).when(isUnsignedWord(x), isUnsignedWord(y)).paysIf(free)
	}
	for _, op := range []binary{imin, imax} {
		t.rule("narrow", op(x, y), signExtend(op(low(x), low(y)))).when(isSignedWord(x), isSignedWord(y)).paysIf(free)
	}
	for _, op := range []binary{udiv, umod} {
		t.rule("narrow", op(x, y), zeroExtend(op(low(x), low(y)))).when(isUnsignedWord(x), isUnsignedWord(y))
	}
	t.rule("narrow", idiv(x, y), signExtend(idiv(low(x), low(y)))).when(isSignedWord(x), isSignedWord(y), isNonNegative(y))
	t.rule("narrow", irem(x, y), signExtend(irem(low(x), low(y)))).when(isSignedWord(x), isSignedWord(y))

	for _, compare := range integerComparisons {
		t.rule("narrow-comparison", compare(x, y), compare(low(x), low(y))).when(isSignedWord(x), isSignedWord(y)).paysIf(free)
	}
	for _, pair := range [][2]binary{{ieq, ieq}, {ine, ine}, {ult, ult}, {uge, uge}, {ilt, ult}, {ige, uge}} {
		t.rule("narrow-comparison", pair[0](x, y), pair[1](low(x), low(y))).when(isUnsignedWord(x), isUnsignedWord(y)).paysIf(free)
	}

	// LLVM writes the extension of a truncated long as a mask, or as two shifts with more arithmetic between them.
	t.rule("mask-as-extension", iand(x, integer(1<<32-1)), zeroExtend(low(x)))
	t.rule("mask-as-extension", iand(once(ishl(x, n)), a), ishl(zeroExtend(low(x)), n)).when(ieq(a, ishl(integer(1<<32-1), n)))
	t.rule("shifts-as-extension", ishr(x, n), ishl(signExtend(unpackHigh(x)), isub(integer(32), n))).when(hasZeroLowWord(x), uge(integer(32), n))
	t.rule("high-word", low(ushr(x, integer(32))), unpackHigh(x))
	t.rule("high-word", low(ishr(x, integer(32))), unpackHigh(x))
	t.rule("high-word", unpackHigh(ishl(x, n)), ishl(low(x), isub(n, integer(32)))).when(uge(n, integer(32)))
	t.rule("high-word", unpackHigh(imul(x, a)), imul(low(x), unpackHigh(a))).when(hasZeroLowWord(a))
	t.rule("high-product", unpackHigh(imul(x, y)), umulHigh(low(x), low(y))).when(isUnsignedWord(x), isUnsignedWord(y)).paysIf(free)
	t.rule("high-product", unpackHigh(imul(x, y)), imulHigh(low(x), low(y))).when(isSignedWord(x), isSignedWord(y)).paysIf(free)
	t.rule("high-word", unpackHigh(iadd(x, a)), iadd(unpackHigh(x), unpackHigh(a))).when(hasZeroLowWord(a))
}

// truncatesInAtMost holds if truncating some longs leaves at most so many truncations, once the rules have moved them.
func truncatesInAtMost(limit int, names ...*term) *term {
	return predicate(func(m *match) bool {
		const depth = 4
		left := 0
		for _, name := range names {
			left += m.truncationsLeft(m.value(name), depth)
		}
		return left <= limit
	})
}

func (m *match) truncationsLeft(v nir.Value, depth int) int {
	switch v.Op() {
	case nir.Const, nir.U2U, nir.I2I, nir.B2I, nir.Pack64:
		return 0
	case nir.IMul: // which takes several instructions on 64 bits, and so is worth a truncation
		if depth > 0 && m.isUsedAs(onlyUse, v) {
			return m.truncationsLeft(v.Src(0), depth-1) * m.truncationsLeft(v.Src(1), depth-1)
		}
	case nir.IAdd, nir.ISub, nir.IAnd, nir.IOr, nir.IXor:
		if depth > 0 && m.isUsedAs(onlyUse, v) {
			return min(1, m.truncationsLeft(v.Src(0), depth-1)+m.truncationsLeft(v.Src(1), depth-1))
		}
	case nir.IShl:
		count, ok := v.Src(1).Uint()
		if ok && count < 32 && depth > 0 && m.isUsedAs(onlyUse, v) {
			return m.truncationsLeft(v.Src(0), depth-1)
		}
	}
	return 1
}
