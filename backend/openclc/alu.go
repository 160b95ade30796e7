package openclc

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/nir"
)

// An aluRule says how an ALU op is written. It has an operator, a built-in or a formula. A rule
// with both an operator and a formula divides, and has the operator for a divisor that is harmless.
type aluRule struct {
	operands class
	result   class // if it is not that of the operands
	operator string
	builtin  string
	// formula is the body of a function of x and y. In it $T is their type, and $U its unsigned one.
	// It serves scalars and vectors alike, so its constants are cast, and its results too.
	formula string
}

const (
	isHarmful = "y == ($T)0 || y == ($T)-1"
	negated   = "as_$T(($U)(($U)0 - as_$U(x)))"
)

var aluRules = [nir.MaxOps]aluRule{
	nir.IAdd: {operands: unsigned, operator: "+"},
	nir.ISub: {operands: unsigned, operator: "-"},
	nir.IMul: {operands: unsigned, operator: "*"},
	nir.INeg: {operands: unsigned, operator: "-"},
	nir.INot: {operands: unsigned, operator: "~"},
	nir.IAnd: {operands: unsigned, operator: "&"},
	nir.IOr:  {operands: unsigned, operator: "|"},
	nir.IXor: {operands: unsigned, operator: "^"},
	nir.IShl: {operands: unsigned, operator: "<<"},
	nir.UShr: {operands: unsigned, operator: ">>"},
	nir.IShr: {operands: signed, operator: ">>"},

	nir.UDiv: {operands: unsigned, operator: "/", formula: "$T q = x / (y == ($T)0 ? ($T)1 : y);\nreturn y == ($T)0 ? ($T)0 : q;"},
	nir.UMod: {operands: unsigned, operator: "%", formula: "return x % (y == ($T)0 ? ($T)1 : y);"},
	nir.IRem: {operands: signed, operator: "%", formula: "return x % (" + isHarmful + " ? ($T)1 : y);"},
	nir.IDiv: {operands: signed, operator: "/", formula: "$T q = x / (" + isHarmful + " ? ($T)1 : y);\n" +
		"return y == ($T)0 ? ($T)0 : y == ($T)-1 ? " + negated + " : q;"},
	nir.IMod: {operands: signed, formula: "$T r = x % (" + isHarmful + " ? ($T)1 : y);\n" +
		"return r + (r != ($T)0 && (r ^ y) < ($T)0 ? y : ($T)0);"},

	nir.IAbs:       {operands: signed, formula: "return x < ($T)0 ? " + negated + " : x;"},
	nir.UAddCarry:  {operands: unsigned, formula: "return ($T)(x + y) < x ? ($T)1 : ($T)0;"},
	nir.USubBorrow: {operands: unsigned, formula: "return x < y ? ($T)1 : ($T)0;"},
	nir.UCtz:       {operands: unsigned, formula: "return popcount(($T)(~x & (x - ($T)1)));"},
	nir.BitfieldReverse: {operands: unsigned, formula: "$T r = ($T)0;\n" +
		"for (int i = 0; i < $BITS; i++, x >>= 1)\n\tr = r << 1 | (x & ($T)1);\nreturn r;"},

	nir.IMin:     {operands: signed, builtin: "min"},
	nir.IMax:     {operands: signed, builtin: "max"},
	nir.UMin:     {operands: unsigned, builtin: "min"},
	nir.UMax:     {operands: unsigned, builtin: "max"},
	nir.IMulHigh: {operands: signed, builtin: "mul_hi"},
	nir.UMulHigh: {operands: unsigned, builtin: "mul_hi"},
	nir.IAddSat:  {operands: signed, builtin: "add_sat"},
	nir.UAddSat:  {operands: unsigned, builtin: "add_sat"},
	nir.ISubSat:  {operands: signed, builtin: "sub_sat"},
	nir.USubSat:  {operands: unsigned, builtin: "sub_sat"},
	nir.IHAdd:    {operands: signed, builtin: "hadd"},
	nir.UHAdd:    {operands: unsigned, builtin: "hadd"},
	nir.IRHAdd:   {operands: signed, builtin: "rhadd"},
	nir.URHAdd:   {operands: unsigned, builtin: "rhadd"},
	nir.UAbsISub: {operands: signed, result: unsigned, builtin: "abs_diff"},
	nir.UAbsUSub: {operands: unsigned, builtin: "abs_diff"},
	nir.URol:     {operands: unsigned, builtin: "rotate"},
	nir.BitCount: {operands: unsigned, builtin: "popcount"},
	nir.UClz:     {operands: unsigned, builtin: "clz"},

	nir.IEq:  {operands: unsigned, operator: "=="},
	nir.INe:  {operands: unsigned, operator: "!="},
	nir.ILt:  {operands: signed, operator: "<"},
	nir.IGe:  {operands: signed, operator: ">="},
	nir.ULt:  {operands: unsigned, operator: "<"},
	nir.UGe:  {operands: unsigned, operator: ">="},
	nir.FEq:  {operands: floating, operator: "=="},
	nir.FNeU: {operands: floating, operator: "!="},
	nir.FLt:  {operands: floating, operator: "<"},
	nir.FGe:  {operands: floating, operator: ">="},

	nir.FAdd:       {operands: floating, operator: "+"},
	nir.FSub:       {operands: floating, operator: "-"},
	nir.FMul:       {operands: floating, operator: "*"},
	nir.FDiv:       {operands: floating, operator: "/"},
	nir.FNeg:       {operands: floating, operator: "-"},
	nir.FFma:       {operands: floating, builtin: "fma"},
	nir.FAbs:       {operands: floating, builtin: "fabs"},
	nir.FMin:       {operands: floating, builtin: "fmin"},
	nir.FMax:       {operands: floating, builtin: "fmax"},
	nir.FFloor:     {operands: floating, builtin: "floor"},
	nir.FCeil:      {operands: floating, builtin: "ceil"},
	nir.FTrunc:     {operands: floating, builtin: "trunc"},
	nir.FRoundEven: {operands: floating, builtin: "rint"},
	nir.FRem:       {operands: floating, builtin: "fmod"},
	nir.FSqrt:      {operands: floating, builtin: "sqrt"},
	nir.FRsq:       {operands: floating, builtin: "rsqrt"},
	nir.FSin:       {operands: floating, builtin: "sin"},
	nir.FCos:       {operands: floating, builtin: "cos"},
	nir.FExp2:      {operands: floating, builtin: "exp2"},
	nir.FLog2:      {operands: floating, builtin: "log2"},
	nir.FPow:       {operands: floating, builtin: "powr"},
	nir.Ldexp:      {operands: floating, builtin: "ldexp"},
	nir.FRcp:       {operands: floating, formula: "return ($T)1 / x;"},
	nir.FMod: {operands: floating, formula: "$T r = fmod(x, y);\n" +
		"return copysign(r != ($T)0 && (r < ($T)0) != (y < ($T)0) ? r + y : r, y);"},
}

// ruleFor returns the rule for v, as its flags and the device have it.
func (w *body) ruleFor(v nir.Value) aluRule {
	op := v.Op()
	rule := aluRules[op]
	switch op {
	case nir.IAdd, nir.ISub, nir.IMul, nir.INeg: // what C assumes of signed integers, the module has promised
		if v.Flags()&nir.NoSignedWrap != 0 && v.Bits() >= 32 {
			rule.operands = signed
		}
	case nir.FFma: // the one that is not exact comes from mad
		if w.options.Device.NoFMA && v.Bits() == 32 && v.Flags()&nir.Exact == 0 {
			rule.builtin = "mad"
		}
	case nir.FSin, nir.FCos, nir.FExp2, nir.FLog2, nir.FPow:
		if v.Bits() == 32 {
			rule.builtin = "native_" + rule.builtin
		}
	case nir.FDiv, nir.FSqrt, nir.FRsq: // the half_ functions keep the bound that the flag asks for
		if v.Bits() == 32 && v.Flags()&nir.Approx != 0 {
			rule.builtin = "half_" + cmp.Or(rule.builtin, "divide")
		}
	}
	if rule.result == unknown {
		rule.result = rule.operands
	}
	return rule
}

func (w *body) aluType(v nir.Value) ctype {
	switch rule := w.ruleFor(v); {
	case v.Op().IsConversion():
		return w.convertedType(v)
	case rule.result != unknown:
		return typeOf(rule.result, v.Shape())
	}
	return typeOf(unsigned, v.Shape())
}

func (w *body) alu(v nir.Value) expr {
	t := w.valueTypes[v.ID()]
	switch v.Op() {
	case nir.Mov:
		return w.operand(t, v.Src(0))
	case nir.Vec:
		return w.vector(t, w.sources(t.withLanes(1), v))
	case nir.BCSel:
		return w.selection(t, v)
	case nir.BitfieldSelect:
		x := w.sources(t, v)
		return call(t, "bitselect", x[2], x[1], x[0])
	case nir.Pack64:
		return call(t, "upsample", w.number(unsigned, v.Src(1)), w.number(unsigned, v.Src(0)))
	case nir.Unpack64Low:
		return w.convert(t, w.number(unsigned, v.Src(0)))
	case nir.Unpack64High:
		x := w.number(unsigned, v.Src(0))
		return w.convert(t, binary(x.typ, x, ">>", atom("32", t)))
	}
	rule := w.ruleFor(v)
	switch {
	case v.Op().IsConversion():
		return w.conversion(t, v)
	case rule.operands == unknown:
		return w.refuseOp(v.Op())
	case v.Op().ResultClass() == nir.ClassBool:
		return w.comparison(t, rule, v)
	}
	x := w.operands(rule.operands, v)
	switch {
	case rule.builtin != "":
		return call(t, rule.builtin, x...)
	case rule.formula != "" && (rule.operator == "" || !isHarmlessDivisor(v.Src(1))):
		return call(t, w.formula(v.Op().String(), rule.formula, x), x...)
	}
	return w.operation(t, rule.operator, x)
}

// sources returns all sources of v in one type.
func (w *body) sources(t ctype, v nir.Value) []expr {
	list := make([]expr, v.NumSrcs())
	for i, src := range v.Srcs() {
		list[i] = w.operand(t, src)
	}
	return list
}

// operands returns the sources of an op that computes on numbers of a class.
func (w *body) operands(c class, v nir.Value) []expr {
	t := typeOf(c, v.Src(0).Shape())
	w.spell(t) // the device may lack it
	switch v.Op() {
	case nir.IShl, nir.IShr, nir.UShr, nir.URol:
		return []expr{w.operand(t, v.Src(0)), w.shiftCount(t, v.Src(1))}
	case nir.Ldexp:
		return []expr{w.operand(t, v.Src(0)), w.number(signed, v.Src(1))}
	}
	return w.sources(t, v)
}

// shiftCount returns a count for shifting a value of type t. OpenCL C takes it modulo the bit size,
// as the IR does, but a small scalar is promoted first.
func (w *body) shiftCount(t ctype, count nir.Value) expr {
	mask := uint64(t.bits() - 1)
	if n, ok := count.Uint(); ok {
		return w.splat(t, n&mask)
	}
	x := w.number(unsigned, count)
	if t.bits() < 32 && !t.isVector() {
		x = binary(x.typ, x, "&", w.literal(x.typ, mask))
	}
	return w.convert(t, x)
}

// isHarmlessDivisor reports whether y is a constant that C can divide any number by.
func isHarmlessDivisor(y nir.Value) bool {
	n, ok := y.Int()
	return ok && n != 0 && n != -1
}

// operation applies an operator. Small scalars are computed as uint, where C would use an int that may overflow.
func (w *body) operation(t ctype, operator string, x []expr) expr {
	isSmall := !t.isVector() && (t.class == signed || t.class == unsigned) && t.bits() < 32
	if isSmall && operator == "*" {
		x[0] = w.cast(scalarOf(unsigned, 32), x[0])
	}
	var e expr
	switch {
	case len(x) == 2:
		e = binary(t, x[0], operator, x[1])
	case t.class == truth && !t.isVector():
		e = prefixed("!", x[0])
	default:
		e = prefixed(operator, x[0])
	}
	if isSmall {
		return w.cast(t, e)
	}
	return e
}

// formula returns the name of a helper that applies a formula to operands like x.
func (w *body) formula(name, formula string, x []expr) string {
	t := x[0].typ
	typ := w.spell(t)
	name += "_" + typ
	if w.declared["nir_"+name] {
		return "nir_" + name
	}
	params := typ + " x"
	if len(x) == 2 {
		params += ", " + typ + " y"
	}
	if t.class == signed {
		formula = strings.ReplaceAll(formula, "$U", w.spell(t.resized(unsigned, t.bits())))
	}
	return w.helper(typ, name, params, strings.NewReplacer("$T", typ, "$BITS", strconv.Itoa(t.bits())).Replace(formula))
}

func (w *body) comparison(t ctype, rule aluRule, v nir.Value) expr {
	var x []expr
	if common, ok := w.equalityType(v); ok {
		x = w.sources(common, v)
	} else {
		x = w.operands(rule.operands, v)
	}
	e := binary(t, x[0], rule.operator, x[1])
	if bits := x[0].typ.bits(); t.isVector() && bits != 1 && bits != 32 {
		return call(t, "convert_"+w.spell(t), e)
	}
	return e
}

// equalityType returns the type that both sides of an equality have already, which for pointers
// lets the driver compare with its own null.
func (w *body) equalityType(v nir.Value) (ctype, bool) {
	x, y := v.Src(0), v.Src(1)
	t := w.valueTypes[x.ID()].withLanes(x.Lanes())
	other := w.valueTypes[y.ID()].withLanes(y.Lanes())
	switch {
	case v.Op() != nir.IEq && v.Op() != nir.INe:
		return t, false
	case t.class == pointer:
		return t, !t.isVector() && (isZero(y) || other == t)
	}
	return t, t.class == signed
}

// selection chooses lane by lane, by a mask whose lanes are as wide as those chosen.
func (w *body) selection(t ctype, v nir.Value) expr {
	cond := w.value(v.Src(0))
	if t.isVector() && t.bits() != 1 && t.bits() != 32 {
		cond = w.convert(t.resized(signed, t.bits()), cond)
	}
	e := choose(cond, w.operand(t, v.Src(1)), w.operand(t, v.Src(2)))
	if t.class == pointer || !t.isVector() && t.class != truth && t.bits() < 32 { // the choice has a promoted type, or a plain one
		return w.cast(t, e)
	}
	return e
}
