package launch

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/internal/diag"
	"github.com/spv2nir/spv2nir/internal/numeric"
	"github.com/spv2nir/spv2nir/nir"
)

// A Type is an OpenCL scalar or vector type. The zero Type is unknown.
type Type struct {
	*scalar
	lanes int
}

type scalar struct {
	name  string
	size  int
	class class
}

type class uint8

const (
	signed class = iota
	unsigned
	floating
	boolean
)

var scalars = [...]scalar{
	{"char", 1, signed}, {"uchar", 1, unsigned}, {"short", 2, signed}, {"ushort", 2, unsigned},
	{"int", 4, signed}, {"uint", 4, unsigned}, {"long", 8, signed}, {"ulong", 8, unsigned},
	{"half", 2, floating}, {"float", 4, floating}, {"double", 8, floating}, {"bool", 1, boolean},
}

// ParseType reads a name like "uint" or "float4", in any letter case.
func ParseType(name string) (Type, error) {
	lower := strings.Replace(strings.ToLower(strings.TrimSpace(name)), "unsigned ", "u", 1)
	base := strings.TrimRight(lower, "0123456789")
	width := lower[len(base):]
	switch width {
	case "", "2", "3", "4", "8", "16":
	default:
		return Type{}, fmt.Errorf("no type is named %.40q; a vector has 2, 3, 4, 8 or 16 components", name)
	}
	var names []string
	for i, s := range scalars {
		if s.name == base {
			lanes, _ := strconv.Atoi(width)
			return Type{&scalars[i], max(lanes, 1)}, nil
		}
		names = append(names, s.name+width)
	}
	return Type{}, fmt.Errorf("no type is named %.40q%s", name, diag.Hint(lower, names))
}

// TypeOf returns the type of the numbers in t, or the zero Type if they differ. The IR's integers
// have no sign, so that is taken from sourceName, the type as the source spelt it.
func TypeOf(t *nir.Type, sourceName string) Type {
	for t != nil && (t.Kind() == nir.KindArray || len(t.Fields()) == 1) {
		if t.Elem() != nil {
			t = t.Elem()
		} else {
			t = t.Fields()[0].Type
		}
	}
	if t == nil || t.Scalar().Kind() > nir.KindFloat {
		return Type{}
	}
	name := t.String()
	if unsigned, err := ParseType("u" + name); err == nil && isUnsigned(sourceName) {
		return unsigned
	}
	typ, _ := ParseType(name)
	return typ
}

func isUnsigned(sourceName string) bool {
	for _, prefix := range [...]string{"uchar", "ushort", "uint", "ulong", "unsigned", "size_t"} {
		if strings.HasPrefix(sourceName, prefix) {
			return true
		}
	}
	return false
}

// Known reports whether t is a type.
func (t Type) Known() bool { return t.scalar != nil }

func (t Type) String() string {
	if t.lanes == 1 {
		return t.name
	}
	return t.name + strconv.Itoa(t.lanes)
}

// stride returns the bytes that one value takes.
func (t Type) stride() int {
	if t.lanes == 3 {
		return 4 * t.size
	}
	return t.lanes * t.size
}

// A packer lays components out as values of a type lie in memory.
type packer struct {
	Type
	data  []byte
	count int
}

func (p *packer) add(component string) error {
	bits, err := p.Parse(component)
	p.data = binary.LittleEndian.AppendUint64(p.data, bits)[:len(p.data)+p.size]
	p.count++
	if p.lanes == 3 && p.count%3 == 0 {
		p.data = append(p.data, make([]byte, p.size)...)
	}
	return err
}

func (p *packer) finish() ([]byte, error) {
	if p.count%p.lanes != 0 {
		return nil, fmt.Errorf("%d components do not make whole values of %s", p.count, p.Type)
	}
	return notNil(p.data), nil
}

// Parse returns the bits of one component. An integer may be written with or without sign,
// whatever its type's, as long as its bits fit.
func (s *scalar) Parse(component string) (uint64, error) {
	word := strings.ToLower(strings.TrimSpace(component))
	switch {
	case s.class == floating:
		return s.parseFloat(word)
	case word == "true":
		return 1, nil
	case word == "false":
		return 0, nil
	}
	n, negative, ok := parseInteger(word)
	mask := uint64(math.MaxUint64) >> (64 - 8*s.size)
	switch {
	case !ok:
		return 0, fmt.Errorf("%.40q is not a whole number that fits %s", component, s.name)
	case n > mask, negative && n > mask/2+1, s.class == boolean && (negative || n > 1):
		return 0, fmt.Errorf("%.40s does not fit %s", word, s.name)
	case negative:
		return -n & mask, nil
	}
	return n, nil
}

func cutSign(word string) (digits string, negative bool) {
	digits, negative = strings.CutPrefix(word, "-")
	if !negative {
		digits = strings.TrimPrefix(word, "+")
	}
	return digits, negative
}

// parseInteger reads decimal and hexadecimal, and forms like 3.0 and 1e6 where they are exact.
func parseInteger(word string) (magnitude uint64, negative, ok bool) {
	digits, negative := cutSign(strings.ToLower(strings.TrimSpace(word)))
	if hex, isHex := strings.CutPrefix(digits, "0x"); isHex {
		n, err := strconv.ParseUint(hex, 16, 64)
		return n, negative, err == nil
	}
	if n, err := strconv.ParseUint(digits, 10, 64); err == nil {
		return n, negative && n != 0, true
	}
	x, err := strconv.ParseFloat(digits, 64)
	if err != nil || x != math.Trunc(x) || x >= 1<<53 || digits[0] < '0' || digits[0] > '9' {
		return 0, false, false
	}
	return uint64(x), negative && x != 0, true
}

func (s *scalar) parseFloat(word string) (uint64, error) {
	digits, negative := cutSign(word)
	if strings.HasPrefix(digits, "0x") && !strings.Contains(digits, "p") {
		digits += "p0"
	}
	x, err := strconv.ParseFloat(digits, 64)
	if s.size == 4 {
		x, err = strconv.ParseFloat(digits, 32) // rounds once
	}
	switch {
	case errors.Is(err, strconv.ErrRange), s.size == 2 && x >= 65520 && !math.IsInf(x, 0):
		return 0, fmt.Errorf("%.40s does not fit %s; for infinity write \"inf\"", word, s.name)
	case err != nil || digits[0] == '-' || digits[0] == '+':
		return 0, fmt.Errorf("%.40q is not a number", word)
	case math.IsNaN(x):
		x = numeric.NaN()
	}
	bits := numeric.FloatBits(x, 8*s.size)
	if negative {
		bits |= 1 << (8*s.size - 1)
	}
	return bits, nil
}

// Format returns the shortest component that Parse reads as bits, a NaN's payload aside.
func (s *scalar) Format(bits uint64) string {
	unused := 64 - 8*s.size
	switch s.class {
	case signed:
		return strconv.FormatInt(int64(bits<<unused)>>unused, 10)
	case unsigned:
		return strconv.FormatUint(bits, 10)
	case boolean:
		return strconv.FormatBool(bits != 0)
	}
	var text string
	if s.size == 2 {
		text = formatHalf(uint16(bits))
	} else {
		text = strconv.FormatFloat(numeric.FloatFromBits(bits, 8*s.size), 'g', -1, 8*s.size)
	}
	return strings.ToLower(strings.TrimPrefix(text, "+"))
}

func formatHalf(bits uint16) string {
	const enoughDigits = 5
	x := numeric.HalfFromBits(bits)
	for digits := 1; digits < enoughDigits && math.Abs(x) < 1000; digits++ {
		if short, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64); numeric.HalfBits(short) == bits {
			x = short
			break
		}
	}
	return strconv.FormatFloat(x, 'g', enoughDigits, 64)
}

// littleEndian returns the number in up to eight bytes.
func littleEndian(data []byte) uint64 {
	var word [8]byte
	copy(word[:], data)
	return binary.LittleEndian.Uint64(word[:])
}

// notNil tells empty contents from none.
func notNil(data []byte) []byte {
	if data == nil {
		return []byte{}
	}
	return data
}
