package nir_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/spv2nir/spv2nir/nir"
)

func ExampleBuilder() {
	float4 := nir.VectorType(nir.FloatType(32), 4)
	f := nir.NewFunc("scale_by_w", 64)
	f.Params, f.Result = []nir.Param{{Name: "v", Type: float4}}, float4

	b := nir.AtEnd(f.NewBlock())
	v := b.LoadParam(0)
	b.Return(b.FMul(v, b.FAdd(v.Lane(3), b.ImmFloat(32, 0.5))))
	fmt.Print(f)
	// Output:
	// impl scale_by_w (float4 v) -> float4 {
	//     block b0:
	//     32x4  %0 = @load_param (param_idx=0)  // v
	//     32    %1 = load_const (0x3f000000 = 0.5)
	//     32    %2 = fadd %0.w, %1
	//     32x4  %3 = fmul %0, %2.xxxx
	//                return %3
	// }
}

func ExampleLower() {
	s, err := nir.ParseText([]byte(`nir 1
		impl difference (int2 v) -> int {
			%v = load_param
			%d = isub %v.x, %v.y
			return %d
		}`), nir.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	nir.Lower(s.Funcs[0], nir.ISub, func(b *nir.Builder, v nir.Value) nir.Value {
		return b.IAdd(v.Src(0), b.INeg(v.Src(1)))
	})
	fmt.Print(s.Funcs[0])
	// Output:
	// impl difference (int2 v) -> int {
	//     block b0:
	//     32x2  %0 = @load_param (param_idx=0)  // v
	//     32    %1 = ineg %0.y
	//     32    %2 = iadd %0.x, %1
	//                return %2
	// }
}

func ExampleParseText() {
	_, err := nir.ParseText([]byte(`nir 1
impl twice (float x) -> float {
    %x = load_param
    %sum = fad %x, %x
    return %sum
}`), nir.Limits{})
	fmt.Println(err)
	// Output: 4:12: unknown op "fad"; did you mean "fadd"?
}

func ExampleParseBinary() {
	s, err := nir.ParseText([]byte("nir 1\nentry idle\nimpl idle {}"), nir.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	cached, err := s.MarshalBinary()
	if err != nil {
		log.Fatal(err)
	}
	s, err = nir.ParseBinary(cached, nir.Limits{})
	if err == nil {
		fmt.Println("loaded", s.Entries[0].Name)
	}
	cached[len(cached)/2]++
	_, err = nir.ParseBinary(cached, nir.Limits{})
	fmt.Println(err)
	// Output:
	// loaded idle
	// invalid binary IR: the checksum does not match, so the file is damaged
}

func ExampleValidationError_Listing() {
	f := nir.NewFunc("broken", 64)
	b := nir.AtEnd(f.NewBlock())
	x := b.Imm32(42)
	b.INeg(x)
	b.Return()
	x.Remove()
	if e, ok := errors.AsType[*nir.ValidationError](f.Validate()); ok {
		fmt.Print(e.Listing())
	}
	// Output:
	// impl broken () {
	//     block b1:
	//     32    %2 = ineg %removed_1
	// // ^^^ error: source 0, %1, has been removed
	//                return
	// }
}

func ExampleStructType() {
	float3 := nir.VectorType(nir.FloatType(32), 3)
	t := nir.StructType("particle", []nir.Field{{Name: "alive", Type: nir.BoolType()}, {Name: "place", Type: float3}}, false)
	fmt.Println(t, "has", t.Size(), "bytes, with place at", t.Fields()[1].Offset)
	// Output: struct particle has 32 bytes, with place at 16
}
