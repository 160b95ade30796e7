package refmath

import (
	"encoding/binary"
	"math/big"
)

// Mathematical constants are derived in fixed point, so that no digit is taken on trust.
const fixedPoint = 1536

// arctanSeries returns weight * atan(1/n) if sign is -1, and weight * atanh(1/n) if it is 1.
func arctanSeries(weight, n, sign int64) *big.Int {
	sum, power := new(big.Int), new(big.Int).Lsh(big.NewInt(weight), fixedPoint)
	power.Quo(power, big.NewInt(n))
	for k := int64(1); power.Sign() != 0; k += 2 {
		sum.Add(sum, new(big.Int).Quo(power, big.NewInt(k)))
		power.Quo(power, big.NewInt(sign*n*n))
	}
	return sum
}

// fixedPi uses Machin's formula.
func fixedPi() *big.Int { return new(big.Int).Sub(arctanSeries(16, 5, -1), arctanSeries(4, 239, -1)) }

func fixedLn2() *big.Int { return arctanSeries(2, 3, 1) }

// fixedLn10 adds ln(8) and ln(5/4).
func fixedLn10() *big.Int { return new(big.Int).Add(arctanSeries(6, 3, 1), arctanSeries(2, 9, 1)) }

func fromFixed(n *big.Int) Real {
	x := new(big.Float).SetInt(n)
	x.SetMantExp(x, -fixedPoint)
	hi, _ := x.Float64()
	lo, _ := x.Sub(x, big.NewFloat(hi)).Float64()
	return widen(pair{hi, lo})
}

// twoOverPiWords returns 2/π, most significant word first, with one word before the point.
func twoOverPiWords() []uint64 {
	const count = 23
	n := new(big.Int).Lsh(big.NewInt(2), fixedPoint+64*(count-1))
	bytes := n.Quo(n, fixedPi()).FillBytes(make([]byte, 8*count))
	words := make([]uint64, count)
	for i := range words {
		words[i] = binary.BigEndian.Uint64(bytes[8*i:])
	}
	return words
}
