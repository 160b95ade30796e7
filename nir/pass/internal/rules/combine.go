package rules

// The rules that find shorter forms of arithmetic, comparisons and choices.

func arithmeticRules(t *table) {
	t.rule("add-subtrahend", iadd(isub(x, y), y), x)
	t.rule("subtract-sum", isub(x, iadd(x, y)), ineg(y))
	t.rule("subtract-difference", isub(x, isub(x, y)), y)
	t.rule("subtract-minuend", isub(isub(x, y), x), ineg(y))
	t.rule("subtract-common", isub(iadd(x, y), iadd(x, z)), isub(y, z))
	t.rule("subtract-negation", isub(x, ineg(y)), iadd(x, y))
	t.rule("negate-difference", ineg(isub(x, y)), isub(y, x))
	t.rule("add-to-difference", iadd(isub(a, x), b), isub(iadd(a, b), x))
	t.rule("subtract-from-constant", isub(a, iadd(x, b)), isub(isub(a, b), x))
	t.rule("add-to-inverse", iadd(inot(x), a), isub(isub(a, one), x))
	t.rule("invert-sum", inot(iadd(x, a)), isub(inot(a), x))

	t.rule("multiply-negation", imul(ineg(x), a), imul(x, ineg(a)))
	t.rule("multiply-shifted", imul(ishl(x, n), a), imul(x, ishl(a, n)))
	t.rule("shift-product", ishl(imul(x, a), n), imul(x, ishl(a, n)))
	t.rule("multiply-by-truth", imul(x, once(b2i(p))), bcsel(p, x, zero))
	t.rule("add-multiples", iadd(once(imul(x, a)), x), imul(x, iadd(a, one)))
	for _, op := range []binary{iadd, isub} {
		t.rule("common-factor", op(once(imul(x, y)), once(imul(x, z))), imul(x, op(y, z)))
	}

	t.rule("divide-by-minus-one", idiv(x, allOnes), ineg(x))
	t.rule("divide-twice", udiv(udiv(x, a), b), udiv(x, imul(a, b))).when(ieq(umulHigh(a, b), zero))
	t.rule("divide-twice", idiv(idiv(x, a), b), idiv(x, imul(a, b))).when(ieq(umulHigh(a, b), zero), ige(imul(a, b), zero))
	// A GPU divides by a constant by multiplying words, in which a small dividend leaves so much room that no shift is needed.
	for _, form := range []struct {
		op     binary
		extend unary
	}{{udiv, u2u}, {umod, u2u}, {idiv, i2i}, {irem, i2i}, {imod, i2i}} {
		onWords := form.op(word(form.extend(x)), word(form.extend(a)))
		t.rule("divide-words", form.op(x, a), u2u(onWords)).when(isNarrower(x, onWords))
	}
	t.rule("divide-by-shifted-one", udiv(x, ishl(one, y)), ushr(x, y))
	t.rule("modulo-shifted-one", umod(x, ishl(one, y).as(inner)), iand(x, iadd(inner, allOnes)))
	t.rule("floored-modulo-power-of-two", imod(x, a), iand(x, isub(a, one))).when(isPowerOfTwo(a), isPositive(a))
	for _, compare := range []binary{ieq, ine} {
		t.rule("test-divisible", compare(irem(x, a), zero), compare(iand(x, isub(a, one)), zero)).when(isPowerOfTwo(a))
	}
}

func orderRules(t *table) {
	for _, compare := range []binary{ieq, ine} {
		t.rule("compare-sum", compare(once(iadd(x, a)), b), compare(x, isub(b, a)))
		t.rule("compare-xor", compare(once(ixor(x, a)), b), compare(x, ixor(b, a)))
		t.rule("compare-difference", compare(once(isub(x, y)), zero), compare(x, y))
		t.rule("compare-xor", compare(once(ixor(x, y)), zero), compare(x, y))
	}
	t.rule("all-zero", iand(once(ieq(x, zero)), once(ieq(y, zero))), ieq(ior(x, y), zero)).when(sameSize(x, y))
	t.rule("any-nonzero", ior(once(ine(x, zero)), once(ine(y, zero))), ine(ior(x, y), zero)).when(sameSize(x, y))

	// A negative integer is above all others when it is read as unsigned.
	t.rule("in-bounds", iand(ige(x, zero), once(ilt(x, y))), ult(x, y)).when(isNonNegative(y))
	t.rule("in-bounds", iand(ilt(allOnes, x), once(ilt(x, y))), ult(x, y)).when(isNonNegative(y))
	t.rule("out-of-bounds", ior(ilt(x, zero), once(ige(x, y))), uge(x, y)).when(isNonNegative(y))
	for _, order := range []struct{ less, atLeast, min, max binary }{{ilt, ige, imin, imax}, {ult, uge, umin, umax}} {
		less, atLeast := order.less, order.atLeast
		t.rule("between", iand(once(atLeast(x, a)), once(less(x, b))), ult(isub(x, a), isub(b, a))).when(less(a, b))
		t.rule("between", iand(once(atLeast(x, a)), once(atLeast(b, x))), uge(isub(b, a), isub(x, a))).when(less(a, b))
		t.rule("select-least", bcsel(less(x, y), x, y), order.min(x, y))
		t.rule("select-least", bcsel(atLeast(x, y), y, x), order.min(x, y))
		t.rule("select-greatest", bcsel(less(x, y), y, x), order.max(x, y))
		t.rule("select-greatest", bcsel(atLeast(x, y), x, y), order.max(x, y))
		t.rule("least-twice", order.min(order.min(x, a), b), order.min(x, order.min(a, b)))
		t.rule("greatest-twice", order.max(order.max(x, a), b), order.max(x, order.max(a, b)))
	}
	t.rule("select-magnitude", bcsel(ilt(x, zero), ineg(x), x), iabs(x))
	t.rule("select-magnitude", bcsel(ilt(zero, x), x, ineg(x)), iabs(x))
	t.rule("select-magnitude", bcsel(ige(x, zero), x, ineg(x)), iabs(x))
	t.rule("sign-as-number", b2i(once(ilt(x, zero))), ushr(x, lastBit(x))).when(sameSize(x, root))
}

func choiceRules(t *table) {
	t.rule("select-equal", bcsel(ieq(x, y), x, y), y)
	t.rule("select-unequal", bcsel(ine(x, y), x, y), x)
	t.rule("select-if-both", bcsel(p, once(bcsel(q, x, y)), y), bcsel(iand(p, q), x, y))
	t.rule("select-if-either", bcsel(p, x, once(bcsel(q, x, y))), bcsel(ior(p, q), x, y))
	t.rule("negate-truth", ineg(once(b2i(p))), bcsel(p, allOnes, zero))
	t.rule("mask-by-choice", iand(x, once(bcsel(p, allOnes, zero))), bcsel(p, x, zero))
	for _, op := range []binary{iadd, imul, iand, ior, ixor, ishl, ishr, ushr} {
		t.rule("compute-both-choices", op(once(bcsel(p, a, b)), c), bcsel(p, op(a, c), op(b, c)))
	}
	for _, resize := range []unary{i2i, u2u} {
		t.rule("resize-both-choices", resize(once(bcsel(p, a, b))), bcsel(p, resize(a), resize(b))).paysIf(isNoWider(root, word(zero)))
	}
}

// signRules let negations and magnitudes of floats cancel, or move them into constants.
func signRules(t *table) {
	t.rule("multiply-negation", fmul(fneg(x), a).inexact(), fmul(x, fneg(a)))
	t.rule("negate-product", fneg(once(fmul(x, a).inexact())).inexact(), fmul(x, fneg(a)))
	t.rule("negate-difference", fneg(once(fsub(x, y).inexact())).with(nsz), fsub(y, x))
	t.rule("square-magnitude", fmul(fabs(x), fabs(x)).inexact(), fmul(x, x))
	t.rule("divide-negations", fdiv(fneg(x), fneg(y)).inexact(), fdiv(x, y))
	t.rule("fma-negations", ffma(fneg(x), fneg(y), z).inexact(), ffma(x, y, z))
	t.rule("fma-negation", ffma(fneg(x), a, z).inexact(), ffma(x, fneg(a), z))
	t.rule("fma-by-minus-one", ffma(x, float(-1), y).inexact(), fsub(y, x))
	t.rule("fma-by-zero", ffma(x, plusZero, y).with(nnan|nsz), y).when(keepsDenormals(y))
	for _, compare := range []binary{flt, fge} {
		t.rule("compare-negations", compare(fneg(x), fneg(y)), compare(y, x))
	}
	t.rule("invert-order", inot(once(flt(x, y).with(nnan))), fge(x, y))
	t.rule("invert-order", inot(once(fge(x, y).with(nnan))), flt(x, y))
	t.rule("is-number", feq(x, x).with(nnan), isTrue)
	t.rule("is-nan", fneu(x, x).with(nnan), isFalse)
}

func contractionRules(t *table) {
	product := once(fmul(x, y)).as(inner)
	allowed := []*term{mayContract(root), mayContract(inner)}
	t.rule("contract-sum", fadd(product, z), ffma(x, y, z)).when(allowed...)
	t.rule("contract-difference", fsub(product, z), ffma(x, y, fneg(z))).when(allowed...)
	t.rule("contract-difference", fsub(z, product), ffma(x, fneg(y), z)).when(allowed...)
}
