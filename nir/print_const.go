package nir

import (
	"bytes"
	"encoding/binary"
	"math"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/internal/numeric"
)

func hexLane(lane uint64, bits int) string {
	digits := strconv.FormatUint(lane, 16)
	return "0x" + "0000000000000000"[:min(max(bits/4-len(digits), 0), 16)] + digits
}

func signedLane(lane uint64, bits int) int64 { return int64(lane<<(64-bits)) >> (64 - bits) }

// formatFloat returns digits that give x back, and that cannot be taken for an integer.
func formatFloat(x float64, bits int) string {
	text := strconv.FormatFloat(x, 'g', -1, max(bits, 32))
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return strings.ToLower(strings.TrimPrefix(text, "+"))
	}
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text
}

// looksFloat guesses how a constant is meant whose uses do not tell: a float of everyday size is an odd integer.
func looksFloat(lane uint64, bits int) bool {
	x := math.Abs(numeric.FloatFromBits(lane, bits))
	return bits >= 32 && 1e-9 < x && x < 1e9
}

// constant prints bits and then, unless they speak for themselves, what they mean to their uses.
func (p *bodyPrinter) constant(v Value) {
	bits, lanes := v.Bits(), v.Lanes()
	if _, uniform := v.Uint(); uniform {
		lanes = 1
	}
	isFloat, plain := p.readAs[v.id] == ClassFloat && bits >= 16, true
	var exact, meant []string
	for i := range lanes {
		isFloat = isFloat || p.readAs[v.id] == 0 && looksFloat(v.ConstLane(i), bits)
	}
	for i := range lanes {
		switch lane := v.ConstLane(i); {
		case bits == 1:
			exact = append(exact, strconv.FormatBool(lane != 0))
		case isFloat:
			exact = append(exact, hexLane(lane, bits))
			meant = append(meant, formatFloat(numeric.FloatFromBits(lane, bits), bits))
			plain = false
		default:
			exact = append(exact, hexLane(lane, bits))
			meant = append(meant, strconv.FormatInt(signedLane(lane, bits), 10))
			plain = plain && lane < 10
		}
	}
	switch {
	case plain:
		p.put(attrList(exact))
	case lanes == 1:
		p.put(" (", exact[0], " = ", meant[0], ")")
	default:
		p.put(attrList(exact), " =", attrList(meant))
	}
}

// noteReadings records how v reads its sources. An op that only moves bits hands on its own reading.
func (p *bodyPrinter) noteReadings(v Value) {
	for i, src := range v.Srcs() {
		class := v.Op().SrcClass(i)
		if t := v.typeOfSrc(i); t != nil {
			class = ClassInt
			if t.Scalar().kind == KindFloat {
				class = ClassFloat
			}
		} else if class == ClassAny {
			class = p.readAs[v.id]
		}
		if class != 0 && p.readAs[src.id] != ClassFloat {
			p.readAs[src.id] = class
		}
	}
}

// typeOfSrc returns the type that v stores, passes or returns its i'th source as, or nil.
func (v Value) typeOfSrc(i int) *Type {
	switch op := v.Op(); {
	case op == Return:
		return v.f.Result
	case op == Call && v.Callee() != nil && i < len(v.Callee().Params):
		return v.Callee().Params[i].Type
	case i > 0 && (op == StoreDeref || op == DerefAtomic || op == DerefAtomicStore || op == DerefAtomicSwap):
		return v.Src(0).pointee()
	}
	return nil
}

// dataUnit returns the scalar type in which an initializer is written unless it names another.
func dataUnit(t *Type) *Type {
	for t != nil && t.elem != nil {
		t = t.elem
	}
	switch {
	case t == nil || t.kind == KindBool:
		return IntType(8)
	case t.kind == KindInt || t.kind == KindFloat:
		return t
	}
	return IntType(8 * min(1<<log2(max(t.Align(), 1)), 4))
}

func (p *printer) initializer(v *Variable) {
	data, unit := v.Init.Bytes, dataUnit(v.Type)
	p.put(" = ")
	switch {
	case unit.size == 1 && isText(data):
		p.text = strconv.AppendQuote(p.text, string(data))
	case len(data)%int(unit.size) != 0:
		p.put("char ")
		p.data(data, IntType(8))
	default:
		p.data(data, unit)
	}
	if len(v.Init.Relocs) == 0 {
		return
	}
	p.line(" relocs {")
	for _, reloc := range v.Init.Relocs {
		p.reloc(reloc)
	}
	p.put("}")
}

func isText(data []byte) bool {
	data = bytes.TrimRight(data, "\x00")
	return len(data) > 0 && !bytes.ContainsFunc(data, func(r rune) bool { return r > '~' || r < ' ' && r != '\n' && r != '\t' })
}

func (p *printer) data(data []byte, unit *Type) {
	const perLine = 8
	size, bits := int(unit.size), unit.shape.Bits()
	count := len(data) / size
	p.put("{")
	for i := range count {
		if i > 0 {
			p.put(",")
		}
		if count > perLine && i%perLine == 0 {
			p.line()
			p.put(indentUnit[1:])
		}
		var word [8]byte
		copy(word[:], data[i*size:][:size])
		lane := binary.LittleEndian.Uint64(word[:])
		if x := numeric.FloatFromBits(lane, bits); unit.kind == KindFloat && !math.IsNaN(x) {
			p.put(" ", formatFloat(x, bits))
		} else {
			p.put(" ", hexLane(lane, bits))
		}
	}
	if count > perLine {
		p.line()
	} else {
		p.put(" ")
	}
	p.put("}")
}

func (p *printer) reloc(r Reloc) {
	p.put(indentUnit, strconv.FormatInt(r.Offset, 10), ": ")
	if r.Func != nil {
		p.put("function ", p.funcLabel(r.Func))
	} else {
		p.put("&", p.varLabel(r.Var))
	}
	p.line(attrList(formatAttrs(p, relocAttrs, &r)))
}
