package alu_test

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/alu"
)

var intSizes = []int{8, 16, 32, 64}

// A number is a lane as unbounded integers, read both ways.
type number struct {
	bits int
	u, s *big.Int
}

func power(n int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }

func numberOf(bits int, x uint64) number {
	n := number{bits, new(big.Int).SetUint64(x), new(big.Int).SetUint64(x)}
	if n.u.Bit(bits-1) == 1 {
		n.s.Sub(n.s, power(bits))
	}
	return n
}

func wrap(x *big.Int, bits int) uint64 { return new(big.Int).Mod(x, power(bits)).Uint64() }

func clamp(x *big.Int, bits int, signed bool) *big.Int {
	low, end := new(big.Int), power(bits)
	if signed {
		low, end = low.Neg(power(bits-1)), power(bits-1)
	}
	return greater(low, lesser(x, end.Sub(end, big.NewInt(1))))
}

func lesser(x, y *big.Int) *big.Int  { return slices.MinFunc([]*big.Int{x, y}, (*big.Int).Cmp) }
func greater(x, y *big.Int) *big.Int { return slices.MaxFunc([]*big.Int{x, y}, (*big.Int).Cmp) }

func flag(b bool) *big.Int {
	if b {
		return big.NewInt(1)
	}
	return new(big.Int)
}

func intSamples(bits int) []uint64 {
	mask, random := uint64(1)<<bits-1, rand.New(rand.NewPCG(3, uint64(bits)))
	samples := []uint64{0, 1, 2, 3, 9, mask >> 1, mask>>1 + 1, mask>>1 + 2, mask - 2, mask}
	for range 8 {
		samples = append(samples, random.Uint64()&mask, random.Uint64()&mask>>random.IntN(bits))
	}
	return samples
}

type intOp func(z *big.Int, x, y number) *big.Int

func unlessZero(f intOp) intOp {
	return func(z *big.Int, x, y number) *big.Int {
		if y.u.Sign() == 0 {
			return z
		}
		return f(z, x, y)
	}
}

func (n number) count() uint    { return uint(n.u.Uint64() % uint64(n.bits)) }
func (n number) digits() string { return new(big.Int).Add(n.u, power(n.bits)).Text(2)[1:] }

var one = big.NewInt(1)

var intOps = map[nir.Op]intOp{
	nir.Mov:  func(_ *big.Int, x, _ number) *big.Int { return x.u },
	nir.IAdd: func(z *big.Int, x, y number) *big.Int { return z.Add(x.s, y.s) },
	nir.ISub: func(z *big.Int, x, y number) *big.Int { return z.Sub(x.s, y.s) },
	nir.IMul: func(z *big.Int, x, y number) *big.Int { return z.Mul(x.s, y.s) },
	nir.INeg: func(z *big.Int, x, _ number) *big.Int { return z.Neg(x.s) },
	nir.IAbs: func(z *big.Int, x, _ number) *big.Int { return z.Abs(x.s) },
	nir.IDiv: unlessZero(func(z *big.Int, x, y number) *big.Int { return z.Quo(x.s, y.s) }),
	nir.UDiv: unlessZero(func(z *big.Int, x, y number) *big.Int { return z.Quo(x.u, y.u) }),
	nir.IRem: unlessZero(func(z *big.Int, x, y number) *big.Int { return z.Rem(x.s, y.s) }),
	nir.UMod: unlessZero(func(z *big.Int, x, y number) *big.Int { return z.Rem(x.u, y.u) }),
	nir.IMod: unlessZero(func(z *big.Int, x, y number) *big.Int {
		if y.s.Sign() < 0 {
			return z.Neg(z.Mod(z.Neg(x.s), y.s))
		}
		return z.Mod(x.s, y.s)
	}),
	nir.IMin:       func(_ *big.Int, x, y number) *big.Int { return lesser(x.s, y.s) },
	nir.IMax:       func(_ *big.Int, x, y number) *big.Int { return greater(x.s, y.s) },
	nir.UMin:       func(_ *big.Int, x, y number) *big.Int { return lesser(x.u, y.u) },
	nir.UMax:       func(_ *big.Int, x, y number) *big.Int { return greater(x.u, y.u) },
	nir.IMulHigh:   func(z *big.Int, x, y number) *big.Int { return z.Rsh(z.Mul(x.s, y.s), uint(x.bits)) },
	nir.UMulHigh:   func(z *big.Int, x, y number) *big.Int { return z.Rsh(z.Mul(x.u, y.u), uint(x.bits)) },
	nir.IAddSat:    func(z *big.Int, x, y number) *big.Int { return clamp(z.Add(x.s, y.s), x.bits, true) },
	nir.UAddSat:    func(z *big.Int, x, y number) *big.Int { return clamp(z.Add(x.u, y.u), x.bits, false) },
	nir.ISubSat:    func(z *big.Int, x, y number) *big.Int { return clamp(z.Sub(x.s, y.s), x.bits, true) },
	nir.USubSat:    func(z *big.Int, x, y number) *big.Int { return clamp(z.Sub(x.u, y.u), x.bits, false) },
	nir.IHAdd:      func(z *big.Int, x, y number) *big.Int { return z.Rsh(z.Add(x.s, y.s), 1) },
	nir.UHAdd:      func(z *big.Int, x, y number) *big.Int { return z.Rsh(z.Add(x.u, y.u), 1) },
	nir.IRHAdd:     func(z *big.Int, x, y number) *big.Int { return z.Rsh(z.Add(z.Add(x.s, y.s), one), 1) },
	nir.URHAdd:     func(z *big.Int, x, y number) *big.Int { return z.Rsh(z.Add(z.Add(x.u, y.u), one), 1) },
	nir.UAbsISub:   func(z *big.Int, x, y number) *big.Int { return z.Abs(z.Sub(x.s, y.s)) },
	nir.UAbsUSub:   func(z *big.Int, x, y number) *big.Int { return z.Abs(z.Sub(x.u, y.u)) },
	nir.UAddCarry:  func(z *big.Int, x, y number) *big.Int { return z.Rsh(z.Add(x.u, y.u), uint(x.bits)) },
	nir.USubBorrow: func(z *big.Int, x, y number) *big.Int { return flag(z.Sub(x.u, y.u).Sign() < 0) },
	nir.INot:       func(z *big.Int, x, _ number) *big.Int { return z.Not(x.s) },
	nir.IAnd:       func(z *big.Int, x, y number) *big.Int { return z.And(x.s, y.s) },
	nir.IOr:        func(z *big.Int, x, y number) *big.Int { return z.Or(x.s, y.s) },
	nir.IXor:       func(z *big.Int, x, y number) *big.Int { return z.Xor(x.s, y.s) },
	nir.IShl:       func(z *big.Int, x, y number) *big.Int { return z.Lsh(x.u, y.count()) },
	nir.IShr:       func(z *big.Int, x, y number) *big.Int { return z.Rsh(x.s, y.count()) },
	nir.UShr:       func(z *big.Int, x, y number) *big.Int { return z.Rsh(x.u, y.count()) },
	nir.URol: func(z *big.Int, x, y number) *big.Int {
		z.SetString(x.digits()[y.count():]+x.digits()[:y.count()], 2)
		return z
	},
	nir.BitfieldReverse: func(z *big.Int, x, _ number) *big.Int {
		for i := range x.bits {
			z.SetBit(z, x.bits-1-i, x.u.Bit(i))
		}
		return z
	},
	nir.BitCount: func(z *big.Int, x, _ number) *big.Int { return z.SetInt64(int64(strings.Count(x.digits(), "1"))) },
	nir.UClz:     func(z *big.Int, x, _ number) *big.Int { return z.SetInt64(int64(strings.Index(x.digits()+"1", "1"))) },
	nir.UCtz: func(z *big.Int, x, _ number) *big.Int {
		return z.SetInt64(int64(x.bits - len(strings.TrimRight(x.digits(), "0"))))
	},
	nir.IEq: func(_ *big.Int, x, y number) *big.Int { return flag(x.s.Cmp(y.s) == 0) },
	nir.INe: func(_ *big.Int, x, y number) *big.Int { return flag(x.s.Cmp(y.s) != 0) },
	nir.ILt: func(_ *big.Int, x, y number) *big.Int { return flag(x.s.Cmp(y.s) < 0) },
	nir.IGe: func(_ *big.Int, x, y number) *big.Int { return flag(x.s.Cmp(y.s) >= 0) },
	nir.ULt: func(_ *big.Int, x, y number) *big.Int { return flag(x.u.Cmp(y.u) < 0) },
	nir.UGe: func(_ *big.Int, x, y number) *big.Int { return flag(x.u.Cmp(y.u) >= 0) },
}

func TestIntegerOps(t *testing.T) {
	for op, want := range intOps {
		for _, bits := range intSizes {
			f, samples := alu.New(op, bits, bits, 0, false), intSamples(bits)
			for _, x := range samples {
				for _, y := range samples {
					if got, want := f.Eval(x, y, 0), wrap(want(new(big.Int), numberOf(bits, x), numberOf(bits, y)), bits); got != want {
						t.Fatalf("%s(%#x, %#x) at %d bits = %#x, want %#x", op, x, y, bits, got, want)
					}
				}
			}
		}
	}
}

func TestIntegerConversions(t *testing.T) {
	for _, c := range []struct {
		op                           nir.Op
		flags                        nir.Flags
		fromSigned, toSigned, clamps bool
	}{
		{nir.I2I, 0, true, true, false}, {nir.I2I, nir.Saturate, true, true, true},
		{nir.U2U, 0, false, false, false}, {nir.U2U, nir.Saturate, false, false, true},
		{nir.I2U, 0, true, false, true}, {nir.U2I, 0, false, true, true},
	} {
		for _, from := range intSizes {
			for _, to := range intSizes {
				for _, x := range intSamples(from) {
					want := numberOf(from, x).u
					if c.fromSigned {
						want = numberOf(from, x).s
					}
					if c.clamps {
						want = clamp(want, to, c.toSigned)
					}
					if got := alu.New(c.op, from, to, c.flags, false).Eval(x, 0, 0); got != wrap(want, to) {
						t.Fatalf("%s %s (%#x) from %d to %d bits = %#x, want %v", c.op, c.flags, x, from, to, got, want)
					}
				}
			}
		}
	}
}
