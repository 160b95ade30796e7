package rules

// rangeRules drop what the known bits and bounds of the sources make redundant. An instruction whose
// own range is one integer needs no rule: the optimizer folds it.
func rangeRules(t *table) {
	t.rule("redundant-and", iand(x, y), x).when(isSubset(maybeOnes(x), knownOnes(y)))
	t.rule("redundant-or", ior(x, y), x).when(isSubset(maybeOnes(y), knownOnes(x)))
	for _, op := range []binary{ior, ixor} {
		t.rule("masked-away", iand(op(x, y), a), iand(x, a)).when(areDisjoint(maybeOnes(y), a))
		t.rule("shifted-away", ushr(op(x, y), n), ushr(x, n)).when(ieq(ushr(maybeOnes(y), n), zero))
		t.rule("shifted-away", ishl(op(x, y), n), ishl(x, n)).when(ieq(ishl(maybeOnes(y), n), zero))
	}
	t.rule("masked-away", iand(iadd(x, y), a), iand(x, a)).when(isLowMask(a), areDisjoint(maybeOnes(y), a))
	t.rule("mask-shifted-away", ushr(iand(x, a), n), ushr(x, n)).when(isSubset(ishl(allOnes, n), a))
	t.rule("mask-shifted-away", ishl(iand(x, a), n), ishl(x, n)).when(isSubset(ushr(allOnes, n), a))
	t.rule("mask-truncated-away", u2u(iand(x, a)), u2u(x)).when(ieq(u2u(a).sizedLike(root), allOnes))

	t.rule("known-least", umin(x, y), x).when(uge(uminOf(y), umaxOf(x)))
	t.rule("known-greatest", umax(x, y), x).when(uge(uminOf(x), umaxOf(y)))
	t.rule("known-least", imin(x, y), x).when(ige(sminOf(y), smaxOf(x)))
	t.rule("known-greatest", imax(x, y), x).when(ige(sminOf(x), smaxOf(y)))
	t.rule("known-magnitude", iabs(x), x).when(isNonNegative(x))
	t.rule("known-condition", bcsel(p, x, y), x).when(uminOf(p))
	t.rule("known-condition", bcsel(p, x, y), y).when(inot(umaxOf(p)))
	t.rule("known-remainder", umod(x, y), x).when(ult(umaxOf(x), uminOf(y)))

	for _, pair := range [][2]binary{{idiv, udiv}, {irem, umod}, {imod, umod}} {
		t.rule("divide-unsigned", pair[0](x, y), pair[1](x, y)).when(isNonNegative(x), isNonNegative(y))
	}
	t.rule("shift-unsigned", ishr(x, y), ushr(x, y)).when(isNonNegative(x))
	t.rule("divide-exactly", idiv(x, a), ishr(x, log2(a))).when(isPowerOfTwo(a), isPositive(a), areDisjoint(maybeOnes(x), isub(a, one)))
	t.rule("shift-back", ushr(ishl(x, n), n), x).when(ieq(ushr(ishl(umaxOf(x), n), n), umaxOf(x)))
	t.rule("shift-back", ishl(ushr(x, n), n), x).when(isSubset(maybeOnes(x), ishl(allOnes, n)))

	t.rule("extend-truncated", u2u(u2u(x).as(inner)), u2u(x)).when(fitsUnsigned(x, inner))
	t.rule("extend-truncated", i2i(u2u(x).as(inner)), i2i(x)).when(isNarrower(inner, x), fitsSigned(x, inner))
	t.rule("zero-or-one", b2i(ine(x, zero)), u2u(x)).when(uge(one, umaxOf(x))).paysIf(sameSize(x, root))
}
