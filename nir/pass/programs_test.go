package pass_test

import (
	"math"
	"math/rand/v2"

	"github.com/spv2nir/spv2nir/nir"
)

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// A testKernel is being built, with pointers to the work-item's own part of each buffer.
type testKernel struct {
	*nir.Builder
	*rand.Rand
	entry   *nir.Entry
	in, out nir.Value
}

func newTestKernel(seed uint64) *testKernel {
	f := nir.NewFunc("main", 64)
	k := &testKernel{Builder: nir.AtEnd(f.NewBlock()), Rand: rand.New(rand.NewPCG(seed, 0)), entry: &nir.Entry{Name: "main", Func: f}}
	for i, part := range []*nir.Value{&k.in, &k.out} {
		arg := &nir.Variable{Type: nir.PointerType(nir.ModeGlobal, 64), Mode: nir.ModeKernelInput, Offset: int64(8 * i), Placed: true}
		k.entry.Args = append(k.entry.Args, nir.Arg{Var: arg})
		parts := k.DerefCast(k.Load(k.DerefVar(arg)), nir.ModeGlobal, nir.ArrayType(nir.IntType(8), testItemBytes, 0))
		*part = k.DerefPtrAsArray(parts, k.LoadGlobalID(64).Lane(0))
	}
	return k
}

func (k *testKernel) finish() *nir.Shader {
	k.Return()
	s := &nir.Shader{PointerBits: 64, Entries: []*nir.Entry{k.entry}}
	s.Collect()
	return s
}

// at points to a t that lies offset bytes past p.
func (k *testKernel) at(p nir.Value, offset int, t *nir.Type) nir.Value {
	return k.DerefCast(k.DerefPtrAsArray(k.DerefCast(p, p.Mode(), nir.IntType(8)), k.Imm32(offset)), p.Mode(), t)
}

// expressionKernel stores small trees of the ops that have rules, over few inputs and telling constants.
func expressionKernel(seed uint64) *nir.Shader {
	k := newTestKernel(seed)
	for i := range testItemBytes / 8 {
		bits := oneOf(k.Rand, 16, 32, 64)
		x := k.integer(bits, oneOf(k.Rand, 1, 2, 2, 3))
		if i%3 == 0 {
			x = k.float(bits, oneOf(k.Rand, 1, 1, 2, 3))
			x = k.BCSel(k.FNeU(x, x), k.Imm(bits, -1), x) // any NaN will do
		}
		k.Store(k.at(k.out, 8*i, nir.IntType(bits)), x)
	}
	s := k.finish()
	s.FlushDenormals = seed%2 == 0
	return s
}

func (k *testKernel) input(bits int) nir.Value {
	return k.Load(k.at(k.in, 8*k.IntN(4), nir.IntType(bits)))
}

func (k *testKernel) integer(bits, depth int) nir.Value {
	if bits == 1 {
		return k.truth(depth)
	}
	if depth <= 0 || k.IntN(4) == 0 {
		return oneOf(k.Rand, k.input(bits), k.Imm(bits, oneOf[int64](k.Rand, 0, 1, -1, 2, 7, 31, 32, 63, 255, 1<<(bits-1))))
	}
	x := k.integer(bits, depth-1)
	switch k.IntN(8) {
	case 0:
		return k.ALU(oneOf(k.Rand, nir.INot, nir.INeg), x)
	case 1:
		return k.ALU(oneOf(k.Rand, nir.IShl, nir.IShr, nir.UShr, nir.URol), x, k.integer(32, depth-2))
	case 2:
		from := k.integer(oneOf(k.Rand, 8, 16, 32, 64), depth)
		return k.Convert(oneOf(k.Rand, nir.I2I, nir.U2U), from, bits, oneOf(k.Rand, 0, 0, nir.Saturate))
	case 3:
		return oneOf(k.Rand, k.B2I(k.truth(depth-1), bits), k.BCSel(k.truth(depth-1), x, k.integer(bits, depth-2)))
	case 4:
		return k.Bitcast(k.Bitcast(x, bits/min(2, bits/8)), bits)
	}
	op := oneOf(k.Rand, nir.IAdd, nir.ISub, nir.IMul, nir.IDiv, nir.UDiv, nir.UMod, nir.IAnd, nir.IOr, nir.IXor, nir.IMin, nir.UMax)
	return k.ALU(op, x, k.partner(x, func() nir.Value { return k.integer(bits, depth-2) }))
}

// partner returns a second operand, which at times is x or one of its sources.
func (k *testKernel) partner(x nir.Value, other func() nir.Value) nir.Value {
	switch y := x; {
	case k.IntN(4) > 0:
		return other()
	case x.Op().IsALU() && x.Op() != nir.Vec && k.IntN(2) == 0:
		y = x.Src(k.IntN(x.NumSrcs()))
		if y.Shape() == x.Shape() {
			return y
		}
	}
	return x
}

func (k *testKernel) truth(depth int) nir.Value {
	bits := oneOf(k.Rand, 16, 32, 64)
	switch kind := k.IntN(6); {
	case kind == 0:
		return k.ImmBool(k.IntN(2) == 0)
	case kind == 1:
		return k.INot(k.truth(depth))
	case kind == 2:
		return k.ALU(oneOf(k.Rand, nir.FEq, nir.FNeU, nir.FLt, nir.FGe), k.float(bits, depth-1), k.float(bits, 0))
	case kind == 3 && depth > 0:
		x := k.truth(depth - 1)
		y := k.partner(x, func() nir.Value { return k.truth(depth - 1) })
		return oneOf(k.Rand, k.BCSel(x, y, k.truth(0)), k.BCSel(x, k.truth(0), y), k.ALU(oneOf(k.Rand, nir.IAnd, nir.IOr, nir.IXor, nir.IEq), x, y))
	}
	x := k.integer(bits, depth-1)
	op := oneOf(k.Rand, nir.IEq, nir.INe, nir.ILt, nir.IGe, nir.ULt, nir.UGe)
	return k.ALU(op, x, k.partner(x, func() nir.Value { return k.integer(bits, 0) }))
}

func (k *testKernel) float(bits, depth int) nir.Value {
	if depth <= 0 || k.IntN(4) == 0 {
		return oneOf(k.Rand, k.input(bits), k.ImmFloat(bits, oneOf(k.Rand, 0, math.Copysign(0, -1), 1, -1, 3, 4, 0x1p-14, 0x1p127)))
	}
	x := k.float(bits, depth-1)
	y := k.partner(x, func() nir.Value { return k.float(bits, depth-2) })
	switch k.IntN(6) {
	case 0:
		return k.ALU(oneOf(k.Rand, nir.FNeg, nir.FAbs), x)
	case 1:
		return k.F2F(k.F2F(x, oneOf(k.Rand, 16, 32, 64)), bits)
	case 2:
		return uncontracted(k.FFma(x, y, k.float(bits, 0)))
	case 3:
		return k.FDiv(x, y)
	}
	return uncontracted(k.ALU(oneOf(k.Rand, nir.FAdd, nir.FSub, nir.FMul), x, y))
}

// uncontracted keeps v from being fused, which would change its rounding, by a flag that allows it nothing.
func uncontracted(v nir.Value) nir.Value {
	v.SetFlags(nir.AllowRecip)
	return v
}

// punningKernel reads, writes and copies parts of two variables as if they had any type, some of it under conditions.
func punningKernel(seed uint64) *nir.Shader {
	k := newTestKernel(seed)
	types := []*nir.Type{
		nir.StructType("", []nir.Field{{Type: nir.IntType(8)}, {Type: nir.VectorType(nir.IntType(32), 3)}}, false),
		nir.ArrayType(nir.IntType(64), 4, 0), nir.VectorType(nir.IntType(16), 16),
	}
	const size = 32
	table := &nir.Variable{Type: types[1], Mode: nir.ModeConstant, Init: &nir.Constant{Bytes: []byte("shorter than the variable")}}
	var objects []nir.Value
	for i := range 2 {
		object := k.DerefVar(k.Func().NewLocal("", oneOf(k.Rand, types...)))
		k.Copy(object, k.at(k.in, size*i, object.Type()))
		objects = append(objects, object)
	}
	place := func(object nir.Value, t *nir.Type) nir.Value {
		if k.IntN(3) == 0 {
			object = k.DerefConvert(object, nir.ModeGeneric)
		}
		lane := t.Shape().Bits() / 8
		return k.at(object, lane*k.IntN((size-lane*t.Shape().Lanes())/lane+1), t)
	}
	step := func() nir.Value {
		i := k.IntN(2)
		t := nir.VectorType(nir.IntType(oneOf(k.Rand, 8, 16, 32, 64)), oneOf(k.Rand, 1, 1, 2, 3, 4))
		dst, src := place(objects[i], t), place(oneOf(k.Rand, objects[1-i], objects[1-i], k.DerefVar(table)), t)
		if k.IntN(2) == 0 {
			return k.StoreDeref(dst, k.INot(k.LoadDeref(src, 0, 1)), 0, 1)
		}
		return k.MemcpyDeref(dst, src, k.ImmAddress(k.Int64N(int64(t.Shape().Bits()/8*t.Shape().Lanes())+1)), 0, 1, 0, 1)
	}
	for range 1 + k.IntN(8) {
		if k.IntN(3) == 0 {
			k.If(k.ILt(k.input(8), k.Imm(8, 0)), step, nil)
		} else {
			step()
		}
	}
	for i, object := range objects {
		k.Copy(k.at(k.out, size*i, object.Type()), object)
	}
	return k.finish()
}
