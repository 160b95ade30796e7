package nir

import (
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir/internal/diag"
)

// A parsedBody is what is left to do for a function once all that it names has been declared.
type parsedBody struct {
	f              *Func
	values, blocks localNames
	fieldNames     map[uint32]string // by deref_struct
}

// localNames numbers values or blocks from 1, in the order of their first mention.
type localNames struct {
	ids     map[string]uint32
	entries []localName
}

type localName struct {
	name    string // empty if it has none
	at      int    // of the definition, or until then of the first mention
	defined bool
}

func newLocalNames() localNames {
	return localNames{map[string]uint32{}, []localName{{defined: true}}}
}

func (n *localNames) mention(name string, at int) uint32 {
	id := n.ids[name]
	if id == 0 {
		id = uint32(len(n.entries))
		n.entries = append(n.entries, localName{name: name, at: at})
	}
	if name != "" {
		n.ids[name] = id
	}
	return id
}

// define returns a fresh id for a name that is defined twice, so that the function stays whole.
func (n *localNames) define(p *parser, name string, at int) uint32 {
	id := n.mention(name, at)
	if n.entries[id].defined {
		p.fail(at, "%s is defined twice", clip(name))
		id = n.mention("", at)
	}
	n.entries[id].at, n.entries[id].defined = at, true
	return id
}

func (n *localNames) checkDefined(p *parser) {
	i := slices.IndexFunc(n.entries, func(e localName) bool { return !e.defined })
	if i < 0 {
		return
	}
	var names []string
	for _, e := range n.entries {
		if e.defined && e.name != "" {
			names = append(names, e.name)
		}
	}
	name := clip(n.entries[i].name)
	p.fail(n.entries[i].at, "%s is not defined in this function%s", name, diag.Hint(name, names))
}

// A bodyParser reads one function's statements straight into its records.
type bodyParser struct {
	*parser
	*parsedBody
	locals map[label]*Variable
	block  uint32 // 0 until the first statement after a brace
	pos    Pos

	structured bool
	steps      []Step
	open       []brace // of the enclosing ifs and loops
	waiting    []edge  // those that lead to the next block
}

func (p *parser) definition() {
	f := p.signature()
	b := &bodyParser{
		parser: p, parsedBody: &parsedBody{f, newLocalNames(), newLocalNames(), map[uint32]string{}},
		locals: map[label]*Variable{},
	}
	p.bodies = append(p.bodies, b.parsedBody)
	f.instrs, f.blocks = []instr{{}}, []block{{}}
	structured := attr[Func]{"structured", func(*Func) slot { return flagSlot{&b.structured} }}
	parseAttrs(p, append(slices.Clip(funcAttrs), structured), f)
	p.nextLine()
	for p.expect("{"); p.nextLine() && (p.peek() != '}' || len(b.open) > 0); {
		b.statement()
	}
	b.closeFunction(p.start())
	p.expect("}")
	b.values.checkDefined(p)
	b.blocks.checkDefined(p)
}

func (p *bodyParser) statement() {
	switch at := p.start(); {
	case p.accept("}"):
		p.closeBrace(at)
		return
	case p.keyword("block"):
		p.blockLabel(at)
		return
	case p.keyword("if"):
		p.openIf(at)
		return
	case p.keyword("loop"):
		p.openLoop(at)
		return
	case p.keyword("break"):
		p.leaveIteration(at, StepBreak)
	case p.keyword("continue"):
		p.leaveIteration(at, StepContinue)
	case p.keyword("decl_var"):
		p.local()
	case p.keyword("loc"):
		p.position()
	default:
		p.instruction()
	}
	p.endLine()
}

func (p *bodyParser) local() {
	modeAt := p.start()
	mode, t := p.variableType()
	at, l := p.start(), p.label("the name of a variable")
	switch {
	case mode != ModeFunction:
		p.fail(modeAt, "a variable inside a function has the mode %s", ModeFunction)
	case p.locals[l] != nil:
		p.fail(at, "the variable %s is declared twice; to repeat a name, add #2", l)
	}
	p.locals[l] = p.f.NewLocal(l.name, t)
	parseAttrs(p.parser, variableAttrs, p.locals[l])
}

func (p *bodyParser) position() {
	if p.keyword("none") {
		p.pos = Pos{}
		return
	}
	if p.atString() {
		p.pos.File = p.quoted()
		p.expect(":")
	}
	p.pos.Line = p.uint32()
	p.pos.Col = 0
	if p.accept(":") {
		p.pos.Col = p.uint32()
	}
}

func (p *bodyParser) blockName() (name string, at int) {
	at = p.start()
	name = p.span(isNameByte)
	if name == "" {
		p.expected("the name of a block")
	}
	return name, at
}

func (p *bodyParser) target() uint32 { return p.blocks.mention(p.blockName()) }

var blockOptions = append([]string{"merge", "continue"}, attrNames(hintAttrs)...)

func (p *bodyParser) blockLabel(at int) {
	if p.block != 0 {
		p.fallThrough(at)
	}
	p.beginBlock(p.blockName())
	rec := &p.f.blocks[p.block]
	edges := []*uint32{&rec.merge, &rec.cont}
	p.options(blockOptions, func(i int) {
		p.expect("=")
		if i < len(edges) {
			*edges[i] = p.target()
		} else {
			hintAttrs[i-len(edges)].slot(&rec.hints).parse(p.parser)
		}
	})
	p.expect(":")
}

func extended[T any](s []T, n int) []T { return append(s, make([]T, n-len(s))...) }

func (p *bodyParser) beginBlock(name string, at int) {
	f := p.f
	p.block = p.blocks.define(p.parser, name, at)
	f.blocks = extended(f.blocks, len(p.blocks.entries))
	f.joinBlocks(f.lastBlock, p.block)
	f.joinBlocks(p.block, 0)
	p.steps = append(p.steps, Step{StepBlock, f.block(p.block)})
	p.aimWaiting(p.block)
}

// add appends an instruction, named or not, to the current block.
func (p *bodyParser) add(name string, at int, op Op, shape Shape, srcs []uint32, data ...uint32) Value {
	if p.block == 0 {
		p.beginBlock("", at)
	}
	if p.terminated() {
		p.fail(at, "the block has ended; begin another with a line like \"block next:\"")
	}
	f, id := p.f, p.values.define(p.parser, name, at)
	f.instrs = extended(f.instrs, len(p.values.entries))
	nsrc := f.beginOperands(len(srcs))
	f.instrs[id] = instr{op: op, shape: shape, nsrc: nsrc, args: uint32(len(f.words))}
	f.words = append(append(f.words, srcs...), data...)
	b := Builder{f: f, block: p.block}
	b.link(id)
	b.SetPos(p.pos)
	if b.pos != 0 {
		f.setPos(id, b.pos)
	}
	return Value{f: f, id: id}
}

func (p *bodyParser) terminated() bool {
	return p.block != 0 && p.f.block(p.block).Terminator().f != nil
}

// source reads a value with its swizzle, and returns its word.
func (p *bodyParser) source() uint32 {
	name, at := p.valueName()
	src := Value{id: p.values.mention(name, at)}
	if !p.attached(".") {
		return src.id
	}
	at = p.at
	letters := strings.ToLower(p.span(isWordByte))
	alphabet := wideLanes
	if strings.ContainsAny(letters, narrowLanes) {
		alphabet = narrowLanes
	}
	if letters == "" || len(letters) > MaxLanes || strings.Trim(letters, alphabet) != "" {
		p.fail(at, "a swizzle is 1 to 16 letters, from xyzw or from a to p")
		return src.id
	}
	for i := range len(letters) {
		src.swizzle |= uint64(strings.IndexByte(alphabet, letters[i])) << (4 * i)
	}
	src.lanes = uint8(len(letters))
	return p.f.encodeSrc(src)
}

func (p *bodyParser) valueName() (name string, at int) {
	at = p.start()
	if !p.attached("%") || p.span(isWordByte) == "" {
		p.expected("a value, like %1")
		return "", at
	}
	return p.text[at:p.at], at
}
