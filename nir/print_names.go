package nir

import (
	"slices"
	"strconv"
	"strings"
)

const (
	indentUnit = "    "
	// missingText stands where invalid IR has nothing to print.
	missingText = "<nil>"
	// A string longer than this is declared once, or its uses could make the text quadratic.
	longString = 512
)

func isDigit(c byte) bool    { return '0' <= c && c <= '9' }
func isWordByte(c byte) bool { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' }
func isNameByte(c byte) bool { return isWordByte(c) || c == '.' }

// isBare reports whether a name can do without quotes.
func isBare(name string) bool {
	for i := range len(name) {
		if !isNameByte(name[i]) {
			return false
		}
	}
	return name != "" && !isDigit(name[0])
}

func (p *printer) quote(s string) string {
	if len(s) <= longString {
		return strconv.Quote(s)
	}
	if p.long[s] == "" {
		p.long[s] = "$" + strconv.Itoa(len(p.long)+1)
		p.needed = append(p.needed, "decl_string "+p.long[s]+" = "+strconv.Quote(s))
	}
	return p.long[s]
}

func (p *printer) name(s string) string {
	if len(s) <= longString && isBare(s) {
		return s
	}
	return p.quote(s)
}

// labels tells things of one name apart as x, x#2, x#3, and those without a name as #1, #2.
type labels[T comparable] struct {
	of    map[T]string
	count map[string]int
}

// label returns the label of item. Another scope has used the name outer times.
func (l *labels[T]) label(p *printer, item T, name string, outer int) string {
	if label, ok := l.of[item]; ok {
		return label
	}
	if l.of == nil {
		l.of, l.count = map[T]string{}, map[string]int{}
	}
	l.count[name]++
	label, n := "", outer+l.count[name]
	if name != "" {
		label = p.name(name)
	}
	if name == "" || n > 1 {
		label += "#" + strconv.Itoa(n)
	}
	l.of[item] = label
	return label
}

func (p *printer) funcLabel(f *Func) string {
	if f == nil {
		return missingText
	}
	return p.funcs.label(p, f, f.Name, 0)
}

func (p *printer) varLabel(v *Variable) string {
	if v == nil {
		return missingText
	}
	return p.vars.label(p, v, v.Name, 0)
}

func (p *printer) typeName(t *Type) string {
	if t == nil {
		return missingText
	}
	name, ok := p.types[t]
	if !ok {
		name = p.spell(t)
		p.types[t] = name
	}
	return name
}

func (p *printer) spell(t *Type) string {
	switch {
	case t.kind == KindPointer:
		return "ptr" + p.oddBits(t) + "<" + t.mode.String() + ">"
	case t.kind == KindOpaque:
		return "opaque" + p.oddBits(t) + "<" + p.name(t.name) + ">"
	case t.kind == KindVector && t.code == 0:
		return "vec" + strconv.FormatInt(t.len, 10) + "<" + p.typeName(t.elem) + ">"
	case t.kind == KindArray:
		return p.spellArray(t)
	case t.kind == KindStruct:
		return p.declareStruct(t)
	}
	return t.String()
}

// oddBits returns the size of a pointer or handle, unless it is the shader's.
func (p *printer) oddBits(t *Type) string {
	if t.shape.Bits() == p.pointerBits {
		return ""
	}
	return strconv.Itoa(t.shape.Bits())
}

func (p *printer) spellArray(t *Type) string {
	var lengths strings.Builder
	for ; t.kind == KindArray; t = t.elem {
		lengths.WriteString("[" + strconv.FormatInt(t.len, 10))
		if t.stride != t.elem.size {
			lengths.WriteString(" stride " + strconv.FormatInt(t.stride, 10))
		}
		lengths.WriteString("]")
	}
	return p.typeName(t) + lengths.String()
}

// declareStruct gives offsets, size and alignment only where they are not those of C.
func (p *printer) declareStruct(t *Type) string {
	var attrs []string
	explicit := false
	switch {
	case t.laidOut(false):
	case t.laidOut(true):
		attrs = []string{"packed"}
	default:
		attrs = []string{"size=" + strconv.FormatInt(t.size, 10), "align=" + strconv.Itoa(t.Align())}
		explicit = true
	}
	lines := make([]string, len(t.fields))
	for i, field := range t.fields {
		lines[i] = indentUnit + p.typeName(field.Type)
		if field.Name != "" {
			lines[i] += " " + p.name(field.Name)
		}
		if explicit {
			lines[i] += " (offset=" + strconv.FormatInt(field.Offset, 10) + ")"
		}
	}
	name := "struct " + p.structs.label(p, t, t.name, 0)
	p.needed = append(append(append(p.needed, name+attrList(attrs)+" {"), lines...), "}")
	return name
}

// laidOut reports whether the struct t is as [StructType] would make it.
func (t *Type) laidOut(packed bool) bool {
	usual := StructType("", slices.Clone(t.fields), packed)
	return usual.size == t.size && usual.align == t.align && slices.Equal(usual.fields, t.fields)
}

// fieldLabel returns the name of a field or, if that does not single it out, its position.
func (p *printer) fieldLabel(t *Type, i int) string {
	if t == nil || i < 0 || i >= len(t.fields) {
		return strconv.FormatUint(uint64(uint32(i)), 10) // as its word has it, whatever the size of int
	}
	if p.fields[t] == nil {
		places, labels := t.fieldPlaces(), make([]string, len(t.fields))
		for i, field := range t.fields {
			labels[i] = strconv.Itoa(i)
			if field.Name != "" && places[field.Name] == i {
				labels[i] = p.name(field.Name)
			}
		}
		p.fields[t] = labels
	}
	return p.fields[t][i]
}

// fieldPlaces returns the position of the first field of each name.
func (t *Type) fieldPlaces() map[string]int {
	places := make(map[string]int, len(t.fields))
	for i, field := range slices.Backward(t.fields) {
		places[field.Name] = i
	}
	return places
}
