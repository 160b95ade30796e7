package pass_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/analysis"
	"github.com/spv2nir/spv2nir/nir/pass"
)

// shaped parses a shader of one function, and applies passes to it for a target.
func shaped(text string, target nir.Target, passes ...string) *nir.Func {
	s, err := nir.ParseText([]byte(text), nir.Limits{})
	if err == nil {
		err = pass.Run(context.Background(), s, pass.Options{Target: target}, passes...)
	}
	if err != nil {
		log.Fatal(err)
	}
	return s.Funcs[0]
}

// printOps prints a line for each block, with the ops that do some work or use a register.
func printOps(f *nir.Func) {
	for b := range f.Blocks() {
		var ops []string
		for v := range b.Values() {
			switch op := v.Op(); {
			case op == nir.LoadReg || op == nir.StoreReg:
				ops = append(ops, fmt.Sprintf("%v(%d)", op, v.Register()))
			case op.Cost() > 0 || op.IsTerminator():
				ops = append(ops, op.String())
			}
		}
		fmt.Println(strings.Join(ops, " "))
	}
}

const countUp = `nir 2
impl count (int n) -> int (linkage=export) {
block entry:
	%n = load_param
	%one = load_const (1)
block again:
	32 %i = phi entry: %one, again: %next
	%next = iadd %i, %i
	%more = ult %next, %n
	goto_if %more, again, done
block done:
	return %next
}`

// The value that leaves the loop gets a phi in the exit, where a back end can copy it out of a uniform register.
func Example_closeLoops() {
	printOps(shaped(countUp, nir.Target{}, "close-loops"))
	// Output:
	// goto
	// phi iadd ult goto_if
	// phi return
}

// The counter and its successor share one register, so the back edge, which gets a block of its own, has no copy.
func Example_outOfSSA() {
	printOps(shaped(countUp, nir.Target{}, "out-of-ssa"))
	// Output:
	// store_reg(1) goto
	// goto
	// load_reg(1) load_reg(1) iadd store_reg(1) load_reg(1) ult goto_if
	// load_reg(1) return
}

const usedLate = `nir 2
impl late (bool c, int x) -> int (linkage=export) {
	%c = load_param (param_idx=0)
	%x = load_param (param_idx=1)
	%square = imul %x, %x
	if %c {
		%sum = ixor %square, %x
		return %sum
	}
	return %x
}`

// The product moves to the arm that needs it.
func Example_sink() {
	printOps(shaped(usedLate, nir.Target{}, "sink"))
	// Output:
	// goto_if
	// imul ixor return
	// goto
	// return
}

// Two sums of x are computed again after the loop, where x is live anyway.
func Example_rematerialize() {
	const text = `nir 2
	impl sums (int x) -> int (linkage=export) {
	block entry:
		%x = load_param
		%one = load_const (1)
		%two = load_const (2)
		%a = iadd %x, %one
		%b = iadd %x, %two
	block again:
		32 %i = phi entry: %one, again: %next
		%next = iadd %i, %i
		%more = ult %next, %x
		goto_if %more, again, done
	block done:
		%ab = imul %a, %b
		%abx = imul %ab, %x
		return %abx
	}`
	for _, registers := range []uint32{16, 3} {
		f := shaped(text, nir.Target{Registers: registers}, "rematerialize")
		fmt.Printf("given %d, it takes %d\n", registers, analysis.Of(f).Liveness().PeakPressure())
	}
	// Output:
	// given 16, it takes 5
	// given 3, it takes 3
}

const farVector = `nir 2
impl far (long p) -> int4 (linkage=export) {
	%p = load_param
	64 %distance = load_const (4088)
	%address = iadd %p, %distance
	32x4 %x = load_global (%address) (align=8)
	return %x
}`

func printLoads(f *nir.Func) {
	for v := range f.Values() {
		if v.Op().IsLoad() {
			fmt.Printf("%v bits at %v + %d\n", v.Shape(), v.Src(0).Op(), v.Offset())
		}
	}
}

// The constant part of an address moves into the access, if the target has room for it there.
func Example_offsets() {
	for _, most := range []int32{4095, 255} {
		memory := nir.MemoryLimits{Global: nir.AccessLimits{MaxOffset: most}}
		printLoads(shaped(farVector, nir.Target{Memory: memory}, "fold-offsets"))
	}
	// Output:
	// 32x4 bits at load_param + 4088
	// 32x4 bits at iadd + 0
}

// The target wants 16 bytes aligned to 16, so the load is split. The second offset would be too large.
func Example_memoryLimits() {
	memory := nir.MemoryLimits{Global: nir.AccessLimits{MaxBytes: 16, Align: 16, MaxOffset: 4095}}
	printLoads(shaped(farVector, nir.Target{Memory: memory}, "fold-offsets", "legalize-accesses"))
	// Output:
	// 32x2 bits at load_param + 4088
	// 32x2 bits at iadd + 0
}

// This target has neither iabs nor ineg, and selects two lanes at once.
func Example_target() {
	const text = `nir 2
	impl magnitude (int2 x) -> int2 (linkage=export) {
		%x = load_param
		%y = iabs %x
		return %y
	}`
	target := nir.Target{
		LowerOps:  nir.OpSet{}.With(nir.IAbs).With(nir.INeg),
		VectorOps: nir.VectorOps{}.With(2, nir.BCSel, 32),
	}
	printOps(shaped(text, target, "lower-ops", "scalarize"))
	// Output:
	// ilt ilt isub isub bcsel return
}

// A driver whose own passes follow the preset can check that they have kept the contract.
func ExampleContract_Check() {
	gpu, err := pass.FindPreset("gpu")
	if err != nil {
		log.Fatal(err)
	}
	s, err := nir.ParseText([]byte(euclid), nir.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	if err := gpu.Run(context.Background(), s, pass.Options{}); err != nil {
		log.Fatal(err)
	}
	for _, lacked := range []nir.Op{nir.UDiv, nir.UMod} {
		o := pass.Options{Target: nir.Target{LowerOps: nir.OpSet{}.With(lacked)}}
		fmt.Println(gpu.Contract(o, s.PointerBits).Check(s))
	}
	// Output:
	// <nil>
	// unsupported: the target's contract has no umod of 32 bits, in "gcd"
}
