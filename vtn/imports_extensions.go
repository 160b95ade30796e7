package vtn

import (
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// A producer leaves the functions of an extension that is newer than itself as imports.

// packedDots are the functions of cl_khr_integer_dot_product on packed bytes.
var packedDots = [...]struct {
	suffix string
	rule   dotRule
}{
	{"uu_uint", dotRule{x: nir.U2U, y: nir.U2U, accumulate: nir.UAddSat}},
	{"ss_int", dotRule{x: nir.I2I, y: nir.I2I, accumulate: nir.IAddSat}},
	{"us_int", dotRule{x: nir.U2U, y: nir.I2I, accumulate: nir.IAddSat}},
	{"su_int", dotRule{x: nir.I2I, y: nir.U2U, accumulate: nir.IAddSat}},
}

func (t *translator) callPackedDot(c builtInCall) bool {
	function, suffix, _ := strings.Cut(c.Name, "_4x8packed_")
	for _, row := range packedDots {
		switch {
		case row.suffix != suffix:
			continue
		case function == "dot" && len(c.args) == 2:
			row.rule.accumulate = 0
		case function != "dot_acc_sat" || len(c.args) != 3:
			return false
		}
		t.integerDot(t.standIn(spirv.OpSDotAccSat, c.args...), &row.rule)
		return true
	}
	return false
}

var clockScopes = [...]struct {
	name  string
	scope nir.Scope
}{{"device", nir.ScopeDevice}, {"work_group", nir.ScopeWorkgroup}, {"sub_group", nir.ScopeSubgroup}}

// callClock takes the functions of cl_khr_kernel_clock.
func (t *translator) callClock(c builtInCall) bool {
	name, ok := strings.CutPrefix(c.Name, "clock_read_")
	for _, row := range clockScopes {
		if ok && len(c.args) == 0 && row.name == strings.TrimPrefix(name, "hilo_") {
			t.readClock(row.scope)
			return true
		}
	}
	return false
}

// uniformOperations are those of cl_khr_work_group_uniform_arithmetic.
var uniformOperations = [...]struct {
	name           string
	integer, float nir.Op
}{{"mul", nir.IMul, nir.FMul}, {"and", nir.IAnd, 0}, {"or", nir.IOr, 0}, {"xor", nir.IXor, 0}}

// collectives begin those functions' names. A [spirv.GroupOperation] is the index.
var collectives = [...]string{
	spirv.GroupOperationReduce:        "work_group_reduce_",
	spirv.GroupOperationInclusiveScan: "work_group_scan_inclusive_",
	spirv.GroupOperationExclusiveScan: "work_group_scan_exclusive_",
}

func (t *translator) callCollective(c builtInCall) bool {
	kind := slices.IndexFunc(collectives[:], func(prefix string) bool { return strings.HasPrefix(c.Name, prefix) })
	if kind < 0 || len(c.Params) != 1 || c.Params[0] != (clc.Type{Base: c.Params[0].Base}) {
		return false
	}
	name, logical := strings.CutPrefix(c.Name[len(collectives[kind]):], "logical_")
	for _, row := range uniformOperations {
		op := row.integer
		if c.Params[0].Base.IsFloat() {
			op = row.float
		}
		switch {
		case row.name != name || op == 0 || logical && name == "mul":
			continue
		case logical:
			t.defineTruth(t.collect(spirv.GroupOperation(kind), nir.ScopeWorkgroup, op, t.truth(c.args[0])))
		default:
			t.define(t.collect(spirv.GroupOperation(kind), nir.ScopeWorkgroup, op, t.value(c.args[0])))
		}
		return true
	}
	return false
}
