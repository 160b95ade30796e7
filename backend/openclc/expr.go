package openclc

import (
	"math"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/nir"
)

// An expr is an expression of C. It has exactly its type: a promoted result is cast back.
type expr struct {
	text string
	typ  ctype
	prec precedence
	// place says that the text is what the pointer points to, so that &a[i] is loaded as a[i].
	place bool
	// uncast is the pointer that this one is a cast of, which a further cast starts from.
	uncast *expr
}

// A precedence says how loosely an expression binds. Only these are relied on; all else gets parentheses.
type precedence uint8

const (
	postfix precedence = iota
	unary
	product
	sum
	infix
	conditional
)

func atom(text string, t ctype) expr { return expr{text: text, typ: t} }

// within returns e as an operand that may bind no more loosely than limit.
func (e expr) within(limit precedence) string {
	if e.place {
		e = expr{text: "&" + e.text, prec: unary}
	}
	if e.prec > limit {
		return "(" + e.text + ")"
	}
	return e.text
}

func (e expr) String() string { return e.within(conditional) }

// pointee returns the object that a pointer points to.
func (e expr) pointee() expr {
	if e.place {
		return expr{text: e.text, prec: e.prec}
	}
	return expr{text: "*" + e.within(unary), prec: unary}
}

func call(t ctype, function string, args ...expr) expr {
	return atom(function+"("+joined(args)+")", t)
}

func joined(list []expr) string {
	texts := make([]string, len(list))
	for i, e := range list {
		texts[i] = e.String()
	}
	return strings.Join(texts, ", ")
}

func prefixed(operator string, x expr) expr {
	if strings.HasPrefix(x.text, "-") { // two minus signs would be another operator
		return expr{text: operator + "(" + x.text + ")", typ: x.typ, prec: unary}
	}
	return expr{text: operator + x.within(unary), typ: x.typ, prec: unary}
}

func binary(t ctype, x expr, operator string, y expr) expr {
	left, right, prec := unary, unary, infix
	switch operator {
	case "*", "/", "%":
		left, prec = product, product
	case "+", "-":
		left, right = sum, product
		prec = sum
	case "==", "!=", "<", ">=":
		left, right = sum, sum
	}
	return expr{text: x.within(left) + " " + operator + " " + y.within(right), typ: t, prec: prec}
}

func choose(cond, x, y expr) expr {
	return expr{text: cond.within(infix) + " ? " + x.within(infix) + " : " + y.within(infix), typ: x.typ, prec: conditional}
}

// cast writes a cast of C, which keeps the value of a scalar as far as t can hold it.
func (f *file) cast(t ctype, x expr) expr {
	return expr{text: "(" + f.spell(t) + ")" + x.within(unary), typ: t, prec: unary}
}

// convert is cast for scalars and vectors alike.
func (f *file) convert(t ctype, x expr) expr {
	switch {
	case x.typ == t:
		return x
	case t.isVector():
		return call(t, "convert_"+f.spell(t), x)
	}
	return f.cast(t, x)
}

// as returns the bits of x as a value of type t, which has its shape.
func (f *file) as(t ctype, x expr) expr {
	from := x.typ
	switch {
	case from == t:
		return x
	case from.class == handle || t.class == handle:
		f.refuse("an image or a sampler that is stored, or chosen at run time")
		return x
	case from.class == pointer && t.class == pointer && from.space == t.space && from.generic == t.generic:
		return f.repoint(t.name, x)
	case from.class == pointer && t.class == pointer && from.generic && t.space == nir.ModeGeneric:
		return f.repoint(t.name, f.toGeneric(x))
	case from.class == pointer:
		return f.as(t, f.bitsOf(x))
	case f.isTagged(t):
		x = f.as(f.address(), x)
		x.typ = t
		return x
	case t.class == pointer:
		return f.cast(t, f.as(f.address(), x))
	case t.isVector() || t.class == floating || from.class == floating:
		return call(t, "as_"+f.spell(t), x)
	}
	return f.cast(t, x)
}

// repoint returns p as a pointer to another type.
func (f *file) repoint(name string, p expr) expr {
	t := p.typ.pointingTo(name)
	if t == p.typ || f.isTagged(t) {
		p.typ = t
		return p
	}
	if p.uncast != nil {
		p = *p.uncast
	}
	e := f.cast(t, p)
	e.uncast = &p
	return e
}

// bitsOf returns a pointer as the integer that the IR takes it for.
func (f *file) bitsOf(p expr) expr {
	if p.typ.generic {
		p = f.toGeneric(p)
	}
	if f.isTagged(p.typ) {
		p.typ = f.address()
		return p
	}
	return f.cast(f.address(), p)
}

// vector gathers scalars into a vector of type t, with zeros in any lanes that pad it.
func (f *file) vector(t ctype, lanes []expr) expr {
	if len(lanes) == 1 {
		return lanes[0]
	}
	for len(lanes) < paddedLanes(t.lanes()) {
		lanes = append(lanes, atom("0", t.withLanes(1)))
	}
	if t.class == truth {
		return prefixed("-", expr{text: "(" + f.spell(t) + ")(" + joined(lanes) + ")", typ: t, prec: unary})
	}
	return expr{text: "(" + f.spell(t) + ")(" + joined(lanes) + ")", typ: t, prec: unary}
}

// swizzle returns the given lanes of x.
func (f *file) swizzle(x expr, lanes ...int) expr {
	t := x.typ.withLanes(len(lanes))
	switch {
	case !x.typ.isVector() && !t.isVector():
		return x
	case !x.typ.isVector() && t.class == truth:
		return prefixed("-", f.cast(t, f.cast(scalarOf(signed, 32), x)))
	case !x.typ.isVector():
		return f.cast(t, x)
	}
	selector, letters := []byte("."), "xyzw"
	if x.typ.lanes() > 4 || len(lanes) > 4 {
		selector, letters = []byte(".s"), "0123456789abcdef"
	}
	for i := range paddedLanes(len(lanes)) {
		selector = append(selector, letters[lanes[i%len(lanes)]])
	}
	picked := atom(x.within(postfix)+string(selector), t)
	if t.class == truth && !t.isVector() {
		return binary(t, picked, "!=", atom("0", t))
	}
	return picked
}

// constant returns a value of type t whose lanes have the bits that lane gives.
func (f *file) constant(t ctype, lane func(i int) uint64) expr {
	if t.class == pointer || t.class == handle {
		return f.as(t, f.literal(f.address(), lane(0)))
	}
	lanes := make([]expr, t.lanes())
	uniform := true
	for i := range lanes {
		lanes[i] = f.literal(t.withLanes(1), lane(i))
		uniform = uniform && lane(i) == lane(0)
	}
	if uniform {
		return f.swizzle(lanes[0], make([]int, len(lanes))...)
	}
	return f.vector(t, lanes)
}

// splat returns a value of type t with the same bits in each lane.
func (f *file) splat(t ctype, bits uint64) expr {
	return f.constant(t, func(int) uint64 { return bits })
}

// literal returns the scalar of type t that has the given bits.
func (f *file) literal(t ctype, bits uint64) expr {
	switch {
	case t.class == truth:
		return atom(strconv.FormatBool(bits != 0), t)
	case t.class == floating && (t.bits() == 16 || !isFinite(bits, t.bits())):
		return f.as(t, f.literal(t.resized(unsigned, t.bits()), bits))
	case t.class == floating:
		f.spell(t)
		return expr{text: floatText(bits, t.bits()), typ: t, prec: unary}
	case t.bits() < 32:
		return f.cast(t, atom(integerText(t, bits), t))
	case t.class == signed && bits == 1<<(t.bits()-1): // which is no negated literal of its type
		return f.cast(t, f.literal(t.resized(unsigned, t.bits()), bits))
	}
	text := integerText(t, bits)
	if t.class == unsigned {
		text += "u"
	}
	if t.bits() == 64 {
		f.spell(t)
		text += "L"
	}
	return expr{text: text, typ: t, prec: unary}
}

// integerText writes small numbers in decimal, and what looks like a pattern of bits in hexadecimal.
func integerText(t ctype, bits uint64) string {
	const pattern = 1 << 16
	unused := 64 - t.bits()
	switch bits = bits << unused >> unused; {
	case t.class == signed:
		return strconv.FormatInt(int64(bits<<unused)>>unused, 10)
	case bits >= pattern:
		return "0x" + strconv.FormatUint(bits, 16)
	}
	return strconv.FormatUint(bits, 10)
}

func isFinite(bits uint64, size int) bool {
	if size == 32 {
		return bits>>23&0xff != 0xff
	}
	return bits>>52&0x7ff != 0x7ff
}

// floatText writes a finite float or double with the fewest digits that give back its bits.
func floatText(bits uint64, size int) string {
	value, suffix := math.Float64frombits(bits), ""
	if size == 32 {
		value, suffix = float64(math.Float32frombits(uint32(bits))), "f"
	}
	text := strconv.FormatFloat(value, 'g', -1, size)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text + suffix
}
