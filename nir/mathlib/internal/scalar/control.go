package scalar

import "github.com/spv2nir/spv2nir/nir"

// choose builds a branch whose arms are too long to compute both.
func (e *emitter) choose(cond nir.Value, then, otherwise func() nir.Value) nir.Value {
	head := e.Block()
	result := e.If(cond, then, otherwise)
	head.SetHints(nir.Hints{Flatten: nir.HintNever})
	return result
}

// chooseTwo is choose for arms with two results. The second may be missing from both.
func (e *emitter) chooseTwo(cond nir.Value, then, otherwise func() (_, _ nir.Value)) (first, second nir.Value) {
	var seconds []nir.Incoming
	arm := func(build func() (_, _ nir.Value)) func() nir.Value {
		return func() nir.Value {
			first, second := build()
			seconds = append(seconds, nir.Incoming{Pred: e.Block(), Value: second})
			return first
		}
	}
	first = e.choose(cond, arm(then), arm(otherwise))
	if seconds[0].Value.IsValid() {
		second = e.Phi(seconds[0].Value.Shape(), seconds...)
	}
	return first, second
}

// repeat builds a loop that carries two values, while a counter goes from 0 by step and is below
// end. It returns what they are after the loop.
func (e *emitter) repeat(end nir.Value, step int, x, y nir.Value, body func(i, x, y nir.Value) (_, _ nir.Value)) (lastX, lastY nir.Value) {
	entry := e.Block()
	e.For(e.Imm32(0), end, e.Imm32(step), func(i nir.Value) {
		header := nir.AtStart(i.Block())
		lastX, lastY = header.Phi(x.Shape()), header.Phi(y.Shape())
		nextX, nextY := body(i, lastX, lastY)
		lastX.SetIncoming([]nir.Incoming{{Pred: entry, Value: x}, {Pred: e.Block(), Value: nextX}})
		lastY.SetIncoming([]nir.Incoming{{Pred: entry, Value: y}, {Pred: e.Block(), Value: nextY}})
	})
	return lastX, lastY
}
