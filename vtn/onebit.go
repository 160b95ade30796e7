package vtn

import "github.com/spv2nir/spv2nir/nir"

// To LLVM a boolean is an integer of one bit, and producers pass on arithmetic with it.

// isOneBitArithmetic reports whether op is one for integers only, and x a boolean.
func isOneBitArithmetic(op nir.Op, x operand) bool {
	if x.Bits() != 1 {
		return false
	}
	switch op {
	case nir.IAdd, nir.ISub, nir.IMul, nir.INeg, nir.ULt, nir.UGe, nir.ILt, nir.IGe:
		return true
	}
	return false
}

func oneBitALU(b *nir.Builder, rule *aluRule, srcs []operand) nir.Value {
	b.Flags = 0 // what they promise is about another width
	bytes := make([]nir.Value, len(srcs))
	for i, src := range srcs {
		bytes[i] = b.B2I(src.Value, 8)
		if rule.form&signed != 0 {
			bytes[i] = b.INeg(bytes[i])
		}
	}
	return lowestBit(b, b.ALU(rule.to, bytes...))
}

func lowestBit(b *nir.Builder, v nir.Value) nir.Value {
	if v.Bits() == 1 {
		return v
	}
	return b.INe(b.IAnd(v, b.Imm(v.Bits(), 1)), b.Imm(v.Bits(), 0))
}
