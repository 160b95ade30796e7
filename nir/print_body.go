package nir

import (
	"slices"
	"strconv"
	"strings"
)

// maxIndent caps the indentation, so that the text of deep nests grows only with their length.
const maxIndent = 24

// A bodyPrinter prints a function's blocks. It keeps its tables from one function to the next.
type bodyPrinter struct {
	*printer
	f      *Func
	steps  []Step
	values []uint32   // by id: the printed number plus 1, or 0 for none
	blocks []uint32   // likewise
	preds  [][]uint32 // by block
	readAs []Class    // by value
	locals labels[*Variable]
	digits int // of the greatest value number
	indent string
	pos    Pos // of the last instruction
}

func zeroed[T any](s []T, n int) []T { return append(s[:0], make([]T, n)...) }

func (p *bodyPrinter) function(f *Func) {
	p.f = f
	p.pos = Pos{}
	p.locals = labels[*Variable]{}
	p.steps = p.steps[:0]
	structured := f.hasSoundTree()
	if structured {
		p.steps = slices.AppendSeq(p.steps, Walk(f.tree))
	} else {
		for b := range f.Blocks() {
			p.steps = append(p.steps, Step{StepBlock, b})
		}
	}
	p.numberValues()

	attrs := formatAttrs(p.printer, funcAttrs, f)
	if structured {
		attrs = append(attrs, "structured")
	}
	p.signature("impl", f)
	p.line(attrList(attrs), " {")
	p.showFault(Block{}, Value{})
	for _, v := range f.locals {
		p.variable(v, p.localLabel(v), indentUnit)
	}
	if len(f.locals) > 0 {
		p.line()
	}
	depth := 1
	for _, step := range p.steps {
		look := stepLooks[step.Kind]
		p.indent = strings.Repeat(indentUnit, min(depth+look.before, maxIndent))
		depth += look.before + look.after
		switch {
		case step.Kind == StepBlock:
			p.block(step.Block, structured)
		case step.Block.f != nil:
			p.structuredJump(step.Block.Terminator(), look.text)
		default:
			p.line(p.indent, look.text)
		}
	}
	p.line("}")
}

// stepLooks has the text of each step, and how it changes the indentation before and after its line.
var stepLooks = [...]struct {
	text          string
	before, after int
}{
	StepIf: {"if ", 0, 1}, StepElse: {"} else {", -1, 1}, StepEndIf: {"}", -1, 0},
	StepLoop: {"loop {", 0, 1}, StepEndLoop: {"}", -1, 0},
	StepBreak: {text: "break"}, StepContinue: {text: "continue"},
}

// hasSoundTree reports whether f has a tree that tells all that its jumps and branches do.
func (f *Func) hasSoundTree() bool {
	if f.tree == nil {
		return false
	}
	for b := range f.Blocks() {
		if b.Terminator().f == nil {
			return false
		}
	}
	return f.checkTree() == nil
}

func (p *bodyPrinter) localLabel(v *Variable) string {
	return p.locals.label(p.printer, v, v.Name, p.vars.count[v.Name])
}

// numberValues numbers blocks and values in printed order. It also finds each block's predecessors,
// and whether a value's uses read it as an integer or a float.
func (p *bodyPrinter) numberValues() {
	f := p.f
	p.values, p.readAs = zeroed(p.values, len(f.instrs)), zeroed(p.readAs, len(f.instrs))
	p.blocks, p.preds = zeroed(p.blocks, len(f.blocks)), zeroed(p.preds, len(f.blocks))
	var blocks, values, greatest uint32
	next := func(count *uint32, id uint32) uint32 {
		*count++
		if p.fault != nil {
			return id + 1
		}
		return *count
	}
	for _, step := range p.steps {
		if step.Kind != StepBlock {
			continue
		}
		b := step.Block
		p.blocks[b.id] = next(&blocks, b.id)
		for v := range b.Values() {
			if v.Shape() != (Shape{}) {
				p.values[v.id] = next(&values, v.id)
				greatest = max(greatest, p.values[v.id]-1)
			}
		}
		for _, succ := range b.targets() {
			if f.hasBlock(succ) {
				p.preds[succ] = append(p.preds[succ], b.id)
			}
		}
	}
	p.digits = len(decimal(greatest))
	for _, step := range slices.Backward(p.steps) {
		for id := f.blocks[step.Block.id].last; id != 0 && step.Kind == StepBlock; id = f.instrs[id].prev {
			p.noteReadings(Value{f: f, id: id})
		}
	}
}

func (p *bodyPrinter) blockName(id uint32) string {
	if id >= uint32(len(p.blocks)) || p.blocks[id] == 0 {
		return "removed_b" + decimal(id)
	}
	return "b" + decimal(p.blocks[id]-1)
}

func (p *bodyPrinter) block(b Block, structured bool) {
	p.label(b)
	for v := range b.Values() {
		if pos := v.Pos(); pos != p.pos {
			p.position(pos)
		}
		if !structured || v != b.Terminator() || b.NumSuccs() == 0 {
			p.instruction(v)
		}
		p.showFault(b, v)
	}
}

func (p *bodyPrinter) label(b Block) {
	var attrs []string
	merge, cont := b.Merge()
	if merge.id != 0 {
		attrs = append(attrs, "merge="+p.blockName(merge.id))
	}
	if cont.id != 0 {
		attrs = append(attrs, "continue="+p.blockName(cont.id))
	}
	if hints := &b.f.blocks[b.id].hints; *hints != (Hints{}) {
		attrs = append(attrs, formatAttrs(p.printer, hintAttrs, hints)...)
	}
	p.put(p.indent, "block ", p.blockName(b.id), attrList(attrs), ":")
	for i, pred := range slices.Compact(p.preds[b.id]) {
		if i == 0 {
			p.put("  // preds:")
		}
		p.put(" ", p.blockName(pred))
	}
	p.endLineOf(b.id, 0)
	p.showFault(b, Value{})
}

func (p *bodyPrinter) position(pos Pos) {
	p.put(p.indent, "loc ")
	switch {
	case pos == Pos{}:
		p.put("none")
	case pos.File != p.pos.File:
		p.put(p.quote(pos.File), ":")
		fallthrough
	default:
		p.put(decimal(pos.Line), ":", decimal(pos.Col))
	}
	p.line()
	p.pos = pos
}

// structuredJump prints the if, break or continue that stands for a terminator.
func (p *bodyPrinter) structuredJump(v Value, keyword string) {
	if v.Op() == Branch {
		p.put(p.indent, keyword)
		p.source(v.Src(0))
		p.put(" {")
	} else {
		p.result(v)
		p.put(keyword)
	}
	p.endLineOf(v.instr().block, v.id)
}

// result prints all before the op, so that the ops of a function stand in one column.
func (p *bodyPrinter) result(v Value) {
	const (
		spaces     = "                        "
		shapeWidth = len("64x16 ")
	)
	p.put(p.indent)
	if p.values[v.id] == 0 {
		p.put(spaces[:shapeWidth+len("% = ")+p.digits])
		return
	}
	shape, number := v.Shape().String(), strconv.Itoa(int(p.values[v.id]-1))
	p.put(shape, spaces[:max(shapeWidth-len(shape), 1)+p.digits-len(number)], "%", number, " = ")
}
