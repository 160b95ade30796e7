package exec

import (
	"math"
	"slices"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/internal/libm"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/alu"
)

func (d *decoder) unresolved(f *nir.Func) {
	d.refuse(nir.ErrInvalid, "it calls %q, which nothing defines", clc.Readable(f.Name))
}

// supply decodes a call of one of libclc's functions as a step that computes it, if it may and can.
func (d *decoder) supply(call nir.Value) bool {
	symbol := call.Callee().Name
	sig, ok := clc.Demangle(symbol)
	if !d.opts.Builtins || !ok || !clc.Exports(inPrivate(sig)) || !d.matches(call, sig) {
		return false
	}
	switch f, found := libm.Lookup(sig.Name); {
	case sig.Name == "fma":
		d.lanewise(call, alu.NewIn(d.k.shader.FloatMode(), nir.FFma, call.Bits(), call.Bits(), 0))
	case !found:
		return false
	case f.Vector != nil:
		d.supplyGeometric(call, sig, f.Vector)
	case sig.Name == "fract":
		d.supplyLanewise(call, sig, belowOne(f.Lane, call.Bits()))
	default:
		d.supplyLanewise(call, sig, f.Lane)
	}
	if !slices.Contains(d.k.builtins, symbol) {
		d.k.builtins = append(d.k.builtins, symbol)
	}
	return true
}

// inPrivate returns the overload of sig whose pointer is to private memory. The executor needs no others.
func inPrivate(sig clc.Signature) clc.Signature {
	sig.Params = slices.Clone(sig.Params)
	for i := range sig.Params {
		sig.Params[i].Space = clc.Private
	}
	return sig
}

// resultOf returns the type that a function of libclc returns, which its name does not give.
func resultOf(sig clc.Signature) clc.Type {
	t := sig.Params[0]
	switch sig.Name {
	case "ilogb":
		t.Base = clc.Int
	case "length", "distance", "fast_length", "fast_distance":
		t.Lanes = 0
	}
	return t
}

// matches reports whether a call has the shapes that the callee's name promises.
func (d *decoder) matches(call nir.Value, sig clc.Signature) bool {
	shapeOf := func(t clc.Type) nir.Shape {
		if t.Pointer {
			return nir.ShapeOf(d.k.shader.PointerBits, 1)
		}
		return nir.ShapeOf(t.Base.Bits(), max(1, t.Lanes))
	}
	return call.Shape() == shapeOf(resultOf(sig)) &&
		slices.EqualFunc(call.Callee().Params, sig.Params, func(p nir.Param, t clc.Type) bool { return p.Type.Shape() == shapeOf(t) })
}

// An operand is a source or result of a supplied function, which computes in float64.
type operand struct {
	lanes   []reg
	convert alu.Func
}

func (d *decoder) input(src nir.Value, t clc.Type) operand {
	op := nir.I2F
	if t.Base.IsFloat() {
		op = nir.F2F
	}
	return operand{d.lanes(src), alu.NewIn(d.k.shader.FloatMode(), op, t.Base.Bits(), 64, 0)}
}

func (d *decoder) output(lanes []reg, t clc.Type) operand {
	op := nir.F2I
	if t.Base.IsFloat() {
		op = nir.F2F
	}
	return operand{lanes, alu.NewIn(d.k.shader.FloatMode(), op, 64, t.Base.Bits(), 0)}
}

// get returns 0 for a lane that o does not have, and set ignores one.
func (o *operand) get(w *worker, item uint16, lane int) float64 {
	if lane >= len(o.lanes) {
		return 0
	}
	return math.Float64frombits(o.convert.Eval(w.col(o.lanes[lane])[item], 0, 0))
}

func (o *operand) set(w *worker, item uint16, lane int, x float64) {
	if lane < len(o.lanes) {
		w.col(o.lanes[lane])[item] = o.convert.Eval(math.Float64bits(x), 0, 0)
	}
}

type laneFunc = func(x, y, z float64) (result, stored float64)

func (d *decoder) supplyLanewise(call nir.Value, sig clc.Signature, compute laneFunc) {
	var in [3]operand
	var stored operand
	for i, t := range sig.Params {
		if t.Pointer {
			stored = d.output(d.several(call.Lanes(), d.temp), t)
		} else {
			in[i] = d.input(call.Src(i), t)
		}
	}
	result := d.output(d.dests(call), resultOf(sig))
	d.emit(func(w *worker, on items) error {
		for lane := range result.lanes {
			for _, i := range on {
				x, y := compute(in[0].get(w, i, lane), in[1].get(w, i, lane), in[2].get(w, i, lane))
				result.set(w, i, lane, x)
				stored.set(w, i, lane, y)
			}
		}
		return w.spend(on[0], int64(len(on)*len(result.lanes)))
	})
	if last := sig.Params[len(sig.Params)-1]; last.Pointer {
		d.storeLanes(call, d.pointer(lastSrc(call, 1)), stored.lanes, last.Base.Bits()/8)
	}
}

// belowOne keeps the result of fract from rounding to 1.
func belowOne(fract laneFunc, bits int) laneFunc {
	most := 1 - 0x1p-53
	if bits == 32 {
		most = 1 - 0x1p-24
	}
	return func(x, y, z float64) (float64, float64) {
		fraction, floor := fract(x, y, z)
		return min(fraction, most), floor
	}
}

func (d *decoder) supplyGeometric(call nir.Value, sig clc.Signature, compute func(x, y libm.Vector) libm.Vector) {
	var in [2]operand
	for i, t := range sig.Params {
		in[i] = d.input(call.Src(i), t)
	}
	result := d.output(d.dests(call), resultOf(sig))
	d.emit(func(w *worker, on items) error {
		for _, i := range on {
			var x, y libm.Vector
			for lane := range x {
				x[lane], y[lane] = in[0].get(w, i, lane), in[1].get(w, i, lane)
			}
			for lane, value := range compute(x, y) {
				result.set(w, i, lane, value)
			}
		}
		return w.spend(on[0], int64(len(on)))
	})
}
