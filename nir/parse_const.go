package nir

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/internal/numeric"
)

// lane reads the bits of an integer, a truth value or a float. A decimal integer is taken for a float if asFloat.
func (p *parser) lane(bits int, asFloat bool) (lane uint64, isNaN bool) {
	at, token := p.start(), strings.ToLower(p.literal())
	mask := ShapeOf(bits, 1).mask()
	n, negative, err := parseMagnitude(token)
	isHex := strings.Contains(token, "x") && !strings.Contains(token, "p")
	switch {
	case token == "":
		p.expected("a number")
	case bits == 1 && token == "true":
		return 1, false
	case bits == 1 && token == "false":
		return 0, false
	case !isHex && (asFloat || strings.Trim(token, "-0123456789") != ""):
		return p.floatLane(at, token, bits)
	case err == nil && !negative && n <= mask:
		return n, false
	case err == nil && negative && n <= mask/2+1:
		return -n & mask, false
	}
	p.fail(at, "%s is no integer that fits in %d bits", clip(token), bits)
	return 0, false
}

func (p *parser) floatLane(at int, token string, bits int) (lane uint64, isNaN bool) {
	precision := 64
	if bits == 32 {
		precision = 32
	}
	x, err := strconv.ParseFloat(token, precision)
	isNaN = math.IsNaN(x)
	if isNaN {
		x = numeric.NaN()
	}
	lane = numeric.FloatBits(x, bits)
	if err != nil || bits < 16 || math.IsInf(numeric.FloatFromBits(lane, bits), 0) != math.IsInf(x, 0) {
		p.fail(at, "%s is no number that fits in %d bits", clip(token), bits)
	}
	return lane, isNaN
}

// reading checks what follows the "=" of a constant, so that editing only one side does not go unnoticed.
func (p *parser) reading(want uint64, bits int) {
	at := p.start()
	lane, isNaN := p.lane(bits, false)
	if lane != want && (!isNaN || !math.IsNaN(numeric.FloatFromBits(want, bits))) {
		p.fail(at, "this is %s, not %s; it is enough to write one side of the \"=\"", hexLane(lane, bits), hexLane(want, bits))
	}
}

// constant returns the words of a constant. Without a shape its lanes are booleans or have 32 bits.
func (p *parser) constant(shape Shape) (Shape, []uint32) {
	at, bits := p.start(), shape.Bits()
	var lanes []uint64
	p.list("(", ")", func() {
		if bits == 0 {
			bits = 32
			if p.peek()|0x20 == 't' || p.peek()|0x20 == 'f' {
				bits = 1
			}
		}
		lane, _ := p.lane(bits, false)
		lanes = append(lanes, lane)
		if p.accept("=") {
			p.reading(lane, bits)
		}
	})
	if p.accept("=") {
		read := 0
		p.list("(", ")", func() {
			read++
			if read > len(lanes) {
				p.expected(`")"`)
				return
			}
			p.reading(lanes[read-1], bits)
		})
	}
	if shape == (Shape{}) {
		shape = ShapeOf(bits, len(lanes))
	}
	if !shape.valid() || len(lanes) != 1 && len(lanes) != shape.Lanes() {
		p.fail(at, "a constant has one value, or one for each of its 1 to 16 lanes")
		return shape, nil
	}
	var words []uint32
	for i := range shape.Lanes() {
		lane := lanes[i%len(lanes)]
		words = append(words, uint32(lane))
		if bits == 64 {
			words = append(words, uint32(lane>>32))
		}
	}
	return shape, words
}

func (p *parser) initializer(v *Variable) {
	at := p.start()
	v.Init = new(Constant)
	if p.peek() == '"' {
		v.Init.Bytes = []byte(p.quoted())
	} else {
		v.Init.Bytes = p.data(dataUnit(v.Type))
	}
	p.withinLimit(at, p.budget.constant(v.Init.Bytes))
	if p.keyword("relocs") {
		p.lines(func() { v.Init.Relocs = append(v.Init.Relocs, p.reloc()) })
	}
}

func (p *parser) data(unit *Type) (data []byte) {
	if at := p.start(); p.peek() != '{' {
		unit = p.typeName()
		if unit.kind != KindInt && unit.kind != KindFloat {
			p.fail(at, "an initializer is written in integers or floats")
		}
	}
	p.list("{", "}", func() {
		lane, _ := p.lane(unit.shape.Bits(), unit.kind == KindFloat)
		data = binary.LittleEndian.AppendUint64(data, lane)[:len(data)+int(unit.size)]
	})
	return data
}

func (p *parser) reloc() Reloc {
	r := Reloc{Offset: p.integer(0, maxSize)}
	p.expect(":")
	if p.keyword("function") {
		r.Func = p.funcs.use(p, "function")
	} else {
		p.expect("&")
		r.Var = p.vars.use(p, "variable")
	}
	parseAttrs(p, relocAttrs, &r)
	return r
}
