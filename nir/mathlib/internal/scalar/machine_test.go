package scalar_test

import (
	"math"
	"testing"

	"github.com/spv2nir/spv2nir/internal/refmath"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/alu"
	"github.com/spv2nir/spv2nir/nir/mathlib/internal/scalar"
)

// lanes is how many points a machine evaluates at once.
const lanes = 256

// A machine runs one form of a function. Its approximate ops are as bad as the target allows.
type machine struct {
	f              *nir.Func
	accuracy       nir.Accuracy
	mode           nir.FloatMode
	params         []nir.Value
	result, second nir.Value
	registers      [][]uint64
	executed       int // instructions over all lanes, without constants and jumps
}

func newMachine(t testing.TB, fn *scalar.Function, bits int, options scalar.Options) *machine {
	m := &machine{f: nir.NewFunc(fn.Name, 64), accuracy: options.Target.Accuracy, mode: options.Mode | options.Target.FloatMode()}
	for _, kind := range fn.Operands {
		typ := nir.FloatType(bits)
		if kind == scalar.Int {
			typ = nir.IntType(32)
		}
		m.f.Params = append(m.f.Params, nir.Param{Type: typ})
	}
	b := nir.AtEnd(m.f.NewBlock())
	for i := range fn.Operands {
		m.params = append(m.params, b.LoadParam(i))
	}
	m.result, m.second = fn.Build(b, options, m.params...)
	b.Return()
	if err := m.f.Validate(); err != nil {
		t.Fatal(err)
	}
	m.registers = make([][]uint64, m.f.ValueBound())
	for v := range m.f.Values() {
		m.registers[v.ID()] = make([]uint64, lanes)
		if constant, ok := v.Uint(); ok {
			for i := range lanes {
				m.registers[v.ID()][i] = constant
			}
		}
	}
	return m
}

// run evaluates up to lanes points. The results are valid until the next call.
func (m *machine) run(points []point) (results, seconds []uint64) {
	var items []uint16
	for i, p := range points {
		items = append(items, uint16(i))
		for k, param := range m.params {
			m.registers[param.ID()][i] = p[k]
		}
	}
	m.enter(nir.Block{}, m.f.Entry(), items)
	if m.second.IsValid() {
		seconds = m.registers[m.second.ID()]
	}
	return m.registers[m.result.ID()], seconds
}

// enter runs the given lanes from a block to the end of the function.
func (m *machine) enter(from, block nir.Block, items []uint16) {
	if len(items) == 0 {
		return
	}
	for v := range block.Values() {
		switch {
		case v.Op() == nir.Phi:
			m.phi(v, from, items)
		case v.Op().IsALU():
			m.compute(v, items)
		case v.Op() == nir.Jump:
			m.enter(block, block.Succ(0), items)
		case v.Op() == nir.Branch:
			var byTruth [2][]uint16
			for _, i := range items {
				truth := m.registers[v.Src(0).ID()][i]
				byTruth[truth] = append(byTruth[truth], i)
			}
			m.enter(block, block.Succ(0), byTruth[1])
			m.enter(block, block.Succ(1), byTruth[0])
		}
	}
}

// phi may run in order, since no phi of the library reads another of its block.
func (m *machine) phi(v nir.Value, from nir.Block, items []uint16) {
	m.executed += len(items)
	for k, src := range v.Srcs() {
		if v.Pred(k) == from {
			for _, i := range items {
				m.registers[v.ID()][i] = m.registers[src.ID()][i]
			}
		}
	}
}

func (m *machine) compute(v nir.Value, items []uint16) {
	m.executed += len(items)
	var srcs [3][]uint64
	for k, src := range v.Srcs() {
		srcs[k] = m.registers[src.ID()]
	}
	dst := m.registers[v.ID()]
	if op, ok := approximateOps[v.Op()]; ok {
		for _, i := range items {
			dst[i] = sloppy(op.exact, srcs[0][i], op.stated(m.accuracy))
		}
		return
	}
	alu.OfIn(m.mode, v).Run(&alu.Batch{Dst: dst, X: srcs[0], Y: srcs[1], Z: srcs[2], Items: items})
}

var approximateOps = map[nir.Op]struct {
	exact  func(float64) refmath.Real
	stated func(nir.Accuracy) uint8
}{
	nir.FExp2: {refmath.Exp2, func(a nir.Accuracy) uint8 { return a.Exp2 }},
	nir.FLog2: {refmath.Log2, func(a nir.Accuracy) uint8 { return a.Log2 }},
	nir.FRcp:  {refmath.Recip, func(a nir.Accuracy) uint8 { return a.Rcp }},
	nir.FRsq:  {refmath.Rsqrt, func(a nir.Accuracy) uint8 { return a.Rsq }},
}

// sloppy returns the farthest float within ulps of f(x), on a side that depends on x. It flushes denormals.
func sloppy(f func(float64) refmath.Real, x uint64, ulps uint8) uint64 {
	const format = refmath.Float
	want := f(format.Decode(flushed(format, x)))
	nearest := format.Nearest(want)
	if want.Prescribed() || !want.IsFinite() || math.IsInf(nearest, 0) || math.Abs(nearest) < format.MinNormal() {
		return flushed(format, format.Encode(nearest))
	}
	step := 2*(x*0x9e3779b97f4a7c15>>63) - 1
	bits := format.Encode(nearest)
	for !math.IsInf(format.Decode(bits+step), 0) && ulpsOff(format, format.Decode(bits+step), want) <= float64(ulps) {
		bits += step
	}
	return bits
}

func flushed(f refmath.Format, bits uint64) uint64 {
	if f.IsDenormal(bits) {
		return bits & f.SignBit()
	}
	return bits
}

func ulpsOff(f refmath.Format, got float64, want refmath.Real) float64 {
	return f.Distance(got, want).Div(f.ULP(want)).Float64()
}
