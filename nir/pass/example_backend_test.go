package pass_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass"
)

const euclid = `nir 1
impl gcd (int a, int b) -> int (linkage=export) {
block start:
	%a = load_param (param_idx=0)
	%b = load_param (param_idx=1)
	32 %zero = load_const (0)
	goto test
block test:
	%x = phi start: %a, step: %y
	%y = phi start: %b, step: %rest
	%found = ieq %y, %zero
	goto_if %found, done, step
block step:
	%rest = umod %x, %y
	goto test
block done:
	return %x
}`

// A back end walks the tree, and turns each step and each instruction into its own code.
func Example_backEnd() {
	s, err := nir.ParseText([]byte(euclid), nir.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	if err := pass.Run(context.Background(), s, pass.Options{}, "structurize", "scalarize", "dce"); err != nil {
		log.Fatal(err)
	}
	f := s.Funcs[0]
	f.Compact() // numbers the values densely, which makes them virtual registers

	fmt.Println("function", f.Name)
	for step := range nir.Walk(f.Tree()) {
		switch step.Kind {
		case nir.StepBlock:
			emitBlock(step.Block)
		case nir.StepIf:
			fmt.Println("if", register(step.Block.Terminator().Src(0)))
		default:
			fmt.Println(keywords[step.Kind])
		}
	}
	// Output:
	// function gcd
	//   r1 = param 0
	//   r2 = param 1
	//   r3 = 0
	//   r5, r6 = r1, r2
	// loop
	//   r7 = ieq r6, r3
	// if r7
	// break
	// else
	// endif
	//   r12 = umod r5, r6
	//   r5, r6 = r6, r12
	// endloop
	//   return r5
}

var keywords = map[nir.StepKind]string{
	nir.StepElse: "else", nir.StepEndIf: "endif", nir.StepLoop: "loop", nir.StepEndLoop: "endloop",
	nir.StepBreak: "break", nir.StepContinue: "continue",
}

func emitBlock(b nir.Block) {
	for v := range b.Values() {
		switch v.Op() {
		case nir.Phi, nir.Branch: // the predecessors and the tree see to these
		case nir.Jump:
			emitPhiMoves(b, b.Succ(0))
		case nir.Const:
			fmt.Printf("  %s = %d\n", register(v), v.ConstLane(0))
		case nir.LoadParam:
			fmt.Printf("  %s = param %d\n", register(v), v.Param())
		case nir.Return:
			fmt.Printf("  return %s\n", operands(v))
		default:
			fmt.Printf("  %s = %s %s\n", register(v), v.Op(), operands(v))
		}
	}
}

// emitPhiMoves sets the phis of the block that from jumps to. The moves happen all at once.
func emitPhiMoves(from, to nir.Block) {
	var targets, sources []string
	for phi := range to.Phis() {
		for i, src := range phi.Srcs() {
			if phi.Pred(i) == from {
				targets, sources = append(targets, register(phi)), append(sources, register(src))
			}
		}
	}
	if len(targets) > 0 {
		fmt.Printf("  %s = %s\n", strings.Join(targets, ", "), strings.Join(sources, ", "))
	}
}

func operands(v nir.Value) string {
	var list []string
	for _, src := range v.Srcs() {
		list = append(list, register(src))
	}
	return strings.Join(list, ", ")
}

// register names a scalar, or one lane of a vector.
func register(v nir.Value) string {
	if v.IsSwizzled() {
		return fmt.Sprintf("r%d[%d]", v.ID(), v.Channel(0))
	}
	return fmt.Sprintf("r%d", v.ID())
}
