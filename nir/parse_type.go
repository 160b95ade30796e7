package nir

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/internal/diag"
)

type arrayKey struct {
	elem           *Type
	length, stride int64
}

// typeName returns some type even after an error.
func (p *parser) typeName() *Type {
	at, t := p.start(), p.baseType(true)
	var dims []arrayKey
	for p.err == nil && p.accept("[") {
		var dim arrayKey
		if isDigit(p.peek()) {
			dim.length = p.integer(0, math.MaxInt64)
		}
		if p.keyword("stride") {
			dim.stride = p.integer(1, math.MaxInt64)
		}
		p.expect("]")
		dims = append(dims, dim)
		p.withinLimit(at, p.budget.nesting(t.Depth()+len(dims)))
	}
	for _, dim := range slices.Backward(dims) {
		dim.elem = t
		if p.arrays[dim] == nil {
			p.arrays[dim] = ArrayType(t, dim.length, dim.stride)
		}
		t = p.arrays[dim]
	}
	return t
}

// cutNumber splits a word like float4 or f2f16. The number is 0 if there is none, and -1 if it is no size or count.
func cutNumber(word string) (stem string, n int) {
	stem = strings.TrimRight(word, "0123456789")
	if stem == word {
		return stem, 0
	}
	if n, err := strconv.ParseUint(word[len(stem):], 10, 8); err == nil && n > 0 {
		return stem, int(n)
	}
	return stem, -1
}

func (p *parser) baseType(mayNest bool) *Type {
	at := p.start()
	stem, n := cutNumber(strings.ToLower(p.word()))
	isLanes, isBits := 0 <= n && n <= MaxLanes, n == 0 || n == 32 || n == 64
	scalar := slices.Index(scalarNames[:], stem)
	if signed, ok := strings.CutPrefix(stem, "u"); ok { // signedness belongs to the ops
		if i := slices.Index(scalarNames[:], signed); i >= 0 && scalarType(i).kind == KindInt {
			scalar = i
		}
	}
	switch {
	case scalar >= 0 && isLanes:
		return VectorType(scalarType(scalar), max(n, 1))
	case (stem == "ptr" || stem == "opaque") && isBits:
		return p.handleType(stem, n)
	case stem == "vec" && n > 0 && isLanes && mayNest:
		return p.vectorType(n)
	case stem == "struct" && n == 0:
		return p.structUse()
	}
	if p.err == nil {
		p.at = at
		p.unknown("type", append(scalarNames[:], "ptr", "opaque", "struct"))
	}
	return BoolType()
}

func (p *parser) handleType(stem string, bits int) *Type {
	if bits == 0 {
		bits = p.shader.PointerBits
	}
	p.expect("<")
	defer p.expect(">")
	if stem == "ptr" {
		return PointerType(p.mode(), bits)
	}
	return OpaqueType(p.name(), bits)
}

func (p *parser) vectorType(lanes int) *Type {
	p.expect("<")
	at, elem := p.start(), p.baseType(false)
	p.expect(">")
	if elem.shape.lanes != 1 {
		p.fail(at, "a vector cannot hold a %s", elem)
		return elem
	}
	return VectorType(elem, lanes)
}

func (p *parser) structUse() *Type {
	at, l := p.start(), p.label("the name of a struct")
	if t := p.structs[l]; t != nil {
		return t
	}
	var names []string
	for known := range p.structs {
		names = append(names, known.name)
	}
	slices.Sort(names)
	p.fail(at, "no struct %s is declared before this line%s", l, diag.Hint(clip(l.name), names))
	return BoolType()
}

// A structLayout is what a struct's declaration says beyond its fields.
type structLayout struct {
	packed bool
	size   int64
	sized  bool
	align  uint32
}

var structAttrs = []attr[structLayout]{
	{"packed", func(l *structLayout) slot { return flagSlot{&l.packed} }},
	{"size", func(l *structLayout) slot { return offsetSlot{numbered(&l.size), &l.sized} }},
	{"align", func(l *structLayout) slot { return numbered(&l.align) }},
}

func (p *parser) structType() {
	at, l := p.start(), p.label("the name of a struct")
	var layout structLayout
	parseAttrs(p, structAttrs, &layout)
	var fields []Field
	offsets := 0
	p.lines(func() {
		field := Field{Type: p.typeName(), Name: p.name()}
		p.options([]string{"offset"}, func(int) {
			p.expect("=")
			field.Offset = p.integer(0, maxSize)
			offsets++
		})
		fields = append(fields, field)
	})
	var t *Type
	switch {
	case p.structs[l] != nil:
		p.fail(at, "the struct %s is declared twice; to repeat a name, add #2", l)
	case !layout.sized && layout.align == 0 && offsets == 0:
		t = StructType(l.name, fields, layout.packed)
	case !layout.sized || layout.packed || offsets != len(fields):
		p.fail(at, "a struct with its own layout has a size, an align and an offset for each field, and is not packed")
	case layout.size < 0 || layout.align == 0 || checkAlign(layout.align) != nil:
		p.fail(at, "no struct has the size %d and the alignment %d", layout.size, layout.align)
	default:
		t = ExplicitStructType(l.name, fields, layout.size, int(layout.align))
	}
	if t != nil {
		p.withinLimit(at, p.budget.nesting(t.Depth()))
		p.structs[l] = t
	}
}
