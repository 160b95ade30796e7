package lower

import "github.com/spv2nir/spv2nir/nir"

// hasIntegersOf reports whether the ALU instruction v reads or gives something of that many bits that is no float.
func hasIntegersOf(v nir.Value, bits int) bool {
	op := v.Op()
	for i, src := range v.Srcs() {
		if src.Bits() == bits && op.SrcClass(i) != nir.ClassFloat {
			return true
		}
	}
	return v.Bits() == bits && op.ResultClass() != nir.ClassFloat
}

// computes reports whether op is an ALU op that does more than move lanes around.
func computes(op nir.Op) bool { return op.IsALU() && op != nir.Mov && op != nir.Vec }

// readsSigned reports whether the conversion op takes its source for a signed integer.
func readsSigned(op nir.Op) bool { return op == nir.I2I || op == nir.I2U || op == nir.I2F }

// givesSigned reports whether the result of the conversion op is a signed integer.
func givesSigned(op nir.Op) bool { return op == nir.I2I || op == nir.U2I || op == nir.F2I }

// resized extends or truncates an integer.
func resized(b *nir.Builder, x nir.Value, signed bool, bits int) nir.Value {
	if signed {
		return b.I2I(x, bits)
	}
	return b.U2U(x, bits)
}

// greatestInt returns the greatest integer of that many bits. The least signed one is its complement.
func greatestInt(signed bool, bits int) uint64 {
	if signed {
		bits--
	}
	return 1<<bits - 1
}

// clamped limits the integer x to the range of a type with the given sign and size.
func clamped(b *nir.Builder, x nir.Value, fromSigned, toSigned bool, bits int) nir.Value {
	greatest, least := greatestInt(toSigned, bits), nir.IMin
	switch {
	case !fromSigned:
		least = nir.UMin
	case !toSigned:
		x = b.IMax(x, b.Imm(x.Bits(), 0))
	case bits < x.Bits():
		x = b.IMax(x, b.Const(x.Bits(), ^greatest))
	}
	if greatest >= greatestInt(fromSigned, x.Bits()) {
		return x
	}
	return b.ALU(least, x, b.Const(x.Bits(), greatest))
}
