package view

import (
	"slices"
	"strconv"

	"github.com/spv2nir/spv2nir/nir"
)

var stepNames = [...]string{
	nir.StepBlock: "block", nir.StepIf: "if", nir.StepElse: "else", nir.StepEndIf: "end_if",
	nir.StepLoop: "loop", nir.StepEndLoop: "end_loop", nir.StepBreak: "break", nir.StepContinue: "continue",
}

func (c *converter) function(f *nir.Func) jsonFunc {
	out := jsonFunc{
		Name: f.Name, Linkage: f.Linkage.String(), Inline: f.Inline.String(), NoContraction: f.NoContraction,
		Params: each(f.Params, func(p nir.Param) jsonParam { return jsonParam{p.Name, c.typeNumber(p.Type)} }),
		Result: c.optionalType(f.Result), Locals: each(f.Locals(), c.variable),
		Blocks: each(c.renumber(f), c.block),
	}
	if f.Builtin != 0 {
		out.Builtin = members(f.Builtin.String())
	}
	for step := range nir.Walk(f.Tree()) {
		out.Tree = append(out.Tree, jsonStep{stepNames[step.Kind], c.optionalBlock(step.Block)})
	}
	return out
}

// renumber numbers blocks and values as the text form does, and returns the blocks in that order.
func (c *converter) renumber(f *nir.Func) (order []nir.Block) {
	for step := range nir.Walk(f.Tree()) {
		if step.Kind == nir.StepBlock {
			order = append(order, step.Block)
		}
	}
	if order == nil {
		order = slices.Collect(f.Blocks())
	}
	c.values, c.blocks = make([]int, f.ValueBound()), make([]int, f.BlockBound())
	count := 0
	for i, b := range order {
		c.blocks[b.ID()] = i
		for v := range b.Values() {
			c.values[v.ID()] = count
			if v.Bits() != 0 {
				count++
			}
		}
	}
	return order
}

func (c *converter) optionalBlock(b nir.Block) *int {
	if !b.IsValid() {
		return nil
	}
	return new(c.blocks[b.ID()])
}

func (c *converter) block(b nir.Block) jsonBlock {
	merge, cont := b.Merge()
	return jsonBlock{
		Merge: c.optionalBlock(merge), Continue: c.optionalBlock(cont),
		Unroll: optionalHint(b.Hints().Unroll), UnrollCount: b.Hints().UnrollCount, Flatten: optionalHint(b.Hints().Flatten),
		Instructions: each(slices.Collect(b.Values()), c.instruction),
		Succs:        each(slices.Collect(b.Succs()), func(succ nir.Block) int { return c.blocks[succ.ID()] }),
	}
}

func optionalHint(h nir.Hint) string {
	if h == nir.HintNone {
		return ""
	}
	return h.String()
}

// hexBits makes a string, since many readers of JSON would round a number of 64 bits.
func hexBits(bits uint64) string { return "0x" + strconv.FormatUint(bits, 16) }

func (c *converter) instruction(v nir.Value) jsonInstruction {
	out := jsonInstruction{
		Op: v.Op().String(), Bits: v.Bits(), Lanes: v.Lanes(), Flags: members(v.Flags().String()), Pos: jsonPos(v.Pos()),
	}
	if v.Bits() != 0 {
		out.Value = new(c.values[v.ID()])
	}
	for i := range v.NumSrcs() {
		out.Srcs = append(out.Srcs, c.source(v, i))
	}
	for i := 0; v.Op() == nir.Const && i < v.Lanes(); i++ {
		out.Constant = append(out.Constant, hexBits(v.ConstLane(i)))
	}
	for i := 0; v.Op() == nir.Switch && i < v.NumCases(); i++ {
		out.Cases = append(out.Cases, hexBits(v.Case(i).Value))
	}
	for index := range v.Indices() {
		if out.Indices == nil {
			out.Indices = map[string]any{}
		}
		out.Indices[index.Name] = c.index(index)
	}
	return out
}

func (c *converter) source(v nir.Value, i int) jsonSource {
	src := v.Src(i)
	out := jsonSource{Value: c.values[src.ID()]}
	for lane := 0; src.IsSwizzled() && lane < src.Lanes(); lane++ {
		out.Swizzle = append(out.Swizzle, src.Channel(lane))
	}
	if v.Op() == nir.Phi {
		out.Pred = c.optionalBlock(v.Pred(i))
	}
	return out
}

func (c *converter) index(index nir.Index) any {
	switch index.Kind {
	case nir.IndexSigned:
		return int32(index.Number)
	case nir.IndexBool:
		return index.Number != 0
	case nir.IndexName, nir.IndexString:
		return index.Text
	case nir.IndexType:
		return c.typeNumber(index.Type)
	case nir.IndexFunc:
		return c.funcs[index.Func]
	case nir.IndexPrintf:
		return 1 + c.printfs[index.Printf]
	case nir.IndexVar:
		if index.Var.Mode == nir.ModeFunction {
			return jsonVarRef{Local: new(index.Var.Index())}
		}
		return jsonVarRef{Global: new(c.vars[index.Var])}
	}
	return index.Number
}
