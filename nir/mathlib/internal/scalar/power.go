package scalar

import "github.com/spv2nir/spv2nir/nir"

// powr is e^(y·ln x). Its edge cases are those of that formula: NaN for 0^0, ∞^0 and 1^∞.
func (e *emitter) powr(x, y nir.Value) nir.Value {
	if e.coarse() {
		return e.exp2(e.FMul(y, e.log2ForPower(x)))
	}
	return e.expOfPair(e.pairTimes(e.logPair(e.splitForLog(x, false), true), y))
}

// log2ForPower is log₂ x for a coarse power, whose exponent magnifies the error up to 88 times.
func (e *emitter) log2ForPower(x nir.Value) nir.Value {
	const allowed = 8 // ULP
	if stated := e.accuracy.Log2; stated != 0 && stated <= allowed {
		return e.FLog2(x)
	}
	fine := *e
	fine.table = &floatTable
	return fine.logarithm(&fine.base2, x, false)
}

// pow is powr of |x|. What differs, for a negative x and in place of powr's NaNs, is off the
// common path. So is a denormal x, which powr may have taken for zero.
func (e *emitter) pow(x, y nir.Value) nir.Value {
	a := e.FAbs(x)
	power := e.powr(a, y)
	common := e.FGe(x, e.num(e.minNormal()))
	if !e.finite {
		common = e.IAnd(common, e.FEq(power, power))
	}
	return e.choose(common, func() nir.Value { return power }, func() nir.Value {
		whole := e.isWhole(y)
		odd := e.IAnd(whole, e.INot(e.isWhole(e.times(y, 0.5))))
		isOne := e.IOr(e.equals(y, 0), e.IOr(e.equals(x, 1), e.IAnd(e.equals(a, 1), whole)))
		result := e.BCSel(isOne, e.num(1), power)
		result = e.BCSel(odd, e.copySign(result, x), result)
		finiteNegative := e.IAnd(e.below(x, 0), e.FLt(a, e.inf()))
		return e.BCSel(e.IAnd(finiteNegative, e.INot(whole)), e.nan(), result)
	})
}

func (e *emitter) pown(x, n nir.Value) nir.Value {
	var power nir.Value
	if e.width == 64 || e.coarse() {
		power = e.powr(e.FAbs(x), e.I2F(n, e.width))
	} else { // A float cannot hold every n, but a pair can.
		const lowByte = 0xff
		y := e.fastTwoSum(e.I2F(e.IAnd(n, e.Imm32(^lowByte)), 32), e.I2F(e.IAnd(n, e.Imm32(lowByte)), 32))
		power = e.expOfPair(e.pairProduct(e.logPair(e.splitForLog(e.FAbs(x), false), true), y))
	}
	return e.BCSel(e.IEq(n, e.Imm32(0)), e.num(1), e.signIfOdd(power, x, n))
}

// rootn is e^(ln|x| / n).
func (e *emitter) rootn(x, n nir.Value) nir.Value {
	a, y := e.FAbs(x), e.I2F(n, e.width)
	var root nir.Value
	if e.coarse() {
		root = e.exp2(e.FDiv(e.log2ForPower(a), y))
	} else {
		ln, inverse := e.logPair(e.splitForLog(a, false), false), e.reciprocal(y)
		q := e.FMul(ln.hi, inverse)
		rest := e.FAdd(e.residual(q, e.FNeg(y), ln.hi), ln.lo)
		root = e.expOfPair(pair{q, e.FMul(rest, inverse)})
	}
	root = e.signIfOdd(root, x, n)
	if e.finite {
		return root
	}
	imaginary := e.IAnd(e.below(x, 0), e.INot(e.hasBit(n, 1)))
	return e.BCSel(e.IOr(imaginary, e.IEq(n, e.Imm32(0))), e.nan(), root)
}

// signIfOdd gives a magnitude the sign of x if n is odd.
func (e *emitter) signIfOdd(magnitude, x, n nir.Value) nir.Value {
	return e.BitfieldSelect(e.fromTop(e.shiftLeft(n, 31)), x, magnitude)
}
