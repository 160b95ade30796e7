package openclc

import (
	"bytes"
	"strconv"

	"github.com/spv2nir/spv2nir/nir"
)

// An openIf remembers where the parts of an if begin in the text, so that an empty arm can be taken back.
type openIf struct {
	block         nir.Block // which ends in its branch
	keyword       string    // "if", or "} else if"
	head          int       // the offset of that
	between, body int       // of "} else {", if it is written, and of the present arm
	isContinued   bool      // by an "else if", which closes the braces
}

func (w *body) writeControlFlow() {
	if w.flat {
		w.writeWithLabels()
		return
	}
	var open []openIf
	beginsLoop := false
	for _, step := range w.steps {
		switch step.Kind {
		case nir.StepBlock:
			if beginsLoop {
				w.beginLoop(step.Block.Hints())
			}
			w.writeBlock(step.Block)
		case nir.StepIf:
			keyword := "if"
			if len(open) > 0 && open[len(open)-1].isContinued {
				keyword = "} else if"
			}
			open = append(open, w.beginIf(keyword, step.Block, w.condition(step.Block)))
		case nir.StepElse:
			w.beginElse(&open[len(open)-1])
		case nir.StepEndIf:
			w.endIf(open[len(open)-1])
			open = open[:len(open)-1]
		case nir.StepEndLoop:
			w.depth--
			w.line("}")
		case nir.StepBreak:
			w.line("break;")
		case nir.StepContinue:
			w.line("continue;")
		}
		beginsLoop = step.Kind == nir.StepLoop
	}
	if last := []byte("\n\treturn;\n"); bytes.HasSuffix(w.code.Bytes(), last) {
		w.code.Truncate(w.code.Len() - len(last) + 1)
	}
}

// beginLoop passes on the hints of the loop's header.
func (w *body) beginLoop(hints nir.Hints) {
	switch {
	case hints.Unroll == nir.HintNever:
		w.line("#pragma unroll 1")
	case hints.UnrollCount > 0:
		w.line("#pragma unroll " + strconv.Itoa(int(hints.UnrollCount)))
	case hints.Unroll == nir.HintAlways:
		w.line("#pragma unroll")
	}
	w.line("for (;;) {")
	w.depth++
}

func (w *body) condition(b nir.Block) expr { return w.value(b.Terminator().Src(0)) }

// opposites has the comparisons that hold exactly where another does not.
var opposites = [nir.MaxOps]nir.Op{
	nir.IEq: nir.INe, nir.INe: nir.IEq, nir.ILt: nir.IGe, nir.IGe: nir.ILt, nir.ULt: nir.UGe, nir.UGe: nir.ULt,
	nir.FEq: nir.FNeU, nir.FNeU: nir.FEq,
}

func (w *body) oppositeCondition(b nir.Block) expr {
	c := b.Terminator().Src(0)
	if opposite := opposites[c.Op()]; opposite.IsALU() && w.slots[c.ID()].placement == inUser && !c.IsSwizzled() {
		return w.comparison(w.valueTypes[c.ID()], aluRules[opposite], c)
	}
	return prefixed("!", w.condition(b))
}

func (w *body) beginIf(keyword string, b nir.Block, cond expr) openIf {
	head := w.code.Len()
	w.line(keyword + " (" + cond.String() + ") {")
	w.depth++
	return openIf{block: b, keyword: keyword, head: head, body: w.code.Len()}
}

// beginElse turns "if (c) {} else {" into "if (!c) {".
func (w *body) beginElse(top *openIf) {
	w.depth--
	switch {
	case w.elseIf[top.block.ID()]:
		top.isContinued = true
	case w.code.Len() == top.body:
		w.code.Truncate(top.head)
		*top = w.beginIf(top.keyword, top.block, w.oppositeCondition(top.block))
	default:
		top.between = w.code.Len()
		w.line("} else {")
		w.depth++
		top.body = w.code.Len()
	}
}

func (w *body) endIf(top openIf) {
	if top.isContinued {
		return
	}
	if w.code.Len() == top.body && top.between != 0 {
		w.code.Truncate(top.between)
	}
	w.depth--
	w.line("}")
}

// writeWithLabels writes the blocks in the order of the tree, in which a value comes before its uses.
func (w *body) writeWithLabels() {
	label := func(b nir.Block) string { return "block" + strconv.Itoa(b.ID()) }
	w.converged = false
	for _, step := range w.steps {
		if step.Kind != nir.StepBlock {
			continue
		}
		b := step.Block
		w.code.WriteString(label(b) + ":;\n")
		w.writeBlock(b)
		if b.NumSuccs() == 2 {
			w.line("if (" + w.condition(b).String() + ") goto " + label(b.Succ(0)) + ";")
		}
		if b.NumSuccs() > 0 {
			w.line("goto " + label(b.Succ(b.NumSuccs()-1)) + ";")
		}
	}
}

// writeBlock writes all of a block but its jump or branch.
func (w *body) writeBlock(b nir.Block) {
	for v := range b.Values() {
		w.at = v
		switch op := v.Op(); {
		case op == nir.Return || op == nir.Unreachable:
			w.writeReturn(v)
		case op.IsTerminator():
			w.writeCopies(w.copies[b.ID()])
		case op != nir.Phi && w.slots[v.ID()].placement == inStatement:
			w.writeStatement(v)
		}
	}
}

// writeReturn also ends a block that is unreachable, so that C does not go on to what follows.
func (w *body) writeReturn(v nir.Value) {
	w.converged = false
	switch {
	case w.result.class == unknown:
		w.line("return;")
	case v.Op() == nir.Unreachable:
		w.line("return " + w.splat(w.result, 0).String() + ";")
	default:
		w.line("return " + w.operand(w.result, v.Src(0)).String() + ";")
	}
}
