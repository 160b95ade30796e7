package analysis_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/internal/nirtest"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/alu"
	"github.com/spv2nir/spv2nir/nir/analysis"
)

func rangesOf(f *nir.Func, workgroup analysis.Workgroup) *analysis.Ranges {
	var flow nir.Flow
	flow.Compute(f)
	ranges := new(analysis.Ranges)
	ranges.Compute(f, &flow, workgroup)
	return ranges
}

func ExampleRanges() {
	f := nir.NewFunc("offset", 64)
	b := nir.AtEnd(f.NewBlock())
	offset := b.IMul(b.LoadLocalID(64).Lane(0), b.Imm(64, 12))
	b.Return()

	var flow nir.Flow
	flow.Compute(f)
	var ranges analysis.Ranges
	ranges.Compute(f, &flow, analysis.Workgroup{Size: [3]uint32{64, 1, 1}})
	fmt.Println(ranges.Of(offset))
	// Output: 0..756 by 4
}

// TestRangesAreTight has the range of the value that each function returns, at the return.
func TestRangesAreTight(t *testing.T) {
	loop := func(first, next, test string) string {
		return `%first = load_const (` + first + `); goto b1
			block b1:; 32 %r = phi b0: %first, b1: %next; %next = ` + next + `; %c = ` + test + `; goto_if %c, b1, b2
			block b2:`
	}
	for _, test := range []struct{ body, want string }{
		{`%r = iand %x, %c60`, "0..60 by 4"},
		{`%r = umod %x, %c60`, "0..59"},
		{`%r = irem %x, %c60`, "-59..59"},
		{`%b = u2u8 %x; %w = i2i32 %b; %r = imul %w, %c4`, "-512..508 by 4"},
		{`%h = ushr %x, %c1; %r = iadd.nsw %h, %c4`, "4..2147483647"},
		{`%m = imax %x, %c1; %r = imin %m, %c60`, "1..60"},
		{`%r = mov %x; %c = ult %r, %c60; goto_if %c, b2, b1; block b1:; unreachable; block b2:`, "0..59"},
		{`%r = mov %x; %c = ilt %r, %c4; %d = ilt %c60, %r; %e = ior %c, %d; goto_if %e, b1, b2; block b1:; unreachable; block b2:`, "4..60"},
		{loop("0", "iadd %r, %c4", "ilt %next, %c60"), "0..56 by 4"},
		{loop("0", "iadd %r, %c1", "ine %next, %c60"), "0..59"},
		{loop("0", "iadd.nsw %r, %c1", "ine %next, %x"), "0..2147483647"},
		{loop("0", "iadd %r, %c1", "ilt %next, %x"), "0..2147483646"},
		{loop("0", "iadd %r, %c1", "ine %next, %x"), "0..4294967295"},
		{loop("0", "iadd %r, %c1", "ult %r, %c60"), "60"},
		{loop("32", "ushr %r, %c1", "ine %next, %x"), "0..32"},
		{loop("60", "isub %r, %c1", "ilt %c4, %next"), "5..60"},
	} {
		text := "nir 2\nimpl f (int x) -> int {\nblock b0:\n%x = load_param\n%c1 = load_const (1)\n%c4 = load_const (4)\n%c60 = load_const (60)\n" +
			strings.ReplaceAll(test.body, ";", "\n") + "\nreturn %r\n}\n"
		f := nirtest.Parse(t, text).Funcs[0]
		for v := range f.Values() {
			if v.Op() != nir.Return {
				continue
			}
			if got := rangesOf(f, analysis.Workgroup{}).At(v.Src(0), v.Block()).String(); got != test.want {
				t.Errorf("%s\nhas the range %s, want %s", test.body, got, test.want)
			}
		}
	}
}

func TestWorkgroups(t *testing.T) {
	f := nir.NewFunc("f", 64)
	b := nir.AtEnd(f.NewBlock())
	id := b.LoadLocalID(32)
	size := b.LoadEnqueuedWorkgroupSize(32)
	index := b.LoadLocalIndex()
	b.Return()
	required, limited := &nir.Entry{Func: f, WorkgroupSize: [3]uint32{8, 4, 1}}, &nir.Entry{Func: f, MaxWorkgroupSize: [3]uint32{8, 4, 1}}
	for _, test := range []struct {
		entries []*nir.Entry
		want    string
	}{
		{[]*nir.Entry{required}, "0..3 4 0..31"},
		{[]*nir.Entry{limited}, "0..31 1..32 0..31"},
		{[]*nir.Entry{required, limited}, "0..65535 1..65536 0..65535"},
		{nil, "0..65535 1..65536 0..65535"},
	} {
		r := rangesOf(f, analysis.Workgroups(&nir.Shader{Entries: test.entries})[f])
		if got := fmt.Sprint(r.Of(id.Lane(1)), r.Of(size.Lane(1)), r.Of(index)); got != test.want {
			t.Errorf("the ranges are %s, want %s", got, test.want)
		}
	}
}

// An integerProgram is a random function on integers of one size: a loop whose phis are changed in an if.
type integerProgram struct {
	*nir.Builder
	random *rand.Rand
	bits   int
	values []nir.Value // that dominate the cursor
}

var integerOps = slices.DeleteFunc(slices.Collect(nir.Ops()), func(op nir.Op) bool {
	return !op.IsALU() || op == nir.Vec || op.IsConversion() || op.SrcBits(0) > 1 || op.SrcClass(0) == nir.ClassFloat || op.ResultClass() == nir.ClassBool
})

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func edgeValue(r *rand.Rand, bits int) uint64 {
	x := pick(r, r.Uint64N(9), r.Uint64N(9), r.Uint64()>>r.IntN(64), 1<<r.IntN(bits), 1<<r.IntN(bits)-1, 1<<(bits-1)-r.Uint64N(3))
	return pick(r, x, x, x, -x) & (^uint64(0) >> (64 - bits))
}

func (p *integerProgram) operand() nir.Value {
	if p.random.IntN(3) == 0 {
		return p.Const(p.bits, edgeValue(p.random, p.bits))
	}
	return p.values[max(p.random.IntN(len(p.values)), p.random.IntN(len(p.values)))]
}

func (p *integerProgram) condition(x nir.Value) nir.Value {
	op, y := pick(p.random, nir.IEq, nir.INe, nir.ILt, nir.IGe, nir.ULt, nir.UGe), p.operand()
	if p.random.IntN(2) == 0 {
		x, y = y, x
	}
	cond := p.ALU(op, x, y)
	switch p.random.IntN(8) {
	case 0:
		return p.INot(cond)
	case 1:
		return p.ALU(pick(p.random, nir.IAnd, nir.IOr), cond, p.condition(p.operand()))
	}
	return cond
}

func (p *integerProgram) compute(x nir.Value) nir.Value {
	r := p.random
	p.Flags = pick(r, 0, 0, 0, nir.NoSignedWrap, nir.NoUnsignedWrap)
	op := pick(r, pick(r, integerOps...), pick(r, integerOps...), pick(r, nir.IAdd, nir.ISub, nir.IAnd, nir.UShr, nir.IShl, nir.IMul))
	srcs := []nir.Value{x, p.operand(), p.operand()}[:op.NumSrcs()]
	for i, src := range srcs {
		switch op.SrcBits(i) {
		case 1:
			srcs[i] = p.condition(src)
		case 32:
			srcs[i] = p.U2U(src, 32)
		}
	}
	v := p.ALU(op, srcs...)
	switch r.IntN(12) {
	case 0, 1:
		v = p.Convert(pick(r, nir.I2I, nir.U2U), v, 8<<r.IntN(4), pick(r, 0, 0, nir.Saturate))
	case 2:
		v = p.B2I(p.condition(v), p.bits)
	case 3:
		v = p.Pack64(p.Unpack64High(p.I2I(v, 64)), p.Unpack64Low(p.U2U(p.operand(), 64)))
	}
	v = p.Convert(pick(r, nir.I2I, nir.U2U), v, p.bits, 0)
	p.values = append(p.values, v)
	return v
}

func (p *integerProgram) statements() {
	for range p.random.IntN(5) {
		p.compute(p.operand())
	}
}

func newIntegerProgram(seed uint64) *nir.Func {
	r := rand.New(rand.NewPCG(seed, 7))
	f := nir.NewFunc("f", 64)
	p := &integerProgram{Builder: nir.AtEnd(f.NewBlock()), random: r, bits: pick(r, 8, 8, 8, 32, 64)}
	shape := nir.ShapeOf(p.bits, 1)
	f.Params = []nir.Param{{Type: nir.ShapeType(shape)}, {Type: nir.ShapeType(shape)}}
	p.values = []nir.Value{p.LoadParam(0), p.LoadParam(1)}
	entry := p.Block()
	header := f.NewBlock()
	then := f.NewBlock()
	latch := f.NewBlock()
	exit := f.NewBlock()

	p.statements()
	first := p.operand()
	p.Jump(header)

	p.SetBlock(header)
	counter := p.Phi(shape)
	p.values = append(p.values, counter)
	p.statements()
	p.Branch(p.condition(pick(r, counter, p.operand())), then, pick(r, latch, exit))
	inHeader := len(p.values)

	p.SetBlock(then)
	p.statements()
	changed := p.compute(counter)
	p.Jump(latch)

	p.SetBlock(latch)
	p.values = p.values[:inHeader]
	next := changed
	if header.Succ(1) == latch {
		next = p.Phi(shape)
		next.SetIncoming([]nir.Incoming{{Pred: header, Value: counter}, {Pred: then, Value: changed}})
		next = p.compute(pick(r, next, counter))
	}
	p.Branch(p.condition(pick(r, next, counter)), header, exit)
	counter.SetIncoming([]nir.Incoming{{Pred: entry, Value: first}, {Pred: latch, Value: next}})

	p.SetBlock(exit)
	p.Return()
	return f
}

// breaksPromise computes an op with wrap flags again, without bounds.
func breaksPromise(v nir.Value, x, y, result uint64) bool {
	wraps := func(read func(uint64) *big.Int) bool {
		whole := new(big.Int)
		switch v.Op() {
		case nir.IAdd:
			whole.Add(read(x), read(y))
		case nir.ISub:
			whole.Sub(read(x), read(y))
		case nir.IMul:
			whole.Mul(read(x), read(y))
		case nir.INeg:
			whole.Neg(read(x))
		case nir.IShl:
			whole.Lsh(read(x), uint(y%uint64(v.Bits())))
		}
		return whole.Cmp(read(result)) != 0
	}
	unsigned := func(x uint64) *big.Int { return new(big.Int).SetUint64(x) }
	signed := func(x uint64) *big.Int { return big.NewInt(int64(x<<(64-v.Bits())) >> (64 - v.Bits())) }
	return v.Flags()&nir.NoSignedWrap != 0 && wraps(signed) || v.Flags()&nir.NoUnsignedWrap != 0 && wraps(unsigned)
}

// interpret runs f for a while, or until a promise is broken, and shows each value and each source where it is read.
func interpret(f *nir.Func, params [2]uint64, see func(v nir.Value, at nir.Block, bits uint64)) {
	values := make([]uint64, f.ValueBound())
	from, b := nir.Block{}, f.Entry()
	for range 40 {
		for v := range b.Values() {
			var srcs [3]uint64
			for i, src := range v.Srcs() {
				if v.Op() != nir.Phi {
					srcs[i] = values[src.ID()]
					see(src, b, srcs[i])
				} else if v.Pred(i) == from {
					values[v.ID()] = values[src.ID()]
				}
			}
			switch v.Op() {
			case nir.Return:
				return
			case nir.Jump:
				from, b = b, b.Succ(0)
				continue
			case nir.Branch:
				from, b = b, b.Succ(int(1-srcs[0]))
				continue
			case nir.Phi:
			case nir.LoadParam:
				values[v.ID()] = params[v.Param()]
			case nir.Const:
				values[v.ID()] = v.ConstLane(0)
			default:
				values[v.ID()] = alu.OfIn(0, v).Eval(srcs[0], srcs[1], srcs[2])
				if breaksPromise(v, srcs[0], srcs[1], values[v.ID()]) {
					return
				}
			}
			see(v, b, values[v.ID()])
		}
	}
}

func TestRangesHoldEveryValue(t *testing.T) {
	seen, bounded := 0, 0
	for seed := range uint64(2000) {
		f, r := newIntegerProgram(seed), rand.New(rand.NewPCG(seed, 8))
		ranges, bits := rangesOf(f, analysis.Workgroup{}), f.Params[0].Type.Shape().Bits()
		for range 12 {
			interpret(f, [2]uint64{edgeValue(r, bits), edgeValue(r, bits)}, func(v nir.Value, at nir.Block, x uint64) {
				have := ranges.At(v, at)
				if !have.Contains(x) {
					t.Fatalf("seed %d: a %s in %s is %#x, which is not in %#v\n%s", seed, v.Op(), at, x, have, f)
				}
				seen++
				if v.Op() != nir.Const && !have.Contains(x^1<<(v.Bits()-1)) {
					bounded++
				}
			})
		}
	}
	if bounded < seen/4 {
		t.Errorf("only %d of %d values had a bound", bounded, seen)
	}
}
