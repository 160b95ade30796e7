package rules

import "github.com/spv2nir/spv2nir/nir"

// The ops that rules speak of.

type (
	unary   = func(x *term) *term
	binary  = func(x, y *term) *term
	ternary = func(x, y, z *term) *term
)

func ineg(x *term) *term       { return instruction(nir.INeg, x) }
func iabs(x *term) *term       { return instruction(nir.IAbs, x) }
func inot(x *term) *term       { return instruction(nir.INot, x) }
func bitCount(x *term) *term   { return instruction(nir.BitCount, x) }
func uctz(x *term) *term       { return instruction(nir.UCtz, x) }
func unpackLow(x *term) *term  { return instruction(nir.Unpack64Low, x) }
func unpackHigh(x *term) *term { return instruction(nir.Unpack64High, x) }
func fneg(x *term) *term       { return instruction(nir.FNeg, x) }
func fabs(x *term) *term       { return instruction(nir.FAbs, x) }
func i2i(x *term) *term        { return instruction(nir.I2I, x) }
func u2u(x *term) *term        { return instruction(nir.U2U, x) }
func b2i(x *term) *term        { return instruction(nir.B2I, x) }
func f2f(x *term) *term        { return instruction(nir.F2F, x) }

func iadd(x, y *term) *term     { return instruction(nir.IAdd, x, y) }
func isub(x, y *term) *term     { return instruction(nir.ISub, x, y) }
func imul(x, y *term) *term     { return instruction(nir.IMul, x, y) }
func idiv(x, y *term) *term     { return instruction(nir.IDiv, x, y) }
func udiv(x, y *term) *term     { return instruction(nir.UDiv, x, y) }
func irem(x, y *term) *term     { return instruction(nir.IRem, x, y) }
func imod(x, y *term) *term     { return instruction(nir.IMod, x, y) }
func umod(x, y *term) *term     { return instruction(nir.UMod, x, y) }
func imin(x, y *term) *term     { return instruction(nir.IMin, x, y) }
func imax(x, y *term) *term     { return instruction(nir.IMax, x, y) }
func umin(x, y *term) *term     { return instruction(nir.UMin, x, y) }
func umax(x, y *term) *term     { return instruction(nir.UMax, x, y) }
func imulHigh(x, y *term) *term { return instruction(nir.IMulHigh, x, y) }
func umulHigh(x, y *term) *term { return instruction(nir.UMulHigh, x, y) }
func iaddSat(x, y *term) *term  { return instruction(nir.IAddSat, x, y) }
func uaddSat(x, y *term) *term  { return instruction(nir.UAddSat, x, y) }
func iand(x, y *term) *term     { return instruction(nir.IAnd, x, y) }
func ior(x, y *term) *term      { return instruction(nir.IOr, x, y) }
func ixor(x, y *term) *term     { return instruction(nir.IXor, x, y) }
func ishl(x, y *term) *term     { return instruction(nir.IShl, x, y) }
func ishr(x, y *term) *term     { return instruction(nir.IShr, x, y) }
func ushr(x, y *term) *term     { return instruction(nir.UShr, x, y) }
func urol(x, y *term) *term     { return instruction(nir.URol, x, y) }
func pack(x, y *term) *term     { return instruction(nir.Pack64, x, y) }
func ieq(x, y *term) *term      { return instruction(nir.IEq, x, y) }
func ine(x, y *term) *term      { return instruction(nir.INe, x, y) }
func ilt(x, y *term) *term      { return instruction(nir.ILt, x, y) }
func ige(x, y *term) *term      { return instruction(nir.IGe, x, y) }
func ult(x, y *term) *term      { return instruction(nir.ULt, x, y) }
func uge(x, y *term) *term      { return instruction(nir.UGe, x, y) }
func feq(x, y *term) *term      { return instruction(nir.FEq, x, y) }
func fneu(x, y *term) *term     { return instruction(nir.FNeU, x, y) }
func flt(x, y *term) *term      { return instruction(nir.FLt, x, y) }
func fge(x, y *term) *term      { return instruction(nir.FGe, x, y) }
func fadd(x, y *term) *term     { return instruction(nir.FAdd, x, y) }
func fsub(x, y *term) *term     { return instruction(nir.FSub, x, y) }
func fmul(x, y *term) *term     { return instruction(nir.FMul, x, y) }
func fdiv(x, y *term) *term     { return instruction(nir.FDiv, x, y) }

func bcsel(x, y, z *term) *term            { return instruction(nir.BCSel, x, y, z) }
func bitfieldSelect(x, y, z *term) *term   { return instruction(nir.BitfieldSelect, x, y, z) }
func ffma(x, y, z *term) *term             { return instruction(nir.FFma, x, y, z) }
func imad(x, y, z *term) *term             { return instruction(nir.IMad, x, y, z) }
func iadd3(x, y, z *term) *term            { return instruction(nir.IAdd3, x, y, z) }
func ishlAdd(x, y, z *term) *term          { return instruction(nir.IShlAdd, x, y, z) }
func umadWide(x, y, z *term) *term         { return instruction(nir.UMadWide, x, y, z) }
func imadWide(x, y, z *term) *term         { return instruction(nir.IMadWide, x, y, z) }
func ubitfieldExtract(x, y, z *term) *term { return instruction(nir.UBitfieldExtract, x, y, z) }
func ibitfieldExtract(x, y, z *term) *term { return instruction(nir.IBitfieldExtract, x, y, z) }
func byteSwap(x *term) *term               { return instruction(nir.ByteSwap, x) }

// The conversions between words of 32 bits and longs of 64.
func low(x *term) *term        { return u2u(x).sized(32) }
func zeroExtend(x *term) *term { return u2u(x).sized(64) }
func signExtend(x *term) *term { return i2i(x).sized(64) }

// word and long fix the size of a term.
func word(t *term) *term { return t.sized(32) }
func long(t *term) *term { return t.sized(64) }
