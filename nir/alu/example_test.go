package alu_test

import (
	"fmt"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/alu"
)

func ExampleFold() {
	b := nir.AtEnd(nir.NewFunc("f", 64).NewBlock())
	x := b.Const(8, 100, 200, 250)

	lanes, ok := alu.Fold(b.UAddSat(x.Swizzle(2, 0), b.Const(8, 10)), false)
	fmt.Println(lanes[:2], ok)

	_, ok = alu.Fold(b.IAdd(x, b.Undef(x.Shape())), false)
	fmt.Println(ok)
	// Output:
	// [255 110] true
	// false
}

func ExampleFunc_Eval() {
	toFloat := alu.New(nir.I2F, 32, 32, nir.RoundUp, false)
	fmt.Printf("%#x\n", toFloat.Eval(16777217, 0, 0))
	// Output: 0x4b800001
}
