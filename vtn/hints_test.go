package vtn_test

import (
	"fmt"
	"testing"

	"github.com/spv2nir/spv2nir/internal/spvtest"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn"
)

func TestHints(t *testing.T) {
	const body = `%%x = OpLoad %%u8 %%out
		%%c = OpIEqual %%bool %%x u8:0
		OpBranch %%header
		%%header = OpLabel
		%s
		OpBranchConditional %%c %%latch %%exit
		%%latch = OpLabel
		%s
		OpBranch %%header
		%%exit = OpLabel
		%s
		OpBranch %%end
		%%end = OpLabel`
	const loop = "OpLoopMerge %exit %latch "
	for _, c := range []struct {
		header, latch, exit string
		want                nir.Hints
	}{
		{header: loop + "None"},
		{header: loop + "Unroll", want: nir.Hints{Unroll: nir.HintAlways}},
		{header: loop + "DontUnroll", want: nir.Hints{Unroll: nir.HintNever}},
		{header: loop + "PartialCount 1", want: nir.Hints{Unroll: nir.HintNever}},
		{header: loop + "DependencyLength|PeelCount|PartialCount 7 8 4", want: nir.Hints{UnrollCount: 4}},
		{header: loop + "Unroll|PartialCount 1000", want: nir.Hints{Unroll: nir.HintAlways, UnrollCount: 255}},
		{header: "OpLoopControlINTEL 0x100 3", want: nir.Hints{UnrollCount: 3}},
		{latch: "OpLoopControlINTEL 1", want: nir.Hints{Unroll: nir.HintAlways}},
		{latch: "OpLoopMerge %exit %header Unroll", want: nir.Hints{Unroll: nir.HintAlways}},
		{header: loop + "DontUnroll", exit: "OpLoopMerge %header %header PartialCount 2", want: nir.Hints{Unroll: nir.HintNever}},
		{exit: "OpLoopControlINTEL 1"},
		{header: "OpSelectionMerge %exit Flatten", want: nir.Hints{Flatten: nir.HintAlways}},
		{header: "OpSelectionMerge %exit DontFlatten", want: nir.Hints{Flatten: nir.HintNever}},
	} {
		k := spvtest.Kernel{Body: fmt.Sprintf(body, c.header, c.latch, c.exit)}
		f := spvtest.Shader(t, k.Assemble(t), vtn.Options{}).Entries[0].Func
		for block := range f.Blocks() {
			var want nir.Hints
			if block.NumSuccs() == 2 {
				want = c.want
			}
			if got := block.Hints(); got != want {
				t.Errorf("%q, %q, %q: block %d has %+v, want %+v", c.header, c.latch, c.exit, block.ID(), got, want)
			}
		}
	}
}
