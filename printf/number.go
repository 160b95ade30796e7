package printf

import (
	"bytes"
	"math"
	"strconv"
)

// A field is one converted value, before padding.
type field struct {
	prefix   string // the sign and the base, which zeros go after
	text     []byte
	padZeros bool // the 0 flag applies
}

func (c *Conversion) has(f flags) bool { return c.flags&f != 0 }

func (c *Conversion) appendField(out []byte, f field) []byte {
	fill := c.width - len(f.prefix) - len(f.text)
	switch {
	case c.has(leftJustify):
		return repeat(append(append(out, f.prefix...), f.text...), ' ', fill)
	case c.has(zeroPad) && f.padZeros:
		out = repeat(append(out, f.prefix...), '0', fill)
	default:
		out = append(repeat(out, ' ', fill), f.prefix...)
	}
	return append(out, f.text...)
}

func repeat(out []byte, char byte, n int) []byte {
	for range n {
		out = append(out, char)
	}
	return out
}

func (c *Conversion) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case c.has(alwaysSign):
		return "+"
	case c.has(spaceForSign):
		return " "
	}
	return ""
}

// integer converts the low size bytes of bits.
func (c *Conversion) integer(bits uint64, size int) field {
	unused := 64 - 8*size
	f := field{padZeros: c.precision < 0}
	n := bits << unused >> unused
	base := 10
	switch c.Verb {
	case 'd', 'i':
		signed := int64(bits<<unused) >> unused
		f.prefix = c.sign(signed < 0)
		if signed < 0 {
			n = -uint64(signed)
		}
	case 'o':
		base = 8
	case 'x', 'X':
		base = 16
		if c.has(alternative) && n != 0 {
			f.prefix = "0" + string(c.Verb)
		}
	}
	digits, least := "", c.precision
	if n != 0 || c.precision != 0 {
		digits = strconv.FormatUint(n, base)
	}
	if c.Verb == 'o' && c.has(alternative) && digits != "0" {
		least = max(least, len(digits)+1)
	}
	f.text = c.inCase(append(repeat(nil, '0', least-len(digits)), digits...))
	return f
}

func (c *Conversion) inCase(text []byte) []byte {
	if c.Verb < 'a' {
		return bytes.ToUpper(text)
	}
	return text
}

func (c *Conversion) float(x float64) field {
	f := field{prefix: c.sign(math.Signbit(x))}
	x = math.Abs(x)
	switch {
	case math.IsNaN(x):
		f.text = []byte("nan")
	case math.IsInf(x, 0):
		f.text = []byte("inf")
	case c.Verb == 'a' || c.Verb == 'A':
		f.prefix += string(c.inCase([]byte("0x")))
		f.text = c.withPoint(hexadecimal(x, c.precision), 'p')
		f.padZeros = true
	default:
		f.text = c.withPoint(c.decimal(x), 'e')
		f.padZeros = true
	}
	f.text = c.inCase(f.text)
	return f
}

// withPoint gives a number the decimal point that the alternative form always has.
func (c *Conversion) withPoint(text []byte, exponentMark byte) []byte {
	if !c.has(alternative) || bytes.IndexByte(text, '.') >= 0 {
		return text
	}
	digits, exponent := cutBefore(text, exponentMark)
	return append(append(digits, '.'), exponent...)
}

// cutBefore splits text before mark, so that appending to the first part spares the second.
func cutBefore(text []byte, mark byte) (before, rest []byte) {
	if i := bytes.IndexByte(text, mark); i >= 0 {
		return text[:i:i], text[i:]
	}
	return text, nil
}

func (c *Conversion) decimal(x float64) []byte {
	precision, style := c.precision, c.Verb|0x20
	if precision < 0 {
		precision = 6
	}
	if style != 'g' {
		return strconv.AppendFloat(nil, x, style, precision, 64)
	}
	precision = max(precision, 1)
	text := strconv.AppendFloat(nil, x, 'e', precision-1, 64)
	_, tail := cutBefore(text, 'e')
	if exponent, _ := strconv.Atoi(string(tail[1:])); -4 <= exponent && exponent < precision {
		text = strconv.AppendFloat(nil, x, 'f', precision-1-exponent, 64)
	}
	if c.has(alternative) || bytes.IndexByte(text, '.') < 0 {
		return text
	}
	digits, exponent := cutBefore(text, 'e')
	return append(bytes.TrimSuffix(bytes.TrimRight(digits, "0"), []byte(".")), exponent...)
}

// hexadecimal leaves the first digit as glibc does: 0 for a denormal, and 2 after a carry.
func hexadecimal(x float64, precision int) []byte {
	const fractionDigits = 13
	bits := math.Float64bits(x)
	mantissa, exponent := bits&(1<<52-1), int(bits>>52)-1023
	switch {
	case x == 0:
		exponent = 0
	case exponent == -1023:
		exponent++
	default:
		mantissa |= 1 << 52
	}
	if 0 <= precision && precision < fractionDigits {
		dropped := 4 * (fractionDigits - precision)
		mantissa += 1<<(dropped-1) - 1 + mantissa>>dropped&1 // ties to even
		mantissa = mantissa >> dropped << dropped
	}
	// A digit in front keeps the leading zeros.
	digits := strconv.AppendUint(nil, 1<<56|mantissa, 16)[1:]
	fraction := bytes.TrimRight(digits[1:], "0")
	fraction = repeat(fraction, '0', precision-len(fraction))
	text := []byte{digits[0]}
	if len(fraction) > 0 {
		text = append(append(text, '.'), fraction...)
	}
	text = append(text, 'p')
	if exponent >= 0 {
		text = append(text, '+')
	}
	return strconv.AppendInt(text, int64(exponent), 10)
}
