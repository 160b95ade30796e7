package nirtest

import (
	"math/rand/v2"

	"github.com/spv2nir/spv2nir/internal/numeric"
	"github.com/spv2nir/spv2nir/nir"
)

// A work-item has a few regions in each address space. They are small, so that accesses often meet.
const (
	regionBytes = 96
	maxMove     = 32 // of a pointer from its region's start, and of an access from its pointer
	regionAlign = 16
)

// RandomAccesses returns a shader like a [RandomKernel] that does little but access memory: at mixed
// widths and alignments, through pointers that may alias, in branches and loops, and between
// barriers, atomics and volatile accesses. It has no data race. Unless its arguments are restrict,
// they may be one buffer.
func RandomAccesses(seed uint64) *nir.Shader {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 3))}
	g.PointerBits = pick(g, 32, 64, 64)
	e := &nir.Entry{Name: "main", Func: nir.NewFunc("main", g.PointerBits), WorkgroupSize: [3]uint32{workItems, 1, 1}}
	access := pick(g, 0, 0, nir.AccessRestrict)
	for i, name := range []string{"in", "out"} {
		t := g.pointer(nir.ModeGlobal)
		arg := &nir.Variable{Name: name, Type: t, Mode: nir.ModeKernelInput, Offset: int64(i) * t.Size(), Placed: true, Access: access}
		e.Args = append(e.Args, nir.Arg{Var: arg})
	}
	a := &accessor{generator: g, Builder: nir.AtEnd(e.Func.NewBlock())}
	a.begin(e.Args[0].Var, e.Args[1].Var)
	a.statements(6 + g.IntN(20))
	a.end()
	s := &nir.Shader{PointerBits: g.PointerBits, Entries: []*nir.Entry{e}}
	s.Collect()
	return s
}

// An accessor builds the function of [RandomAccesses].
type accessor struct {
	*generator
	*nir.Builder
	hash       *nir.Variable // of all that has been loaded
	out        nir.Value
	regions    []bytePointer // the work-item's own
	neighbours []bytePointer // the next work-item's
	pointers   []bytePointer // into its own regions
	indices    []nir.Value   // of 32 bits, below 4
	depth      int           // of branches and loops
}

type bytePointer struct {
	nir.Value
	align    int
	readOnly bool
}

var byteType = nir.IntType(8)

func (a *accessor) begin(in, out *nir.Variable) {
	item := a.LoadLocalID(a.PointerBits).Lane(0)
	next := a.IAnd(a.IAdd(item, a.ImmAddress(1)), a.ImmAddress(workItems-1))
	part := func(base nir.Value, mode nir.Mode, size int64, item nir.Value) bytePointer {
		parts := a.DerefCast(base, mode, nir.ArrayType(byteType, size, 0))
		return bytePointer{Value: a.DerefCast(a.DerefPtrAsArray(parts, item), mode, byteType), align: regionAlign}
	}
	input := part(a.Load(a.DerefVar(in)), nir.ModeGlobal, itemBytes, item)
	input.readOnly = a.oneIn(2)
	output := a.Load(a.DerefVar(out))
	shared := a.DerefVar(&nir.Variable{Name: "shared", Mode: nir.ModeShared, Type: nir.ArrayType(byteType, workItems*regionBytes, 0), Align: regionAlign})
	a.regions = []bytePointer{part(output, nir.ModeGlobal, itemBytes, item), part(shared, nir.ModeShared, regionBytes, item), a.newRegion(), a.newRegion()}
	a.neighbours = []bytePointer{part(output, nir.ModeGlobal, itemBytes, next), part(shared, nir.ModeShared, regionBytes, next)}
	a.out = a.regions[0].Value
	for i, region := range a.regions {
		a.copyRegion(region.Value, a.bytesOn(input.Value, (i+1)*regionBytes))
	}
	a.regions = append(a.regions, input)

	a.hash = a.Func().NewLocal("hash", nir.IntType(32))
	a.Store(a.DerefVar(a.hash), a.LoadAs(input.Value, nir.ModeGlobal, nir.IntType(32), 0, 0))
	a.newIndex()
	for range 3 {
		a.pointers = append(a.pointers, pick(a.generator, a.regions...))
	}
}

// end shows the hash, and most of what is in local and private memory.
func (a *accessor) end() {
	a.StoreAs(a.bytesOn(a.out, itemBytes-4), nir.ModeGlobal, nir.IntType(32), a.word(), 0, 0)
	for i, region := range a.regions[1:] {
		if !a.oneIn(4) {
			a.copyRegion(a.bytesOn(a.out, (i+1)*regionBytes), region.Value)
		}
	}
	a.Return()
}

func (a *accessor) newRegion() bytePointer {
	local := a.Func().NewLocal("", nir.ArrayType(byteType, regionBytes, 0))
	local.Align = regionAlign
	return bytePointer{Value: a.DerefCast(a.DerefVar(local), nir.ModeFunction, byteType), align: regionAlign}
}

func (a *accessor) copyRegion(dst, src nir.Value) {
	a.MemcpyDeref(dst, src, a.ImmAddress(regionBytes), 0, regionAlign, 0, regionAlign)
}

func (a *accessor) bytesOn(pointer nir.Value, n int) nir.Value {
	return a.DerefPtrAsArray(pointer, a.Imm32(n))
}

func (a *accessor) word() nir.Value { return a.Load(a.DerefVar(a.hash)) }

func (a *accessor) condition() nir.Value {
	return a.INe(a.IAnd(a.word(), a.Imm32(1<<(8+a.IntN(24)))), a.Imm32(0))
}

func (a *accessor) absorb(v nir.Value) {
	hash := a.word()
	for i := range v.Lanes() {
		lane := v.Lane(i)
		if lane.Bits() == 64 {
			lane = a.ISub(a.Unpack64Low(lane), a.Unpack64High(lane))
		}
		hash = a.IMul(a.IXor(hash, a.IShl(a.U2U(lane, 32), a.Imm32(a.IntN(3)))), a.Imm32(0x2545f491))
	}
	a.Store(a.DerefVar(a.hash), a.URol(hash, a.Imm32(13)))
}

func (a *accessor) data(shape nir.Shape) nir.Value {
	word := a.word()
	return a.Gather(shape.Lanes(), func(int) nir.Value {
		if a.oneIn(4) {
			return a.Const(shape.Bits(), a.Uint64())
		}
		return a.I2I(a.UShr(word, a.Imm32(8*a.IntN(3))), shape.Bits())
	})
}

func (a *accessor) newIndex() {
	a.indices = append(a.indices, a.IAnd(a.UShr(a.word(), a.Imm32(a.IntN(30))), a.Imm32(3)))
}

// moved returns a pointer less than maxMove bytes past p, and a multiple of unit, which is at most 8.
// Its index takes the forms that compilers give one.
func (a *accessor) moved(p bytePointer, unit int) bytePointer {
	index := a.Imm32(a.IntN(min(8, maxMove/unit)))
	if unit < 8 && a.oneIn(2) {
		variable, constant := pick(a.generator, a.indices...), a.Imm32(a.IntN(2))
		if a.oneIn(3) {
			index = a.IOr(a.IShl(variable, a.Imm32(1)), constant)
		} else {
			index = a.IAdd(variable, constant)
			index.SetFlags(pick(a.generator, 0, nir.NoSignedWrap, nir.NoUnsignedWrap))
		}
	}
	index = a.Convert(pick(a.generator, nir.I2I, nir.U2U), index, a.PointerBits, 0)
	p.Value = a.DerefCast(a.DerefPtrAsArray(a.DerefCast(p.Value, p.Mode(), nir.IntType(8*unit)), index), p.Mode(), byteType)
	p.align = min(p.align, unit)
	return p
}

func (a *accessor) place() bytePointer {
	p := pick(a.generator, a.pointers...)
	if a.oneIn(3) {
		return p
	}
	return a.moved(p, pick(a.generator, 1, 2, 4, 4, 4, 8))
}

func (a *accessor) accessShape() nir.Shape {
	return nir.ShapeOf(pick(a.generator, 8, 16, 32, 32, 32, 64), pick(a.generator, 1, 1, 1, 1, 1, 2, 3, 4))
}

func (a *accessor) qualifiers() nir.Access {
	if a.oneIn(20) {
		return nir.AccessVolatile
	}
	return 0
}

func (a *accessor) load(p bytePointer, offset int, shape nir.Shape) nir.Value {
	return a.LoadAs(a.bytesOn(p.Value, offset), p.Mode(), nir.ShapeType(shape), a.qualifiers(), numeric.AlignAt(p.align, int64(offset)))
}

func (a *accessor) store(p bytePointer, offset int, v nir.Value) {
	if !p.readOnly {
		a.StoreAs(a.bytesOn(p.Value, offset), p.Mode(), nir.ShapeType(v.Shape()), v, a.qualifiers(), numeric.AlignAt(p.align, int64(offset)))
	}
}
