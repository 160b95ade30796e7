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
	steps  []outlineStep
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
	var structured bool
	p.f, p.pos, p.locals = f, Pos{}, labels[*Variable]{}
	p.steps, structured = f.appendOutline(p.steps[:0])
	p.survey()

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
	var cond Value // of the branch that the next if stands for
	for _, step := range p.steps {
		p.indent = strings.Repeat(indentUnit, min(step.depth+1, maxIndent))
		switch step.kind {
		case outlineBlock:
			cond = p.block(step)
		case outlineIf:
			p.openIf(cond)
			cond = Value{}
		case outlineElse:
			p.line(p.indent, "} else {")
		case outlineLoop:
			p.line(p.indent, "loop {")
		case outlineEnd:
			p.line(p.indent, "}")
		}
	}
	p.line("}")
}

func (p *bodyPrinter) localLabel(v *Variable) string {
	return p.locals.label(p.printer, v, v.Name, p.vars.count[v.Name])
}

// survey numbers blocks and values in printed order, and finds predecessors and readings.
func (p *bodyPrinter) survey() {
	f := p.f
	p.values, p.readAs = zeroed(p.values, len(f.instrs)), zeroed(p.readAs, len(f.instrs))
	p.blocks, p.preds = zeroed(p.blocks, len(f.blocks)), zeroed(p.preds, len(f.blocks))
	var blocks, values, greatest uint32
	next := func(count *uint32, id uint32) uint32 {
		if *count++; p.fault != nil {
			return id + 1
		}
		return *count
	}
	for _, step := range p.steps {
		if step.kind != outlineBlock {
			continue
		}
		b := Block{f, step.block}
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
		for id := f.blocks[step.block].last; id != 0; id = f.instrs[id].prev {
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

// block prints a block, but returns its branch instead if the if that follows stands for that.
func (p *bodyPrinter) block(step outlineStep) (branch Value) {
	b := Block{p.f, step.block}
	p.label(b)
	for v := range b.Values() {
		if pos := v.Pos(); pos != p.pos {
			p.position(pos)
		}
		last := v.instr().next == 0
		switch {
		case last && v.Op() == Branch && step.arms[0] != 0 && [2]uint32(b.targets()) == step.arms:
			return v
		case last && v.Op() == Jump && b.targets()[0] != 0:
			p.structuredJump(v, step)
		default:
			p.instruction(v)
		}
		p.showFault(b, v)
	}
	return Value{}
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

func (p *bodyPrinter) structuredJump(v Value, step outlineStep) {
	switch v.Block().targets()[0] {
	case step.fallsTo:
		return
	case step.breaksTo:
		p.result(v)
		p.put("break")
	case step.continuesTo:
		p.result(v)
		p.put("continue")
	default:
		p.instruction(v)
		return
	}
	p.endLineOf(step.block, v.id)
}

func (p *bodyPrinter) openIf(branch Value) {
	if branch.f == nil {
		p.line(p.indent, "if ", missingText, " {")
		return
	}
	p.put(p.indent, "if ")
	p.source(branch.Src(0))
	p.put(" {")
	p.endLineOf(branch.Block().id, branch.id)
	p.showFault(branch.Block(), branch)
}

// result prints all before the op, so that the ops of a function stand in one column.
func (p *bodyPrinter) result(v Value) {
	const (
		spaces     = "                        "
		shapeWidth = len("64x16 ")
	)
	if p.put(p.indent); p.values[v.id] == 0 {
		p.put(spaces[:shapeWidth+len("% = ")+p.digits])
		return
	}
	shape, number := v.Shape().String(), strconv.Itoa(int(p.values[v.id]-1))
	p.put(shape, spaces[:max(shapeWidth-len(shape), 1)+p.digits-len(number)], "%", number, " = ")
}
