package mathlib_test

import (
	"fmt"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/mathlib"
)

// A relaxed function is shorter than the precise one.
func ExampleLibrary_Builtin() {
	library := mathlib.Library{PointerBits: 64}
	precise := library.Builtin("_Z3sinf", nir.BuiltinLibrary)
	relaxed := library.Builtin("_Z3sinf", nir.BuiltinLibrary|nir.BuiltinRelaxed)
	fmt.Println(precise.Result, relaxed.ValueBound() < precise.ValueBound())
	// Output: float true
}

// A pass can build a short function in place, for its target.
func ExampleOpenCL() {
	f := nir.NewFunc("square", 64)
	f.Params = []nir.Param{{Type: nir.FloatType(32)}}
	b := nir.AtEnd(f.NewBlock())
	x := b.LoadParam(0)
	result, _ := mathlib.OpenCL("mad").Build(b, &nir.Target{NoFMA: true}, 0, x, x, x)
	fmt.Println(result.Op(), result.Src(0).Op())
	// Output: fadd fmul
}
