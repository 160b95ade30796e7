package openclc

import (
	"cmp"
	"context"
	"slices"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass"
	"github.com/spv2nir/spv2nir/printf"
)

// A program is a shader in the form that is written out: optimized, structured, and with nothing
// in it that OpenCL C could have only by lowering. Its Funcs have each callee before its callers.
type program struct {
	*nir.Shader
	has     map[feature]bool // what the device offers
	exports []*nir.Func

	// half says that 16-bit floats have the type half. Otherwise they are only converted and moved, as ushort.
	half bool
	// hasReadWriteImages says that a kernel may read an image after it has written it.
	hasReadWriteImages bool
	// formats has the declarations that stand for printf, one for each call.
	formats map[*nir.Func]*printf.Info
	// addresses numbers the functions whose address is taken, from 1.
	addresses map[*nir.Func]int64
	// addressKernel is the last of the Entries, or nil: see [Options.AddressKernel].
	addressKernel *nir.Entry
}

func prepare(ctx context.Context, s *nir.Shader, o Options) (*program, error) {
	p := &program{Shader: s, has: o.Device.usable(), formats: map[*nir.Func]*printf.Info{}}
	p.hasReadWriteImages = slices.ContainsFunc(s.Entries, hasReadWriteImage)
	run := func(passes ...string) error {
		if err := p.keepReached(); err != nil {
			return err
		}
		return pass.Run(ctx, s, pass.Options{Limits: o.Limits, Jobs: o.Jobs}, passes...)
	}
	if o.Linkable || len(s.Entries) == 0 {
		p.exports = exportsOf(s)
	}
	p.lowerFunctionPointers()
	for _, f := range s.Funcs {
		nir.Lower(f, nir.Printf, p.lowerPrintf)
	}
	p.unwrapKernels()
	if err := run("lower-fused-ops", "optimize"); err != nil {
		return nil, err
	}
	inlined, err := p.inline(o.Limits.OrDefault().Instructions)
	if err == nil && inlined {
		err = run("optimize")
	}
	if err == nil {
		err = p.lowerFloatMode(o.Device)
	}
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(s.Funcs, computesWithHalf) {
		p.half = p.has[fp16]
		if !p.half {
			err = run("lower-small-bits")
		}
	}
	if err != nil {
		return nil, err
	}
	for _, f := range s.Funcs {
		lowerAccesses(f)
		if !p.has[fp64] {
			nir.Lower(f, nir.Call, p.demotePrintf)
		}
	}
	if err := run("dce", "structurize"); err != nil {
		return nil, err
	}
	for _, f := range p.Funcs {
		alignVariables(f)
	}
	if !p.has[globalVariables] {
		p.demoteGlobals(o.Linkable)
	} else if o.AddressKernel && !o.Linkable {
		p.addressKernel = p.deferAddresses()
	}
	if p.addressKernel != nil {
		err = run("structurize")
	}
	return p, err
}

// exportsOf lists the functions that other sources may call. Compilers also export each kernel
// as a function of the same name, which the kernel stands for.
func exportsOf(s *nir.Shader) (exports []*nir.Func) {
	kernels := map[string]bool{}
	for _, e := range s.Entries {
		kernels[e.Name] = true
	}
	for _, f := range s.Funcs {
		if f.HasBody() && f.Linkage == nir.Export && !kernels[f.Name] {
			exports = append(exports, f)
		}
	}
	return exports
}

// computesWithHalf reports whether f does more with 16-bit floats than to convert and move them.
func computesWithHalf(f *nir.Func) bool {
	for v := range f.Values() {
		op := v.Op()
		if !op.IsALU() || op == nir.F2F {
			continue
		}
		if op.ResultClass() == nir.ClassFloat && v.Bits() == 16 || op.SrcClass(0) == nir.ClassFloat && v.Src(0).Bits() == 16 {
			return true
		}
	}
	return false
}

// lowerAccesses leaves only loads and stores that are one access in C too. A boolean becomes a
// byte. A vector of three lanes is accessed lane by lane, as C may touch a fourth.
func lowerAccesses(f *nir.Func) {
	for v := range f.Values() {
		op := v.Op()
		if op != nir.LoadDeref && op != nir.StoreDeref && op != nir.CopyDeref || !needsSplitting(v.Src(0)) {
			continue
		}
		b := nir.Before(v)
		switch op {
		case nir.LoadDeref:
			v.ReplaceWith(loadByLanes(b, v.Src(0), v.Access(), v.Align()))
		case nir.StoreDeref:
			storeByLanes(b, v.Src(0), v.Src(1), v.Access(), v.Align())
			v.Remove()
		default:
			storeByLanes(b, v.Src(0), loadByLanes(b, v.Src(1), v.SrcAccess(), v.SrcAlign()), v.Access(), v.Align())
			v.Remove()
		}
	}
}

// alignVariables gives private and local variables the alignment that their accesses claim. Programs
// access an array as vectors without asking for that, and get away with it from source.
func alignVariables(f *nir.Func) {
	const most = 128 // that of the widest vector
	roots := rootVariables(f, nir.ModeFunction|nir.ModeShared)
	for v := range f.Values() {
		if v.Op() != nir.LoadDeref && v.Op() != nir.StoreDeref {
			continue
		}
		pointer := v.Src(0)
		claimed := min(cmp.Or(v.Align(), pointer.Type().Align()), most)
		if root := roots[pointer.ID()]; root != nil && root.Alignment() < claimed {
			root.Align = uint32(claimed)
		}
	}
}

func needsSplitting(pointer nir.Value) bool {
	shape := pointer.Type().Shape()
	return shape.Bits() == 1 || shape.Lanes()&(shape.Lanes()-1) != 0
}

func loadByLanes(b *nir.Builder, pointer nir.Value, access nir.Access, align int) nir.Value {
	shape := pointer.Type().Shape()
	value := b.Gather(shape.Lanes(), func(i int) nir.Value {
		return b.LoadDeref(lanePointer(b, pointer, i), access, laneAlign(shape, align))
	})
	if shape.Bits() == 1 {
		return b.INe(value, b.Imm(8, 0))
	}
	return value
}

func storeByLanes(b *nir.Builder, pointer, value nir.Value, access nir.Access, align int) {
	if value.Bits() == 1 {
		value = b.B2I(value, 8)
	}
	for i := range value.Lanes() {
		b.StoreDeref(lanePointer(b, pointer, i), value.Lane(i), access, laneAlign(value.Shape(), align))
	}
}

func lanePointer(b *nir.Builder, vector nir.Value, i int) nir.Value {
	lane := vector.Type().Scalar()
	if lane.Kind() == nir.KindBool {
		lane = nir.IntType(8)
	}
	return b.DerefPtrAsArray(b.DerefCast(vector, vector.Mode(), lane), b.ImmAddress(int64(i)))
}

// laneAlign returns the alignment of each lane of a vector. Zero is that of its type, as in the IR.
func laneAlign(vector nir.Shape, align int) int { return min(align, max(vector.Bits()/8, 1)) }
