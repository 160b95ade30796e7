package vtn

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/internal/grammar"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// OpenCL C's functions of numbers: those of OpenCL.std, conversions and tests. A program may have
// overloads of its own, so only the parameters that OpenCL C declares count.

// A parameterRule says whether p can be a parameter of the overload for the type gentype.
type parameterRule func(p, gentype clc.Type) bool

func same(p, gentype clc.Type) bool         { return p == gentype }
func sameOrScalar(p, gentype clc.Type) bool { return p == gentype || p == clc.Type{Base: gentype.Base} }
func anyInteger(p, _ clc.Type) bool         { return isNumber(p) && !p.Base.IsFloat() }
func anyPointer(p, _ clc.Type) bool         { return p.Pointer }

// parameterRules returns the rules of a function whose parameters are not all of one type, or nil.
func parameterRules(name string) []parameterRule {
	switch name {
	case "fmax", "fmin", "max", "min":
		return []parameterRule{same, sameOrScalar}
	case "clamp":
		return []parameterRule{same, sameOrScalar, sameOrScalar}
	case "mix":
		return []parameterRule{same, same, sameOrScalar}
	case "step":
		return []parameterRule{sameOrScalar, same}
	case "smoothstep":
		return []parameterRule{sameOrScalar, sameOrScalar, same}
	case "ldexp", "pown", "rootn", "upsample", "shuffle":
		return []parameterRule{same, anyInteger}
	case "select", "shuffle2":
		return []parameterRule{same, same, anyInteger}
	case "fract", "frexp", "lgamma_r", "modf", "sincos":
		return []parameterRule{same, anyPointer}
	case "remquo":
		return []parameterRule{same, same, anyPointer}
	}
	return nil
}

// isOverloadFor reports whether the call's parameters are those that its function has for gentype.
func (c importedCall) isOverloadFor(gentype clc.Type) bool {
	rules := parameterRules(c.Name)
	if rules == nil {
		rules = slices.Repeat([]parameterRule{same}, len(c.Params))
	}
	return isNumber(gentype) && slices.EqualFunc(c.Params, rules, func(p clc.Type, fits parameterRule) bool { return fits(p, gentype) })
}

func (c importedCall) openCLStd() bool {
	gentype := c.Params[0]
	if c.Name == "prefetch" && gentype.Pointer {
		return c.translateAsCL(spirv.CLOpPrefetch, c.args...)
	}
	if c.Name == "step" || c.Name == "smoothstep" {
		gentype = c.Params[len(c.Params)-1]
	}
	entry := entryNamed(grammar.CL, instructionName(c.Name, gentype))
	return entry != nil && c.isOverloadFor(gentype) && c.translateAsCL(spirv.CLOp(entry.Value), c.args...)
}

// instructionName returns what OpenCL.std calls a function's overload for gentype. If there is no
// such overload, no instruction has the name that it returns.
func instructionName(function string, gentype clc.Type) string {
	isFloat, possible := gentype.Base.IsFloat(), true
	switch function {
	case "select", "bitselect", "shuffle", "shuffle2":
		return function
	case "clz", "ctz", "popcount", "rotate", "nan":
		if isFloat {
			return ""
		}
		return function
	case "fclamp", "fmax_common", "fmin_common":
		possible = false
	case "cross":
		possible = gentype.Lanes == 3 || gentype.Lanes == 4
	case "length", "distance", "normalize", "fast_length", "fast_distance", "fast_normalize":
		possible = gentype.Lanes <= 4
	}
	switch {
	case !possible:
		return ""
	case gentype.Base.IsSigned():
		return "s_" + function
	case !isFloat:
		return "u_" + function
	case function == "max" || function == "min":
		return "f" + function + "_common"
	case function == "clamp":
		return "fclamp"
	}
	return function
}

// cutLanes splits a name like "float4" before its number of lanes, which is 1 if it has none.
func cutLanes(name string) (stem string, lanes int) {
	stem = strings.TrimRight(name, "0123456789")
	lanes, err := strconv.Atoi(name[len(stem):])
	if err != nil {
		return name, 1
	}
	return stem, lanes
}

// cutRounding splits a name before a last part like "_rtz".
func cutRounding(name string) (stem string, mode spirv.FPRoundingMode, found bool) {
	for mode, suffix := range roundingSuffixes {
		if stem, ok := strings.CutSuffix(name, "_"+suffix); ok {
			return stem, spirv.FPRoundingMode(mode), true
		}
	}
	return name, 0, false
}

var roundingSuffixes = [...]string{
	spirv.FPRoundingModeRTE: "rte", spirv.FPRoundingModeRTZ: "rtz", spirv.FPRoundingModeRTP: "rtp", spirv.FPRoundingModeRTN: "rtn",
}

// conversionFlag returns what a part of a conversion's name, such as "sat" or "rtz", asks for.
func conversionFlag(suffix string) nir.Flags {
	if mode := slices.Index(roundingSuffixes[:], suffix); mode >= 0 {
		return roundingFlag(spirv.FPRoundingMode(mode))
	}
	if suffix == "sat" {
		return nir.Saturate
	}
	return 0
}

// vectorAccess takes the families of vload and vstore.
func (c importedCall) vectorAccess() bool {
	name, mode, rounded := cutRounding(c.Name)
	name, lanes := cutLanes(name)
	isLoad := strings.HasPrefix(name, "vload")
	if !isLoad && !strings.HasPrefix(name, "vstore") || !c.Params[len(c.Params)-1].Pointer {
		return false
	}
	operands := slices.Clone(c.args)
	if lanes > 1 || !strings.HasSuffix(name, "load_half") && !strings.HasSuffix(name, "store_half") {
		name += "n"
		if isLoad {
			operands = append(operands, spirv.ID(lanes))
		}
	}
	if rounded {
		name += "_r"
		operands = append(operands, spirv.ID(mode))
	}
	entry := entryNamed(grammar.CL, name)
	return entry != nil && c.translateAsCL(spirv.CLOp(entry.Value), operands...)
}

// conversionFunction takes the likes of convert_uchar4_sat_rtz.
func (c importedCall) conversionFunction() bool {
	name, ok := strings.CutPrefix(c.Name, "convert_")
	from := c.Params[0]
	if !ok || len(c.Params) != 1 || !isNumber(from) {
		return false
	}
	name, mode, rounded := cutRounding(name)
	name, saturated := strings.CutSuffix(name, "_sat")
	for to := clc.Char; to <= clc.Double; to++ {
		if name != clc.Vector(to, from.Lanes).String() || saturated && to.IsFloat() {
			continue
		}
		var flags nir.Flags
		if saturated {
			flags |= nir.Saturate
		}
		if rounded && (from.Base.IsFloat() || to.IsFloat()) {
			flags |= roundingFlag(mode)
		}
		op := conversionOp(from.Base, to, saturated)
		c.bind(c.convert(op, c.operand(c.args[0]), c.dataType(c.in.ResultType()), flags))
		return true
	}
	return false
}

func conversionOp(from, to clc.Base, saturated bool) nir.Op {
	switch {
	case from.IsFloat():
		return byBase(to, nir.F2U, nir.F2I, nir.F2F)
	case to.IsFloat():
		return byBase(from, nir.U2F, nir.I2F, 0)
	case saturated && from.IsSigned() != to.IsSigned():
		return byBase(from, nir.U2I, nir.I2U, 0)
	}
	return byBase(from, nir.U2U, nir.I2I, 0)
}

// byBase picks what suits a type of number.
func byBase[T nir.Op | nir.Atomic | spirv.Op](base clc.Base, unsigned, signed, float T) T {
	switch {
	case base.IsFloat():
		return float
	case base.IsSigned():
		return signed
	}
	return unsigned
}

var relationals = [...]struct {
	name     string
	operands int
	op       spirv.Op
}{
	{"isequal", 2, spirv.OpFOrdEqual},
	{"isnotequal", 2, spirv.OpFUnordNotEqual},
	{"isgreater", 2, spirv.OpFOrdGreaterThan},
	{"isgreaterequal", 2, spirv.OpFOrdGreaterThanEqual},
	{"isless", 2, spirv.OpFOrdLessThan},
	{"islessequal", 2, spirv.OpFOrdLessThanEqual},
	{"islessgreater", 2, spirv.OpFOrdNotEqual},
	{"isordered", 2, spirv.OpOrdered},
	{"isunordered", 2, spirv.OpUnordered},
	{"isfinite", 1, spirv.OpIsFinite},
	{"isinf", 1, spirv.OpIsInf},
	{"isnan", 1, spirv.OpIsNan},
	{"isnormal", 1, spirv.OpIsNormal},
	{"signbit", 1, spirv.OpSignBitSet},
}

// relational takes the tests of floats, and any and all. True is 1 as a scalar, and -1 as a lane.
func (c importedCall) relational() bool {
	gentype := c.Params[0]
	switch {
	case !c.isOverloadFor(gentype):
		return false
	case c.Name == "any" && gentype.Base.IsSigned():
		return c.translateAs(spirv.OpAny, c.args...)
	case c.Name == "all" && gentype.Base.IsSigned():
		return c.translateAs(spirv.OpAll, c.args...)
	}
	for _, row := range relationals {
		if row.name != c.Name || row.operands != len(c.args) || !gentype.Base.IsFloat() {
			continue
		}
		truth := c.test(row.op, c.operand(c.args[0]), c.operand(c.args[len(c.args)-1]))
		if truth.Lanes() == 1 {
			c.defineTruth(truth)
		} else {
			c.define(c.b.INeg(c.b.B2I(truth, c.resultShape().Bits())))
		}
		return true
	}
	return false
}

// test returns the boolean result of a comparison, or of one of the floatTests.
func (c importedCall) test(op spirv.Op, x, y operand) nir.Value {
	checkClass(x.typ, nir.ClassFloat)
	checkClass(y.typ, nir.ClassFloat)
	if i := slices.IndexFunc(floatTests[:], func(test floatTest) bool { return test.op == op }); i >= 0 {
		return floatTests[i].ask(c.b, x.Value, y.Value)
	}
	i := slices.IndexFunc(aluRules[:], func(rule aluRule) bool { return rule.from == op })
	return c.applyALU(&aluRules[i], x.typ, []operand{x, y})
}

// dot takes the dot product of floats, and those of cl_khr_integer_dot_product on vectors of bytes.
func (c importedCall) dot() bool {
	accumulates := c.Name == "dot_acc_sat" && len(c.args) == 3
	if !accumulates && (c.Name != "dot" || len(c.args) != 2) {
		return false
	}
	x, y := c.Params[0], c.Params[1]
	if x.Base.IsFloat() {
		return x.Lanes <= 4 && c.isOverloadFor(x) && c.translateAs(spirv.OpDot, c.args...)
	}
	isBytes := func(t clc.Type) bool { return t == clc.Vector(clc.Char, 4) || t == clc.Vector(clc.UChar, 4) }
	if !isBytes(x) || !isBytes(y) {
		return false
	}
	c.integerDotOf(x.Base.IsSigned(), y.Base.IsSigned())
	return true
}

// packedDot takes that extension's functions on packed bytes, whose names give the signs.
func (c importedCall) packedDot() bool {
	function, signs, _ := strings.Cut(c.Name, "_4x8packed_")
	known := function == "dot" && len(c.args) == 2 || function == "dot_acc_sat" && len(c.args) == 3
	if !known || !slices.Contains([]string{"uu_uint", "ss_int", "us_int", "su_int"}, signs) {
		return false
	}
	c.integerDotOf(signs[0] == 's', signs[1] == 's')
	return true
}

func (c importedCall) integerDotOf(xSigned, ySigned bool) {
	rule := dotRule{x: nir.U2U, y: nir.U2U, accumulate: nir.UAddSat}
	if xSigned {
		rule.x, rule.accumulate = nir.I2I, nir.IAddSat
	}
	if ySigned {
		rule.y, rule.accumulate = nir.I2I, nir.IAddSat
	}
	if len(c.args) == 2 {
		rule.accumulate = 0
	}
	c.integerDot(c.standIn(spirv.OpSDotAccSat, c.args...), &rule)
}
