package rules

// The basic rules for integers and truth values.

func integerRules(t *table) {
	t.rule("add-zero", iadd(x, zero), x)
	t.rule("add-negation", iadd(x, ineg(y)), isub(x, y).keeping(nsw))
	t.rule("subtract-constant", isub(x, a), iadd(x, ineg(a)).keeping(nsw)).when(ine(a, signBit(a)))
	t.rule("subtract-sign-bit", isub(x, a), iadd(x, a)).when(ieq(a, signBit(a)))
	t.rule("subtract-itself", isub(x, x), zero)
	t.rule("subtract-from-zero", isub(zero, x), ineg(x).keeping(nsw))
	t.rule("subtract-addend", isub(iadd(x, y), y), x)
	t.rule("negate-twice", ineg(ineg(x)), x)

	t.rule("multiply-by-zero", imul(x, zero), zero)
	t.rule("multiply-by-sign-bit", imul(x, a), ishl(x, log2(a))).when(ieq(a, signBit(a)))
	t.rule("multiply-by-power-of-two", imul(x, a), ishl(x, log2(a)).keeping(nsw|nuw)).when(isPowerOfTwo(a), isPositive(a))
	t.rule("multiply-by-minus-one", imul(x, allOnes), ineg(x).keeping(nsw))
	t.rule("divide-by-one", idiv(x, one), x)
	t.rule("divide-by-power-of-two", udiv(x, a), ushr(x, log2(a))).when(isPowerOfTwo(a))
	t.rule("modulo-power-of-two", umod(x, a), iand(x, isub(a, one))).when(isPowerOfTwo(a))

	t.rule("add-twice", iadd(iadd(x, a), b), iadd(x, iadd(a, b)).keeping(nsw|nuw)).when(ieq(iadd(a, b), iaddSat(a, b)))
	for _, op := range []binary{iadd, imul, iand, ior, ixor} {
		t.rule("gather-constants", op(op(x, a), b), op(x, op(a, b)))
	}
	for _, op := range []binary{imin, imax, umin, umax, iand, ior} {
		t.rule("idempotent", op(x, x), x)
	}
}

func bitRules(t *table) {
	t.rule("invert-twice", inot(inot(x)), x)
	t.rule("and-zero", iand(x, zero), zero)
	t.rule("and-ones", iand(x, allOnes), x)
	t.rule("or-zero", ior(x, zero), x)
	t.rule("or-ones", ior(x, allOnes), allOnes)
	t.rule("xor-zero", ixor(x, zero), x)
	t.rule("xor-ones", ixor(x, allOnes), inot(x))
	t.rule("xor-itself", ixor(x, x), zero)

	t.rule("mask-truth", iand(b2i(p).as(inner), a), inner).when(isSubset(one, a))
	t.rule("mask-extension", iand(u2u(x).as(inner), a), inner).when(isSubset(u2u(allOf(x)), a))
	t.rule("mask-right-shift", iand(ushr(x, n).as(inner), a), inner).when(isSubset(ushr(allOnes, n), a))

	countMask := lastBit(x)
	for _, shift := range []binary{ishl, ishr, ushr, urol} {
		t.rule("shift-by-zero", shift(x, zero), x)
		t.rule("shift-zero", shift(zero, x), zero)
		t.rule("shift-too-far", shift(x, a), shift(x, iand(a, countMask))).paysIf(isBelow(countMask, a))
		// C compilers mask the count, as the op does anyway.
		t.rule("shift-by-masked-count", shift(x, iand(y, a)), shift(x, y).keeping(nsw|nuw)).when(isSubset(countMask, a))
	}
	for _, shift := range []binary{ishl, ishr, ushr} {
		t.rule("shift-twice", shift(shift(x, n), k), shift(x, iadd(n, k)).keeping(nsw|nuw)).when(ult(iadd(n, k), size(x)))
	}
	t.rule("rotate-twice", urol(urol(x, a), b), urol(x, iadd(a, b)))
}

var integerComparisons = []binary{ieq, ine, ilt, ige, ult, uge}

func comparisonRules(t *table) {
	// For floats, < and >= are no such pair: NaN fails both.
	for _, opposite := range [][2]binary{{ieq, ine}, {ilt, ige}, {ult, uge}, {feq, fneu}} {
		t.rule("invert-comparison", inot(opposite[0](x, y)), opposite[1](x, y))
		t.rule("invert-comparison", inot(opposite[1](x, y)), opposite[0](x, y))
	}
	for _, compare := range []binary{ieq, ige, uge} {
		t.rule("compare-with-itself", compare(x, x), isTrue)
	}
	for _, compare := range []binary{ine, ilt, ult} {
		t.rule("compare-with-itself", compare(x, x), isFalse)
	}
	t.rule("below-zero", ult(x, zero), isFalse)
	t.rule("at-least-zero", uge(x, zero), isTrue)

	// These leave a choice between two constant truth values, which the rules for selects finish.
	for _, compare := range []binary{ieq, ine} {
		t.rule("compare-truth", compare(p, a), bcsel(p, compare(one, a), compare(zero, a)))
	}
	for _, compare := range integerComparisons {
		t.rule("compare-zero-or-one", compare(b2i(p), a), bcsel(p, compare(one, a), compare(zero, a)))
		t.rule("compare-choice", compare(bcsel(p, a, b), c), bcsel(p, compare(a, c), compare(b, c)))
	}
}

func selectRules(t *table) {
	t.rule("select-always", bcsel(isTrue, x, y), x)
	t.rule("select-never", bcsel(isFalse, x, y), y)
	t.rule("select-either", bcsel(p, x, x), x)
	t.rule("select-undefined", bcsel(p, undefined, x), x)
	t.rule("select-undefined", bcsel(p, x, undefined), x)
	t.rule("select-by-inverse", bcsel(inot(p), x, y), bcsel(p, y, x))
	t.rule("select-twice", bcsel(p, bcsel(p, x, y), z), bcsel(p, x, z))
	t.rule("select-twice", bcsel(p, x, bcsel(p, y, z)), bcsel(p, x, z))

	t.rule("select-as-or", bcsel(p, isTrue, q), ior(p, q))
	t.rule("select-as-or", bcsel(p, p, q), ior(p, q))
	t.rule("select-as-and", bcsel(p, q, isFalse), iand(p, q))
	t.rule("select-as-and", bcsel(p, q, p), iand(p, q))
	t.rule("select-as-not", bcsel(p, isFalse, isTrue), inot(p))
	t.rule("select-one-or-zero", bcsel(p, one, zero), b2i(p))
}

func resizeRules(t *table) {
	for _, resize := range []unary{i2i, u2u} {
		t.rule("resize-to-same", resize(x).evenSaturating(), x).when(sameSize(x, root))
		t.rule("resize-truth", resize(b2i(p)).evenSaturating(), b2i(p))
		t.rule("truncate-resized", resize(i2i(x).as(inner)), i2i(x)).when(isNarrower(root, inner))
		t.rule("truncate-resized", resize(u2u(x).as(inner)), u2u(x)).when(isNarrower(root, inner))
		t.rule("resize-zero-extended", resize(u2u(x).as(inner)), u2u(x)).when(isNarrower(x, inner))
	}
	t.rule("resize-sign-extended", i2i(i2i(x).as(inner)), i2i(x)).when(isNarrower(x, inner))

	t.rule("pack-unpacked", pack(unpackLow(x), unpackHigh(x)), x)
	t.rule("unpack-packed", unpackLow(pack(x, y)), x)
	t.rule("unpack-packed", unpackHigh(pack(x, y)), y)
}
