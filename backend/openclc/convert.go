package openclc

import "github.com/spv2nir/spv2nir/nir"

// conversionClasses has what each conversion takes and gives.
var conversionClasses = [nir.MaxOps]struct{ from, to class }{
	nir.I2I: {signed, signed},
	nir.U2U: {unsigned, unsigned},
	nir.I2U: {signed, unsigned},
	nir.U2I: {unsigned, signed},
	nir.I2F: {signed, floating},
	nir.U2F: {unsigned, floating},
	nir.F2F: {floating, floating},
	nir.F2I: {floating, signed},
	nir.F2U: {floating, unsigned},
	nir.B2I: {truth, unsigned},
	nir.B2F: {truth, floating},
}

func roundingSuffix(flags nir.Flags) string {
	switch flags.Rounding() {
	case nir.RoundEven:
		return "_rte"
	case nir.RoundZero:
		return "_rtz"
	case nir.RoundUp:
		return "_rtp"
	case nir.RoundDown:
		return "_rtn"
	}
	return ""
}

func (w *body) convertedType(v nir.Value) ctype {
	switch to := conversionClasses[v.Op()].to; {
	case to == floating && v.Bits() == 16:
		return w.float(v.Shape())
	case to != unknown:
		return typeOf(to, v.Shape())
	}
	return typeOf(unsigned, v.Shape())
}

func (w *body) conversion(t ctype, v nir.Value) expr {
	op, src := v.Op(), v.Src(0)
	classes := conversionClasses[op]
	rounding := roundingSuffix(v.Flags())
	switch {
	case classes.to == unknown:
		return w.refuseOp(op)
	case op == nir.F2F:
		return w.resizeFloat(t, w.floatOperand(src), rounding)
	case classes.from == truth && t.isVector():
		return call(t, "convert_"+w.spell(t), prefixed("-", w.value(src)))
	}
	x := w.number(classes.from, src)
	w.spell(x.typ) // the device may lack it
	var suffix string
	if v.Flags()&nir.Saturate != 0 || op == nir.I2U || op == nir.U2I {
		suffix = "_sat"
	}
	// A cast of a float that is out of range is undefined, where the built-in only gives any number.
	if suffix+rounding != "" || classes.from == floating {
		return call(t, "convert_"+w.spell(t)+suffix+rounding, x)
	}
	return w.convert(t, x)
}

// floatOperand returns a source that is a float. A half is a ushort where nothing is computed with it.
func (w *body) floatOperand(v nir.Value) expr {
	if v.Bits() == 16 {
		return w.operand(w.float(v.Shape()), v)
	}
	x := w.number(floating, v)
	w.spell(x.typ) // the device may lack it
	return x
}

// resizeFloat changes the precision of x. Halves that are held as ushort go through the loads and
// stores of half, which every device has.
func (f *file) resizeFloat(t ctype, x expr, rounding string) expr {
	lanes := laneSuffix(t.lanes())
	if x.typ.bits() == t.bits() {
		return x
	}
	if x.typ.class != floating {
		floats, bits := t.resized(floating, 32), f.aliasing(x.typ, 0)
		load := "return vload_half" + lanes + "(0, (private half *)&x);"
		x = call(floats, f.helper(f.spell(floats), "from_half"+lanes, bits+" x", load), x)
	}
	switch {
	case t.class != floating:
		from := f.spell(x.typ)
		store := f.aliasing(t, 0) + " bits;\nvstore_half" + lanes + rounding + "(x, 0, (private half *)&bits);\nreturn bits;"
		return call(t, f.helper(f.spell(t), from+"_to_half"+rounding, from+" x", store), x)
	case rounding != "" && t.bits() < x.typ.bits():
		return call(t, "convert_"+f.spell(t)+rounding, x)
	}
	return f.convert(t, x)
}
