package pass_test

import (
	"context"
	"fmt"
	"log"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/analysis"
	"github.com/spv2nir/spv2nir/nir/pass"
)

// hoistInvariants moves pure instructions whose sources do not change in a loop to its preheader.
// Inner loops come first, so an instruction can leave a whole nest in one run.
func hoistInvariants(_ *nir.Func, an *analysis.Cache) (changed bool) {
	for loop := range an.Loops().InnerFirst() {
		preheader := loop.Preheader()
		for v := range loop.Values() {
			if preheader.IsValid() && v.Op().CanSpeculate() && loop.SrcsAreInvariant(v) {
				fmt.Println("hoisting", v.Op())
				nir.AtEnd(preheader).Move(v)
				changed = true
			}
		}
	}
	return changed
}

// A pass of one's own is a function of the IR and its analyses, which runs by name among the others.
func ExampleOnFuncs() {
	s, err := nir.ParseText([]byte(`nir 2
		impl count (ptr<global> p, int n) (linkage=export) {
			%p = load_param (param_idx=0)
			%n = load_param (param_idx=1)
			loop {
				%counter = deref_cast %p (global int)
				%old = load_deref %counter
				%square = imul %n, %n
				%done = uge %old, %square
				if %done { break }
				%new = iadd %old, %n
				store_deref %counter, %new
			}
		}`), nir.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	o := pass.Options{Custom: []pass.Pass{pass.OnFuncs("hoist", hoistInvariants)}, Validate: true}
	if err := pass.Run(context.Background(), s, o, "hoist", "dce"); err != nil {
		log.Fatal(err)
	}
	// Output:
	// hoisting deref_cast
	// hoisting imul
}
