package nir

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/internal/diag"
)

// A statement is an instruction as written. What it leaves out is inferred once the text has been read.
type statement struct {
	op         Op
	shape      Shape
	flags      Flags
	srcs, data []uint32
	fieldName  string
}

func (p *bodyParser) instruction() {
	var st statement
	var name string
	at := p.start()
	if isDigit(p.peek()) {
		st.shape = p.shape()
	}
	if p.peek() == '%' || st.shape != (Shape{}) {
		name, _ = p.valueName()
		p.expect("=")
	}
	opAt := p.start()
	p.accept("@")
	size := 0
	st.op, size = p.op()
	if p.err != nil {
		return
	}
	if name != "" && st.op.ResultClass() == 0 {
		p.fail(at, "%s has no result", st.op)
	}
	st.data = make([]uint32, len(ops[st.op].indices))
	st.flags = p.flags()
	p.operands(&st)
	p.applySize(&st, size, opAt)
	v := p.add(name, at, st.op, st.shape, st.srcs, st.data...)
	v.instr().flags = st.flags
	if st.fieldName != "" {
		p.fieldNames[v.id] = st.fieldName
	}
}

func (p *bodyParser) shape() Shape {
	at, word := p.start(), strings.ToLower(p.word())
	bitsText, lanesText, isVector := strings.Cut(word, "x")
	if !isVector {
		lanesText = "1"
	}
	bits, _ := strconv.Atoi(bitsText) // an error leaves a number that is not valid
	lanes, _ := strconv.Atoi(lanesText)
	shape := ShapeOf(bits, lanes)
	if !shape.valid() {
		p.fail(at, "%q is no shape: 1, 8, 16, 32 or 64 bits and up to 16 lanes, like 32x4", clip(word))
	}
	return shape
}

func opsByName() map[string]Op {
	byName := make(map[string]Op, opBound)
	for op := range Ops() {
		byName[strings.ToLower(op.String())] = op
	}
	return byName
}

// op reads an op's name, with the lane count of a vec or the bit size of a conversion if it is attached.
func (p *parser) op() (op Op, size int) {
	if p.ops == nil {
		p.ops = opsByName()
	}
	at, word := p.start(), strings.ToLower(p.word())
	op = p.ops[word]
	if op != 0 {
		return op, 0
	}
	for digits := 1; digits <= min(2, len(word)); digits++ {
		op = p.ops[word[:len(word)-digits]]
		size, _ = strconv.Atoi(word[len(word)-digits:])
		if size > 0 && (op == Vec || op.IsConversion()) {
			return op, size
		}
	}
	if word == "" {
		p.expected("an op")
	}
	names := []string{"block", "if", "loop", "break", "continue", "decl_var"}
	for op := range Ops() {
		names = append(names, op.String())
	}
	p.fail(at, "unknown op %q%s", clip(word), diag.Hint(clip(word), names))
	return 0, 0
}

func (p *bodyParser) applySize(st *statement, size, at int) {
	switch {
	case size == 0:
	case st.op == Vec && size != len(st.srcs):
		p.fail(at, "vec%d has %d sources", size, len(st.srcs))
	case st.op != Vec && st.shape.bits == 0:
		st.shape.bits = uint8(size)
	case st.op != Vec && st.shape.Bits() != size:
		p.fail(at, "%s%d does not give %d bits", st.op, size, st.shape.Bits())
	}
}

func (p *bodyParser) flags() (flags Flags) {
	if p.attached("!") { // as Mesa writes it
		flags = Exact
	}
	for p.attached(".") {
		if i := slices.IndexFunc(flagsEnum.names, p.keyword); i >= 0 {
			flags |= 1 << i
		} else if p.keyword("fast") {
			flags |= FastMath
		} else {
			p.unknown("flag", flagsEnum.names)
		}
	}
	return flags
}

func (p *bodyParser) operands(st *statement) {
	switch st.op {
	case Const:
		st.shape, st.data = p.constant(st.shape)
	case Phi:
		p.incoming(st)
	case Jump:
		st.data = []uint32{p.target()}
	case Branch:
		st.srcs = []uint32{p.source()}
		for range 2 {
			p.expect(",")
			st.data = append(st.data, p.target())
		}
	case Switch:
		p.cases(st)
	case Call:
		st.data[0] = p.index(&indexInfos[indexCallee])
		p.sources(st)
		p.indices(st)
	default:
		if st.op.IsDeref() {
			p.deref(st)
		} else {
			p.sources(st)
		}
		p.indices(st)
	}
}

// sources reads a list of values, in parentheses or not.
func (p *bodyParser) sources(st *statement) {
	add := func() { st.srcs = append(st.srcs, p.source()) }
	if first := p.insideParens(); first == '%' || first == ')' {
		p.list("(", ")", add)
	} else if p.peek() == '%' {
		for add(); p.accept(","); add() {
			p.nextLine()
		}
	}
}

// insideParens returns the first byte after the next token, if that is "(".
func (p *bodyParser) insideParens() (first byte) {
	at := p.start()
	if !p.attached("(") {
		return 0
	}
	p.nextLine()
	first = p.peek()
	if p.err == nil {
		p.at = at
	}
	return first
}

func (p *bodyParser) incoming(st *statement) {
	for more := true; more; more = p.accept(",") {
		p.nextLine()
		st.data = append(st.data, p.target())
		p.expect(":")
		st.srcs = append(st.srcs, p.source())
	}
}

func (p *bodyParser) cases(st *statement) {
	st.srcs = []uint32{p.source()}
	p.expect(",")
	if !p.keyword("default") {
		p.expected(`"default"`)
	}
	p.expect(":")
	targets, values := []uint32{p.target()}, []uint32(nil)
	for p.accept(",") {
		p.nextLine()
		at := p.start()
		if !isDigit(p.peek()) {
			p.expected("the value of a case, without a sign")
		}
		value, _, err := parseMagnitude(p.literal())
		if err != nil {
			p.fail(at, "the value of a case is a whole number of up to 64 bits")
		}
		p.expect(":")
		targets = append(targets, p.target())
		values = append(values, uint32(value), uint32(value>>32))
	}
	st.data = slices.Concat([]uint32{uint32(len(targets))}, targets, values)
}

// deref reads a deref's C-like operands, and its mode and type if they are given.
func (p *bodyParser) deref(st *statement) {
	p.accept("&")
	switch st.op {
	case DerefVar:
		st.data[2] = p.index(&indexInfos[indexVar])
	case DerefStruct:
		st.srcs = []uint32{p.source()}
		p.expect("->")
		if isDigit(p.peek()) {
			st.data[2] = p.uint32()
		} else {
			st.fieldName = p.label("a field").name
		}
	case DerefArray, DerefPtrAsArray:
		p.subscript(st)
	default:
		p.sources(st)
	}
	if p.accept("(") {
		st.data[0] = uint32(p.mode())
		st.data[1] = 0
		if p.peek() != ')' {
			st.data[1] = p.f.encodeType(p.typeName())
		}
		p.expect(")")
	}
}

func (p *bodyParser) subscript(st *statement) {
	inParens := p.accept("(")
	if inParens {
		p.accept("*")
	}
	parent := p.source()
	if inParens {
		p.expect(")")
	}
	p.expect("[")
	st.srcs = []uint32{parent, p.source()}
	p.expect("]")
}

func (p *bodyParser) indices(st *statement) {
	if p.peek() != '(' {
		return
	}
	ids := ops[st.op].indices
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = indexInfos[id].name
	}
	p.options(names, func(i int) {
		info := &indexInfos[ids[i]]
		st.data[i] = 1
		if info.holds != holdsBool {
			p.expect("=")
			st.data[i] = p.index(info)
		}
	})
}

// index reads the value of an index, and returns its word.
func (p *bodyParser) index(info *indexInfo) uint32 {
	switch f, at := p.f, p.start(); info.holds {
	case holdsSigned:
		return uint32(p.integer(math.MinInt32, math.MaxInt32))
	case holdsEnum:
		return p.enum(info.enum)
	case holdsOp:
		op, _ := p.op()
		return f.encodeOp(op)
	case holdsType:
		return f.encodeType(p.typeName())
	case holdsVar:
		l := p.label("the name of a variable")
		if local := p.locals[l]; local != nil {
			return f.encodeVar(local)
		}
		return f.globals.add(&p.vars.mention(l, at).item) << 1
	case holdsFunc:
		return f.encodeFunc(p.funcs.use(p.parser, "function"))
	case holdsString:
		return f.encodeString(p.quoted())
	case holdsPrintf:
		if n := p.uint32(); n-1 < uint32(len(p.shader.Printfs)) {
			return f.encodePrintf(p.shader.Printfs[n-1])
		}
		p.fail(at, "no decl_printf before this line has that number")
		return 0
	}
	return p.uint32()
}
