package openclc

import (
	"bytes"
	"strconv"

	"github.com/spv2nir/spv2nir/nir"
)

// An openIf remembers where the parts of an if begin in the text, so that an empty arm can be taken back.
type openIf struct {
	cond          expr
	head          int // the offset of "if"
	between, body int // of "} else {", if it is written, and of the present arm
}

func (w *body) writeControlFlow() {
	if w.flat {
		w.writeWithLabels()
		return
	}
	var open []openIf
	beginsLoop := false
	for step := range nir.Walk(w.fn.Tree()) {
		switch step.Kind {
		case nir.StepBlock:
			if beginsLoop {
				w.beginLoop(step.Block.Hints())
			}
			w.writeBlock(step.Block)
		case nir.StepIf:
			open = append(open, w.beginIf(w.condition(step.Block)))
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

func (w *body) beginIf(cond expr) openIf {
	head := w.code.Len()
	w.line("if (" + cond.String() + ") {")
	w.depth++
	return openIf{cond: cond, head: head, body: w.code.Len()}
}

// beginElse turns "if (c) {} else {" into "if (!c) {".
func (w *body) beginElse(top *openIf) {
	w.depth--
	if w.code.Len() == top.body {
		w.code.Truncate(top.head)
		*top = w.beginIf(prefixed("!", top.cond))
		return
	}
	top.between = w.code.Len()
	w.line("} else {")
	w.depth++
	top.body = w.code.Len()
}

func (w *body) endIf(top openIf) {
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
	for step := range nir.Walk(w.fn.Tree()) {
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

// writeCopies gives phis their values as if all at once. A source that reads a phi which is
// assigned before it is first put aside.
func (w *body) writeCopies(copies []phiCopy) {
	assigned := map[int]bool{}
	var assignments []string
	for _, c := range copies {
		if c.src == c.phi {
			continue
		}
		t := w.valueTypes[c.phi.ID()]
		value := w.operand(t, c.src).String()
		if w.reads(c.src, assigned) {
			aside := w.newName()
			w.line(declaration(w.spell(t), aside) + " = " + value + ";")
			value = aside
		}
		assigned[c.phi.ID()] = true
		assignments = append(assignments, w.valueNames[c.phi.ID()]+" = "+value+";")
	}
	for _, assignment := range assignments {
		w.line(assignment)
	}
}

// reads reports whether the text of v names one of some values.
func (w *body) reads(v nir.Value, ids map[int]bool) bool {
	if w.slots[v.ID()].placement != inUser {
		return ids[v.ID()]
	}
	for _, src := range v.Def().Srcs() {
		if w.reads(src, ids) {
			return true
		}
	}
	return false
}
