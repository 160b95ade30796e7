package vtn_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
)

// TestOddWidthArithmetic compares random operations with math/big.
func TestOddWidthArithmetic(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var lines []string
	for _, width := range []int{3, 24, 33, 65, 96, 128} {
		for range 3 {
			x, y := randomInteger(random, width), randomInteger(random, width)
			y.SetBit(y, 0, 1)
			lines = append(lines, integerCases(width, x, y, uint(random.IntN(width)))...)
		}
	}
	expectLines(t, strings.Join(lines, "\n"))
}

// randomInteger returns the bits of a small or large, positive or negative integer.
func randomInteger(random *rand.Rand, width int) *big.Int {
	n := new(big.Int)
	for i := range random.IntN(width + 1) {
		n.SetBit(n, i, random.UintN(2))
	}
	if random.IntN(2) == 0 {
		n.Not(n)
	}
	return n.Mod(n, new(big.Int).Lsh(big.NewInt(1), uint(width)))
}

func integerCases(width int, x, y *big.Int, count uint) (lines []string) {
	z := func() *big.Int { return new(big.Int) }
	signed := func(n *big.Int) *big.Int { return z().Sub(n, z().Lsh(big.NewInt(int64(n.Bit(width-1))), uint(width))) }
	binary := func(op string, y, want *big.Int) {
		lines = append(lines, fmt.Sprintf("%s u%d:%v u%[2]d:%[4]v => u%[2]d:%[5]v", op, width, x, y, want))
	}
	relation := func(op string, holds bool) {
		lines = append(lines, fmt.Sprintf("%s u%d:%v u%[2]d:%[4]v => bool:%[5]d", op, width, x, y, map[bool]int{true: 1}[holds]))
	}
	sx := signed(x)
	sy := signed(y)
	shift := big.NewInt(int64(count))
	binary("OpIAdd", y, z().Add(x, y))
	binary("OpISub", y, z().Sub(x, y))
	binary("OpIMul", y, z().Mul(x, y))
	binary("OpUDiv", y, z().Quo(x, y))
	binary("OpUMod", y, z().Rem(x, y))
	binary("OpSDiv", y, z().Quo(sx, sy))
	binary("OpSRem", y, z().Rem(sx, sy))
	floored := z().Rem(sx, sy)
	if floored.Sign()*sy.Sign() < 0 {
		floored.Add(floored, sy)
	}
	binary("OpSMod", y, floored)
	binary("OpBitwiseXor", y, z().Xor(x, y))
	binary("OpShiftLeftLogical", shift, z().Lsh(x, count))
	binary("OpShiftRightLogical", shift, z().Rsh(x, count))
	binary("OpShiftRightArithmetic", shift, z().Rsh(sx, count))
	relation("OpIEqual", x.Cmp(y) == 0)
	relation("OpULessThan", x.Cmp(y) < 0)
	relation("OpSLessThanEqual", sx.Cmp(sy) <= 0)
	return append(lines,
		fmt.Sprintf("OpSNegate u%d:%v => u%[1]d:%[3]v", width, x, z().Neg(x)),
		fmt.Sprintf("OpNot u%d:%v => u%[1]d:%[3]v", width, x, z().Not(x)))
}
