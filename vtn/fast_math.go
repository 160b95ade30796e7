package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// An instruction's own FPFastMathMode says all that it allows. One without takes the default of the
// kernel that runs it, which is only known once the calls are. So a decorated instruction always
// gets some flag as it is built, and those that have none get the default afterwards.

var fastMathModes = [...]struct {
	mode  spirv.FPFastMathMode
	flags nir.Flags
}{
	{spirv.FPFastMathModeNotNaN, nir.NoNaN},
	{spirv.FPFastMathModeNotInf, nir.NoInf},
	{spirv.FPFastMathModeNSZ, nir.NoSignedZero},
	{spirv.FPFastMathModeAllowRecip, nir.AllowRecip},
	{spirv.FPFastMathModeFast, nir.FastMath},
	{spirv.FPFastMathModeAllowContract, nir.AllowContract},
	{spirv.FPFastMathModeAllowReassoc, nir.AllowReassoc},
	{spirv.FPFastMathModeAllowTransform, nir.AllowTransform},
}

// allowedBy returns the flags for what a mode allows.
func allowedBy(mode spirv.FPFastMathMode) (allowed nir.Flags) {
	for _, row := range fastMathModes {
		if mode&row.mode != 0 {
			allowed |= row.flags
		}
	}
	return allowed
}

// onlyAllowing returns the flags of an instruction that allows nothing else. Without any it would allow contraction.
func onlyAllowing(allowed nir.Flags) nir.Flags {
	if allowed == 0 {
		return nir.Exact
	}
	return allowed
}

// fastMathDefaults are what a kernel allows where an instruction does not say, by widthIndex.
type fastMathDefaults [3]nir.Flags

// contractionOnly holds for a kernel that does not say either.
var contractionOnly = fastMathDefaults{nir.AllowContract, nir.AllowContract, nir.AllowContract}

// setDefault applies FPFastMathDefault. Once a kernel has one, a type that has none allows nothing.
func (r *modeReader) setDefault(typ *spvType, mode spirv.FPFastMathMode) {
	if typ.kind != typeFloat && typ.kind != typeBFloat {
		panic(invalidf("a %s cannot have a default for fast math", typ))
	}
	if r.defaults == nil {
		r.defaults = new(fastMathDefaults)
	}
	if typ.kind == typeFloat { // a bfloat16 is rounded after each step, whatever is allowed
		r.defaults[widthIndex(uint32(typ.bits()))] = allowedBy(mode)
	}
}

// applyDefaults gives each function what all the kernels that reach it allow.
func (s *scope) applyDefaults(kernels []job) {
	stated := false
	for _, j := range kernels {
		stated = stated || j.kernel.defaults != nil
	}
	if !stated {
		return
	}
	allowed := map[*nir.Func]fastMathDefaults{}
	for _, j := range kernels {
		defaults := contractionOnly
		if j.kernel.defaults != nil {
			defaults = *j.kernel.defaults
		}
		defaults.restrict(allowed, j.kernel.f)
		if called := s.funcs[j.index].f.Load(); called != nil { // the form that other kernels call
			defaults.restrict(allowed, called)
		}
	}
	for f, defaults := range allowed {
		if defaults != contractionOnly {
			defaults.applyTo(f)
		}
	}
}

// restrict takes from root, and all that it calls, what d does not allow. A function is visited
// again only when it has lost a flag, so the work is linear in the number of calls.
func (d fastMathDefaults) restrict(allowed map[*nir.Func]fastMathDefaults, root *nir.Func) {
	for pending := []*nir.Func{root}; len(pending) > 0; pending = pending[1:] {
		f := pending[0]
		before, seen := allowed[f]
		after := d
		if seen {
			after = fastMathDefaults{d[0] & before[0], d[1] & before[1], d[2] & before[2]}
		}
		if !seen || after != before {
			allowed[f] = after
			pending = append(pending, f.Callees()...)
		}
	}
}

func (d fastMathDefaults) applyTo(f *nir.Func) {
	if f.Linkage == nir.Import || f.Linkage == nir.LinkOnce {
		f.NoContraction = d[0]&d[1]&d[2]&nir.AllowContract == 0
	}
	for v := range f.Values() {
		if !v.Op().IsALU() || v.Flags()&(nir.Exact|nir.FastMath) != 0 {
			continue
		}
		bits := v.Bits()
		if v.Op().SrcClass(0) == nir.ClassFloat {
			bits = v.Src(0).Bits()
		}
		v.SetFlags(v.Flags() | onlyAllowing(d[bits/32]))
	}
}
