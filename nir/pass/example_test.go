package pass_test

import (
	"context"
	"fmt"
	"log"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass"
)

// lowerISub is a pass for a device that cannot subtract: it rewrites x - y as x + -y.
func lowerISub(f *nir.Func) (changed bool) {
	return nir.Lower(f, nir.ISub, func(b *nir.Builder, v nir.Value) nir.Value {
		return b.IAdd(v.Src(0), b.INeg(v.Src(1)))
	})
}

// A pass of one's own is a plain function, called between those of this package.
func Example_ownPass() {
	s, err := nir.ParseText([]byte(`nir 1
		impl spread (int a, int b, int c) -> int (linkage=export) {
			%a = load_param (param_idx=0)
			%b = load_param (param_idx=1)
			%c = load_param (param_idx=2)
			%first = isub %a, %c
			%second = isub %b, %c
			%result = imul %first, %second
			return %result
		}`), nir.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range s.Funcs {
		lowerISub(f)
	}
	if err := pass.Run(context.Background(), s, pass.Options{Validate: true}, "cse", "dce"); err != nil {
		log.Fatal(err)
	}
	for v := range s.Funcs[0].Values() {
		if v.Op().IsALU() {
			fmt.Println(v.Op())
		}
	}
	// Output:
	// ineg
	// iadd
	// iadd
	// imul
}

func ExampleLower() {
	s, err := nir.ParseText([]byte(`nir 1
		impl square (int x) -> int {
			%x = load_param
			%y = imul %x, %x
			return %y
		}
		impl nine () -> int (linkage=export) {
			%three = load_const (3)
			%y = call square (%three)
			return %y
		}`), nir.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	if err := pass.Lower(context.Background(), s, pass.Options{}); err != nil {
		log.Fatal(err)
	}
	result, _ := s.Funcs[0].Entry().Terminator().Src(0).Int()
	fmt.Println(len(s.Funcs), "function, which returns", result)
	// Output:
	// 1 function, which returns 9
}
