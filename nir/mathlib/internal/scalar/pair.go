package scalar

import "github.com/spv2nir/spv2nir/nir"

// A pair is the unevaluated sum of a number and a much smaller correction.
type pair struct{ hi, lo nir.Value }

// twoSum is x + y exactly (Knuth).
func (e *emitter) twoSum(x, y nir.Value) pair {
	sum := e.FAdd(x, y)
	yPart := e.FSub(sum, x)
	xPart := e.FSub(sum, yPart)
	return pair{sum, e.FAdd(e.FSub(x, xPart), e.FSub(y, yPart))}
}

// fastTwoSum is x + y exactly, where x is zero or at least as large as y (Dekker).
func (e *emitter) fastTwoSum(x, y nir.Value) pair {
	sum := e.FAdd(x, y)
	return pair{sum, e.FAdd(e.FSub(x, sum), y)}
}

// twoProduct is x·y exactly, unless it underflows.
func (e *emitter) twoProduct(x, y nir.Value) pair {
	product := e.FMul(x, y)
	return pair{product, e.residual(x, y, e.FNeg(product))}
}

// residual is x·y + z, where z cancels nearly all of the product. Without a fused multiply-add it
// is Dekker's: the factors are cut in halves, whose products are exact.
func (e *emitter) residual(x, y, z nir.Value) nir.Value {
	if e.fused {
		return e.FFma(x, y, z)
	}
	xs, ys := e.halves(x), e.halves(y)
	z = e.mad(xs.hi, ys.hi, z)
	z = e.mad(xs.hi, ys.lo, z)
	z = e.mad(xs.lo, ys.hi, z)
	return e.mad(xs.lo, ys.lo, z)
}

// halves cuts a float into two of 12 bits each.
func (e *emitter) halves(x nir.Value) pair {
	hi := e.IAnd(x, e.Imm32(-1<<12))
	return pair{hi, e.FSub(x, hi)}
}

// pairTimes is p·y.
func (e *emitter) pairTimes(p pair, y nir.Value) pair {
	product := e.twoProduct(p.hi, y)
	return pair{product.hi, e.mad(p.lo, y, product.lo)}
}

// pairProduct is p·q.
func (e *emitter) pairProduct(p, q pair) pair {
	product := e.pairTimes(p, q.hi)
	return pair{product.hi, e.mad(p.hi, q.lo, product.lo)}
}

// pairPlus is p + y, where p is zero or at least as large as y.
func (e *emitter) pairPlus(p pair, y nir.Value) pair {
	sum := e.fastTwoSum(p.hi, y)
	return pair{sum.hi, e.FAdd(sum.lo, p.lo)}
}
