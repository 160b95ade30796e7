package pass_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
	"github.com/spv2nir/spv2nir/nir/pass/internal/opt"
)

// A valueProgram is being built. Its integers use each other freely, in ifs and counted loops, and
// are made of what the passes on values look for: indices, divisions, byte shuffles and twins.
type valueProgram struct {
	*testKernel
	values []nir.Value // that dominate the cursor
	stored int
}

func valueKernel(seed uint64) *nir.Shader {
	p := &valueProgram{testKernel: newTestKernel(seed)}
	p.entry.WorkgroupSize = oneOf(p.Rand, [3]uint32{}, [3]uint32{testItems / 2, 1, 1})
	p.values = []nir.Value{p.input(32), p.input(32), p.input(64), p.input(16)}
	for _, builtin := range []nir.Value{p.LoadLocalID(64), p.LoadWorkgroupSize(64), p.LoadEnqueuedWorkgroupSize(32)} {
		p.values = append(p.values, builtin.Lane(0), builtin.Lane(1))
	}
	p.statements(40, 2)
	return p.finish()
}

func (p *valueProgram) statements(n, depth int) {
	for range n {
		switch kind := p.IntN(12); {
		case kind == 0 && depth > 0:
			p.branch(depth)
		case kind == 1 && depth > 0:
			p.loop(depth)
		case kind < 6:
			p.keep(p.earlier(64))
		}
		p.values = append(p.values, p.compute(oneOf(p.Rand, 8, 32, 32, 32, 64, 64)))
	}
}

// keep mixes x into the output.
func (p *valueProgram) keep(x nir.Value) {
	place := p.at(p.out, p.stored%testItemBytes, nir.IntType(64))
	p.Store(place, p.IAdd(p.IMul(p.Load(place), p.Imm(64, 31)), x))
	p.stored += 8
}

// earlier returns an earlier value, mostly a recent one, at the given size.
func (p *valueProgram) earlier(bits int) nir.Value {
	x := p.values[max(p.IntN(len(p.values)), len(p.values)-1-p.IntN(5))]
	return p.Convert(oneOf(p.Rand, nir.U2U, nir.I2I), x, bits, 0)
}

func (p *valueProgram) operand(bits int) nir.Value {
	if p.IntN(2) == 0 {
		return p.earlier(bits)
	}
	return p.Imm(bits, oneOf[int64](p.Rand, 1, 2, 3, 4, 7, 12, 14, 60, 255, -1, -4, -7, 0xff00, 1<<32-1, 1<<32))
}

func (p *valueProgram) comparison() nir.Value {
	bits := oneOf(p.Rand, 32, 64)
	return p.ALU(oneOf(p.Rand, nir.IEq, nir.INe, nir.ILt, nir.IGe, nir.ULt, nir.UGe), p.earlier(bits), p.operand(bits))
}

func (p *valueProgram) compute(bits int) nir.Value {
	x := p.earlier(bits)
	switch p.IntN(10) {
	case 0:
		return p.ALU(oneOf(p.Rand, nir.IDiv, nir.UDiv, nir.IRem, nir.UMod, nir.IMod), x, p.operand(bits))
	case 1, 2:
		return p.ALU(oneOf(p.Rand, nir.IShl, nir.IShl, nir.IShr, nir.UShr), x, p.Imm32(oneOf(p.Rand, 1, 2, 8, 24, 30, 32)))
	case 3:
		return p.BCSel(p.comparison(), x, p.operand(bits))
	case 4:
		return p.shuffledBytes(x)
	case 5:
		return p.ALU(oneOf(p.Rand, nir.IAnd, nir.IAnd, nir.IOr, nir.IXor, nir.UMin, nir.IMax), x, p.operand(bits))
	}
	return p.ALU(oneOf(p.Rand, nir.IAdd, nir.IAdd, nir.IAdd, nir.ISub, nir.IMul), x, p.operand(bits))
}

// shuffledBytes reverses or keeps the bytes of x, but may get one of them wrong.
func (p *valueProgram) shuffledBytes(x nir.Value) nir.Value {
	size, reverses := x.Bits()/8, p.IntN(4) > 0
	var result nir.Value
	for i, from := range p.Perm(size) {
		to := from
		origin := x
		mask := uint64(0xff)
		if reverses {
			to = size - 1 - from
		}
		switch p.IntN(12 * size) {
		case 0:
			to = p.IntN(size)
		case 1:
			origin = p.earlier(x.Bits())
		case 2:
			mask = oneOf[uint64](p.Rand, 0x7f, 0xffff)
		}
		part := p.IAnd(p.URol(origin, p.Imm32(8*(to-from))), p.Const(x.Bits(), mask<<(8*to)))
		if p.IntN(2) == 0 {
			lowest := p.Convert(nir.U2U, p.UShr(origin, p.Imm32(8*from)), 8, oneOf(p.Rand, 0, 0, 0, 0, 0, 0, 0, nir.Saturate))
			part = p.IShl(p.U2U(lowest, x.Bits()), p.Imm32(8*to))
		}
		if i > 0 {
			part = p.IOr(result, part)
		}
		result = part
	}
	return result
}

// branch computes the same value in both arms or in one and after, and joins others in phis that may be equal.
func (p *valueProgram) branch(depth int) {
	f, outer := p.Func(), len(p.values)
	x, y := p.earlier(32), p.earlier(32)
	arms, merge := []nir.Block{f.NewBlock(), f.NewBlock()}, f.NewBlock()
	p.Branch(p.comparison(), arms[0], arms[1])
	var first, second []nir.Incoming
	for _, arm := range arms {
		p.SetBlock(arm)
		p.values = append(p.values, p.IXor(x, y))
		p.statements(3, depth-1)
		result := p.earlier(32)
		first = append(first, nir.Incoming{Pred: p.Block(), Value: result})
		second = append(second, nir.Incoming{Pred: p.Block(), Value: oneOf(p.Rand, result, result, x)})
		p.Jump(merge)
		p.values = p.values[:outer]
	}
	p.SetBlock(merge)
	slices.Reverse(second)
	p.values = append(p.values, p.Phi(x.Shape(), first...), p.Phi(x.Shape(), second...), p.IXor(y, x))
}

// loop has two counters that may be in step, and that may count past 32 bits.
func (p *valueProgram) loop(depth int) {
	f, before := p.Func(), p.Block()
	bits := oneOf(p.Rand, 32, 64)
	start, step := oneOf[int64](p.Rand, 0, 0, 5, -2, 1<<32-2), oneOf[int64](p.Rand, 1, 1, 4, -1)
	starts := []nir.Value{p.Imm(bits, start), p.Imm(bits, oneOf(p.Rand, start, start, 1))}
	steps := []int64{step, oneOf(p.Rand, step, step, 2)}
	header, exit := f.NewBlock(), f.NewBlock()
	p.Jump(header)
	p.SetBlock(header)
	counters := []nir.Value{p.Phi(starts[0].Shape()), p.Phi(starts[0].Shape())}
	p.values = append(p.values, counters...)
	p.keep(p.I2I(p.IXor(p.IAdd(counters[0], counters[0]), counters[1]), 64))
	p.statements(5, depth-1)
	var nexts []nir.Value
	for i, counter := range counters {
		nexts = append(nexts, p.IAdd(counter, p.Imm(bits, steps[i])))
		counter.SetIncoming([]nir.Incoming{{Pred: before, Value: starts[i]}, {Pred: p.Block(), Value: nexts[i]}})
	}
	test := nir.INe
	if step > 0 {
		test = oneOf(p.Rand, nir.INe, nir.ILt, nir.ULt)
	}
	p.Branch(p.ALU(test, oneOf(p.Rand, nexts[0], counters[0]), p.Imm(bits, start+3*step)), header, exit)
	p.SetBlock(exit)
	p.values = append(p.values, nexts[0])
}

var valuePasses = []string{"fold-workgroup-size", "combine", "reassociate", "divide-by-constants", "gvn", "contract", "fuse"}

// TestValuePassesKeepTheTarget lowers first, and then applies the passes in a random order.
func TestValuePassesKeepTheTarget(t *testing.T) {
	lowerings := []nir.Lowerings{0, 0, 0, nir.LowerFusedOps, nir.LowerSmallBits, nir.LowerInt64, everyLowering}
	for seed := range 56 * *seedScale {
		r, s := rand.New(rand.NewPCG(seed, 3)), valueKernel(seed)
		want := outputOf(t, s)
		o := pass.Options{Validate: true, Target: nir.Target{Lower: lowerings[seed%uint64(len(lowerings))]}}
		applyLowerings(t, o.Target.Lower, s.Funcs...)
		for _, i := range r.Perm(len(valuePasses)) {
			if err := pass.Run(t.Context(), s, o, valuePasses[i]); err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
			checkLowered(t, o.Target.Lower, s.Funcs...)
			if !bytes.Equal(outputOf(t, s), want) {
				t.Fatalf("seed %d: the output differs after %s", seed, valuePasses[i])
			}
		}
	}
}

// TestRulesSettle would see rules that undo each other's work, which only the budget stops.
func TestRulesSettle(t *testing.T) {
	for seed := range 100 * *seedScale {
		s := oneOf(rand.New(rand.NewPCG(seed, 4)), valueKernel, valueKernel, expressionKernel)(seed)
		f, j := s.Funcs[0], job.New(job.Settings{Ctx: t.Context(), Shader: s})
		for i, run := range []job.FuncPass{opt.Reassociate, opt.DivideByConstants, opt.Fuse, opt.Reassociate} {
			j.Begin(f)
			budget, size := j.Budget, f.ValueBound()
			run(f, j)
			if spent := budget - j.Budget; spent > 4*size {
				t.Fatalf("seed %d: step %d has spent %d on %d instructions", seed, i, spent, size)
			}
		}
		j.Release()
	}
}
