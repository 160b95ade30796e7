package rules

// fusionRules make the integer ops that do the work of two or three.
func fusionRules(t *table) {
	x, y := word(x), word(y)

	// An index is extended, scaled and added to an address. Others may share the first steps, yet need not.
	for _, form := range []struct {
		extend unary
		mad    ternary
		fits   func(*term) *term
	}{{zeroExtend, umadWide, isUnsignedWord}, {signExtend, imadWide, isSignedWord}} {
		extend, mad := form.extend, form.mad
		t.rule("multiply-words", imul(extend(x), extend(y)), mad(x, y, zero))
		t.rule("scale-word", imul(extend(x), a), mad(x, low(a), zero)).when(form.fits(a))
		t.rule("add-wide-product", iadd(near(mad(x, y, zero)), z), mad(x, y, z))
		t.rule("add-scaled-word", iadd(near(ishl(extend(x), n)), z), mad(x, ishl(one, n), z)).when(ult(n, integer(31)))
	}

	small := near(zeroExtend(once(ishl(x, n))))
	t.rule("add-small-scaled-word", iadd(small, z), umadWide(x, ishl(one, n), z)).when(ieq(ushr(ishl(umaxOf(x), n), n), umaxOf(x)))
	small = near(zeroExtend(once(imul(x, y))))
	t.rule("add-small-product", iadd(small, z), umadWide(x, y, z)).when(ieq(umulHigh(umaxOf(x), umaxOf(y)), zero))
	t.rule("add-word", iadd(once(zeroExtend(x)), z), umadWide(x, one, z)).paysIf(isVariable(z))
	t.rule("add-word", iadd(once(signExtend(x)), z), imadWide(x, one, z)).paysIf(isVariable(z))

	t.rule("add-product", iadd(once(imul(x, y)), z), imad(x, y, z))
	t.rule("subtract-multiple", isub(z, once(imul(x, a))), imad(x, ineg(a), z))
	t.rule("add-shifted", iadd(once(ishl(x, n)), z), ishlAdd(x, n, z))
	t.rule("or-shifted", ior(once(ishl(x, n)).as(inner), z), ishlAdd(x, n, z)).when(areDisjoint(maybeOnes(inner), maybeOnes(z)))
	t.rule("add-three", iadd(once(iadd(x, y)), z), iadd3(x, y, z))

	isField := func(mask *term) *term { return iand(isLowMask(mask), ine(mask, allOnes)) }
	t.rule("extract-field", iand(once(ushr(x, y)), a), ubitfieldExtract(x, y, bitCount(a))).when(isField(a))
	t.rule("extract-field", iand(once(ishr(x, n)), a), ubitfieldExtract(x, n, bitCount(a))).when(isLowMask(a), isSubset(a, ushr(allOnes, n)))
	t.rule("extract-field", ushr(once(iand(x, a)), n), ubitfieldExtract(x, n, bitCount(ushr(a, n)))).when(isLowMask(ushr(a, n)))
	t.rule("extract-field", ushr(once(ishl(x, n)), k), ubitfieldExtract(x, isub(k, n), isub(size(x), k))).when(uge(k, n))
	t.rule("extract-signed-field", ishr(once(ishl(x, n)), k), ibitfieldExtract(x, isub(k, n), isub(size(x), k))).when(uge(k, n))
	t.rule("extract-signed-field", word(i2i(once(u2u(x)).as(inner))), ibitfieldExtract(x, zero, size(inner))).when(isNarrower(inner, x))
}

// splitRules give the fused ops in terms of simpler ones.
func splitRules(t *table) {
	t.rule("split", imad(x, y, z), iadd(imul(x, y), z))
	t.rule("split", iadd3(x, y, z), iadd(iadd(x, y), z))
	t.rule("split", ishlAdd(x, y, z), iadd(ishl(x, y), z))
	t.rule("split", umadWide(x, y, z), iadd(imul(zeroExtend(x), zeroExtend(y)), z))
	t.rule("split", imadWide(x, y, z), iadd(imul(signExtend(x), signExtend(y)), z))
	t.rule("split", ubitfieldExtract(x, y, z), iand(ushr(x, y), inot(ishl(allOnes, z))))

	extended := ishr(ishl(ishr(x, y), ineg(z)), ineg(z))
	t.rule("split", ibitfieldExtract(x, y, z), bcsel(ieq(iand(z, lastBit(x)), zero), zero, extended))

	const evenBytes = 0x00ff00ff
	pairsSwapped := ior(ishl(iand(x, integer(evenBytes)), integer(8)), iand(ushr(x, integer(8)), integer(evenBytes)))
	t.rule("split", byteSwap(x), ior(ishl(pairsSwapped, integer(16)), ushr(pairsSwapped, integer(16))))
}
