package vtn

import (
	"slices"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// A frozen value is the same at each of its uses, but the optimizer may take an undefined value, or
// the result of a broken promise, for something else at each. NIR has no op that stops it. So a module
// that can freeze is translated without such values, and OpFreezeKHR is then a plain copy.

// promises are the flags that make a result poison if they do not hold.
const promises = nir.NoSignedWrap | nir.NoUnsignedWrap | nir.NoNaN | nir.NoInf

// mostZeroedBytes is far above the size of the locals that the optimizer turns into values.
// What stays in memory keeps one content, defined or not.
const mostZeroedBytes = 4096

// removePoison makes every value of the shader stable, if the module may freeze one.
func (s *scope) removePoison(shader *nir.Shader) {
	if !slices.Contains(s.capabilities, spirv.CapabilityPoisonFreezeKHR) {
		return
	}
	zeros := &nir.Variable{Name: "zeros", Type: nir.ArrayType(nir.IntType(8), mostZeroedBytes, 0), Mode: nir.ModeConstant, Init: new(nir.Constant)}
	for _, f := range shader.Funcs {
		for v := range f.Values() {
			stabilize(v)
		}
		for _, local := range f.Locals() {
			zeroLocal(nir.AtStart(f.Entry()), local, zeros)
		}
	}
	shader.Collect()
}

func stabilize(v nir.Value) {
	switch {
	case v.Op() == nir.Undef:
		v.ReplaceWith(nir.Before(v).Zero(v.Shape()))
	case v.Flags()&(nir.NoNaN|nir.NoInf) != 0:
		v.SetFlags(onlyAllowing(v.Flags() &^ promises))
	case v.Flags()&promises != 0:
		v.SetFlags(v.Flags() &^ promises)
	}
}

func zeroLocal(b *nir.Builder, local, zeros *nir.Variable) {
	switch size := local.Type.Size(); {
	case !local.Type.IsAggregate():
		b.Store(b.DerefVar(local), b.Zero(local.Type.Shape()))
	case size <= mostZeroedBytes:
		b.MemcpyDeref(b.DerefVar(local), b.DerefVar(zeros), b.ImmAddress(size), 0, local.Alignment(), 0, 1)
	}
}
