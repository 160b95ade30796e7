package nir_test

import (
	"errors"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/nir"
)

// stepLetters writes a tree in one line. A digit is that block.
var stepLetters = map[nir.StepKind]string{
	nir.StepIf: "(", nir.StepElse: "|", nir.StepEndIf: ")", nir.StepLoop: "[", nir.StepEndLoop: "]",
	nir.StepBreak: "B", nir.StepContinue: "C",
}

// funcWithEdges returns a function whose i'th block, from 1, goes to the blocks that the digits of the i'th word name.
func funcWithEdges(edges string) *nir.Func {
	f := nir.NewFunc("f", 64)
	words := strings.Fields(edges)
	for range words {
		f.NewBlock()
	}
	for i, word := range words {
		b := nir.AtEnd(f.Block(i + 1))
		to := func(n int) nir.Block { return f.Block(int(word[n] - '0')) }
		switch {
		case word == "-":
			b.Return()
		case len(word) == 1:
			b.Jump(to(0))
		default:
			b.Branch(b.ImmBool(true), to(0), to(1))
		}
	}
	return f
}

func stepsOf(f *nir.Func, text string) (steps []nir.Step) {
	for _, letter := range text {
		step := nir.Step{Kind: nir.StepBlock, Block: f.Block(int(letter - '0'))}
		for kind, l := range stepLetters {
			if l == string(letter) {
				step = nir.Step{Kind: kind}
			}
		}
		steps = append(steps, step)
	}
	return steps
}

func TestTreeIsValidated(t *testing.T) {
	tests := []struct{ edges, tree, problem string }{
		{"2 -", "12", ""},
		{"23 4 4 -", "1(2|3)4", ""},
		{"23 - -", "1(2|3)", ""},
		{"2 2", "1[2]", ""},
		{"2 34 6 5 2 -", "1[2(3B|4)5]6", ""},
		{"2 34 2 5 -", "1[2(3C|4B)]5", ""},

		{"2 -", "21", "does not begin with the entry"},
		{"2 -", "1", "does not fall through"},
		{"2 2", "122", "twice"},
		{"2 3 -", "12", "does not fall through"},
		{"23 4 4 -", "1(3|2)4", "goes to b2 where the tree goes to b3"},
		{"23 4 4 -", "1(2|3)", "does not fall through"},
		{"23 3 -", "1(2|)3", "does not begin with a block"},
		{"23 - -", "123", "ends in goto_if where the tree needs goto"},
		{"2 34 - -", "1[2]", "no if follows"},
		{"23 4 4 4", "1(2|3)[4]", "does not follow a block"},
		{"2 3 45 6 3 -", "1[2[3(4|5)]]6", "does not fall through"}, // a break out of two loops
		{"2 3 2", "1[2[3]]", "does not fall through"},              // a continue of the outer loop
	}
	for _, test := range tests {
		f := funcWithEdges(test.edges)
		tree, err := nir.Nest(stepsOf(f, test.tree))
		if err != nil {
			t.Fatal(err)
		}
		f.SetTree(tree)
		err = f.Validate()
		if (err == nil) != (test.problem == "") || err != nil && !strings.Contains(err.Error(), test.problem) {
			t.Errorf("%s over %s: got %v, want %q", test.tree, test.edges, err, test.problem)
		}
		if err != nil {
			continue
		}
		walked := ""
		for step := range nir.Walk(f.Clone().Tree()) {
			walked += stepLetters[step.Kind]
			if step.Kind == nir.StepBlock {
				walked += step.Block.String()[1:]
			}
		}
		if walked != test.tree {
			t.Errorf("a walk over %s gives %s", test.tree, walked)
		}
	}
}

func TestTreeOfAnotherFunctionIsRefused(t *testing.T) {
	f := funcWithEdges("-")
	f.SetTree([]nir.Node{{Block: funcWithEdges("-").Entry()}})
	if err := f.Validate(); !errors.Is(err, nir.ErrInvalid) {
		t.Errorf("got %v", err)
	}
}

func TestNestRefusesWhatDoesNotPairUp(t *testing.T) {
	for _, text := range []string{"1(", "1)", "1(1)", "1(1|1|1)", "1[1)", "1(1|1]"} {
		if _, err := nir.Nest(stepsOf(funcWithEdges("-"), text)); !errors.Is(err, nir.ErrInvalid) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestDeepTreeNeedsNoStack(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	const depth = 100_000
	f := nir.NewFunc("f", 64)
	b := nir.AtEnd(f.NewBlock())
	steps := []nir.Step{{Block: b.Block()}}
	for range depth {
		next := f.NewBlock()
		b.Jump(next)
		b.SetBlock(next)
		steps = append(steps, nir.Step{Kind: nir.StepLoop}, nir.Step{Block: next})
	}
	b.Return()
	for range depth {
		steps = append(steps, nir.Step{Kind: nir.StepEndLoop})
	}
	tree, err := nir.Nest(steps)
	if err != nil {
		t.Fatal(err)
	}
	f.SetTree(tree)
	f = f.Clone()
	f.Compact()
	if err := f.Validate(); err != nil || f.Tree() == nil {
		t.Fatalf("the tree is lost or broken: %v", err)
	}
}
