package spvasm

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// numberType is the type of a literal number. Its zero value is no numeric type.
type numberType struct {
	bits          uint32
	signed, float bool
}

// maxIntBits bounds the words that one literal can ask for.
const maxIntBits = 1 << 16

func (a *assembler) number(token string, t numberType) error {
	switch {
	case t.bits == 0 || t.bits > maxIntBits:
		return fmt.Errorf("the type of %s is not a declared integer or float type", token)
	case t.bits > 64 && !t.float:
		return a.wideInteger(token, t)
	}
	parse := parseInteger
	if t.float {
		parse = parseFloat
	}
	value, err := parse(token, t)
	if err != nil {
		return fmt.Errorf("%s is not a number that fits its %d-bit type", token, t.bits)
	}
	a.words = append(a.words, uint32(value))
	if t.bits > 32 {
		a.words = append(a.words, uint32(value>>32))
	}
	return nil
}

// parseInteger gives the words of an integer. OpenCL's types are all unsigned, so unlike
// spirv-as it takes a negative number for those too.
func parseInteger(token string, t numberType) (value uint64, err error) {
	if strings.HasPrefix(token, "-") {
		var n int64
		n, err = strconv.ParseInt(token, 0, int(t.bits))
		value = uint64(n)
	} else {
		value, err = strconv.ParseUint(token, 0, int(t.bits))
	}
	unused := 64 - t.bits
	if t.signed {
		return uint64(int64(value<<unused) >> unused), err
	}
	return value << unused >> unused, err
}

func (a *assembler) wideInteger(token string, t numberType) error {
	n, ok := new(big.Int).SetString(token, 0)
	if !ok || n.BitLen() > int(t.bits) {
		return fmt.Errorf("%s is not a number that fits its %d-bit type", token, t.bits)
	}
	n.Mod(n, new(big.Int).Lsh(big.NewInt(1), uint(t.bits)))
	for low, mask := new(big.Int), big.NewInt(math.MaxUint32); t.bits > 0; t.bits -= min(t.bits, 32) {
		a.words = append(a.words, uint32(low.And(n, mask).Uint64()))
		n.Rsh(n, 32)
	}
	return nil
}

var errRange = errors.New("out of range")

// parseFloat gives the bits of a float. Infinities and NaNs are written in hexadecimal with the
// exponent after the largest: 0x1p+128 and 0x1.8p+128 for 32 bits.
func parseFloat(token string, t numberType) (uint64, error) {
	var fractionBits, bias int
	switch t.bits {
	case 16:
		fractionBits, bias = 10, 15
	case 32:
		fractionBits, bias = 23, 127
	case 64:
		fractionBits, bias = 52, 1023
	default:
		return 0, errRange
	}
	magnitude, negative := strings.CutPrefix(token, "-")
	significand, special := strings.CutSuffix(strings.Replace(magnitude, "p+", "p", 1), "p"+strconv.Itoa(bias+1))
	if special {
		magnitude = significand + "p0"
	}
	x, err := strconv.ParseFloat(magnitude, max(int(t.bits), 32))
	if err != nil || x < 0 || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, errRange
	}
	_, exponent := math.Frexp(x)
	exponent--
	if x == 0 || exponent < 1-bias {
		exponent = 1 - bias
	}
	// A normal number's leading one carries into the exponent. Like spirv-as, halves round to zero.
	bits := uint64(math.Ldexp(x, fractionBits-exponent))
	switch {
	case special && exponent == 0:
		exponent = bias + 1
	case special || exponent > bias:
		return 0, errRange
	}
	bits += uint64(exponent+bias-1) << fractionBits
	if negative {
		bits |= 1 << (t.bits - 1)
	}
	return bits, nil
}
