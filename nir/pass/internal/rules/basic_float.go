package rules

// floatRules are the basic rules for floats. Without a fast-math flag they keep every result, infinities
// and the sign of zero included, but for which NaN comes out. An exact instruction keeps that too.
func floatRules(t *table) {
	t.rule("negate-twice", fneg(fneg(x)), x)
	t.rule("magnitude-of-negation", fabs(fneg(x)), fabs(x))
	t.rule("magnitude-twice", fabs(fabs(x)), fabs(x))

	// An instruction that computes its own source would still flush it. Only one of the zeros keeps the sign of a zero.
	unflushed := keepsDenormals(x)
	t.rule("add-zero", fadd(x, minusZero).inexact(), x).when(unflushed)
	t.rule("add-zero", fadd(x, plusZero).with(nsz), x).when(unflushed)
	t.rule("subtract-zero", fsub(x, plusZero).inexact(), x).when(unflushed)
	t.rule("subtract-zero", fsub(x, minusZero).with(nsz), x).when(unflushed)
	t.rule("subtract-from-zero", fsub(minusZero, x).inexact(), fneg(x)).when(unflushed)
	t.rule("subtract-from-zero", fsub(plusZero, x).with(nsz), fneg(x)).when(unflushed)
	t.rule("multiply-by-one", fmul(x, float(1)).inexact(), x).when(unflushed)
	t.rule("multiply-by-minus-one", fmul(x, float(-1)).inexact(), fneg(x)).when(unflushed)

	t.rule("add-negation", fadd(x, fneg(y)).inexact(), fsub(x, y))
	t.rule("subtract-negation", fsub(x, fneg(y)).inexact(), fadd(x, y))
	t.rule("subtract-itself", fsub(x, x).with(nnan), plusZero)
	t.rule("multiply-by-zero", fmul(x, plusZero).with(nnan|nsz), plusZero)
	t.rule("multiply-negations", fmul(fneg(x), fneg(y)).inexact(), fmul(x, y))

	byReciprocal := fmul(x, fdiv(float(1), a))
	t.rule("divide-by-power-of-two", fdiv(x, a).inexact(), byReciprocal).when(isFloatPowerOfTwo(a), hasNormalReciprocal(a))
	t.rule("divide-by-constant", fdiv(x, a).with(arcp), byReciprocal).when(hasNormalReciprocal(a))

	t.rule("fma-by-one", ffma(x, float(1), y).inexact(), fadd(x, y))
	t.rule("fma-plus-zero", ffma(x, y, minusZero).inexact(), fmul(x, y))
	t.rule("fma-plus-zero", ffma(x, y, plusZero).with(nsz), fmul(x, y))

	// A widening loses nothing, unless it flushes.
	t.rule("convert-widened", f2f(f2f(x).inexact().as(inner)).inexact(), f2f(x)).when(isNarrower(x, inner), unflushed)
}
