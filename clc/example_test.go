package clc_test

import (
	"fmt"

	"github.com/spv2nir/spv2nir/clc"
)

func ExampleSignature_Mangle() {
	float4 := clc.Vector(clc.Float, 4)
	quotient := clc.PointerTo(clc.Vector(clc.Int, 4), clc.Global)
	fmt.Println(clc.Signature{Name: "remquo", Params: []clc.Type{float4, float4, quotient}}.Mangle())
	// Output: _Z6remquoDv4_fS_PU3AS1Dv4_i
}

func ExampleDemangle() {
	s, _ := clc.Demangle("_Z5fractDv2_dPU3AS3S_")
	fmt.Println(s, s.Params[1].Space)
	// Output: fract(double2, local double2*) local
}
