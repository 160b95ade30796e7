package vtn

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/internal/grammar"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// In LLVM an instruction is a call of a function named after it: __spirv_ControlBarrier,
// __spirv_ocl_fmax, __spirv_BuiltInWorkgroupId. SYCL is written in these, and a producer that does
// not know one leaves it as an import. The arguments are the operands, with constants for literals.

const spirvPrefix = "__spirv_"

// spirvFriendly takes those functions. Their parameters may be any C++ types, so only the name is read.
func (c importedCall) spirvFriendly(symbol string) bool {
	name, ok := strings.CutPrefix(unqualifiedName(symbol), spirvPrefix)
	if !ok {
		return false
	}
	if name, ok := strings.CutPrefix(name, "ocl_"); ok {
		name, _, _ = strings.Cut(name, "_R") // the type of the result
		entry := entryNamed(grammar.CL, name)
		return entry != nil && c.translateAsCL(spirv.CLOp(entry.Value), c.operandsFor(entry.Operands)...)
	}
	name, suffixes, _ := strings.Cut(name, "_")
	if builtIn, ok := builtInNamed(name); ok {
		return c.spirvBuiltIn(builtIn, suffixes)
	}
	entry := entryNamed(grammar.Core, "Op"+name)
	return entry != nil && c.coreInstruction(entry, suffixes)
}

// unqualifiedName returns the name in the symbol of a C++ function outside any namespace, and any other symbol as it is.
func unqualifiedName(symbol string) string {
	rest, mangled := strings.CutPrefix(symbol, "_Z")
	name := strings.TrimLeft(rest, "0123456789")
	length, err := strconv.Atoi(rest[:len(rest)-len(name)])
	if !mangled || err != nil || length > len(name) {
		return symbol
	}
	return name[:length]
}

func entryNamed(table grammar.Table, name string) *grammar.Entry {
	if i := slices.IndexFunc(table, func(e grammar.Entry) bool { return e.Name == name }); i >= 0 {
		return &table[i]
	}
	return nil
}

// builtInNamed returns the built-in variable that is called name, with or without "BuiltIn" before it.
func builtInNamed(name string) (spirv.BuiltIn, bool) {
	entry := entryNamed(grammar.KindBuiltIn.Info().Enumerants, strings.TrimPrefix(name, "BuiltIn"))
	if entry == nil {
		return 0, false
	}
	return spirv.BuiltIn(entry.Value), true
}

// builtInOf returns the built-in that the variable id is: by its decoration, or by the name that it is imported under.
func (m *Module) builtInOf(id spirv.ID) (spirv.BuiltIn, bool) {
	if dec, ok := m.decoration(id, spirv.DecorationBuiltIn); ok {
		return spirv.BuiltIn(dec.param()), true
	}
	if dec, ok := m.decoration(id, spirv.DecorationLinkageAttributes); ok {
		if name, linkage := linkageOf(dec); linkage == nir.Import && strings.HasPrefix(name, spirvPrefix+"BuiltIn") {
			return builtInNamed(name[len(spirvPrefix):])
		}
	}
	return 0, false
}

// spirvBuiltIn takes the dimension from the argument, or from the suffix x, y or z.
func (c importedCall) spirvBuiltIn(builtIn spirv.BuiltIn, suffix string) bool {
	if suffix == "" {
		return c.readBuiltIn(builtIn)
	}
	dimension := slices.Index([]string{"x", "y", "z"}, suffix)
	if dimension < 0 || len(c.args) != 0 {
		return false
	}
	c.define(builtInLane(c.b, builtIn, c.resultShape().Bits(), c.b.Imm32(dimension)))
	return true
}

func (c importedCall) coreInstruction(entry *grammar.Entry, suffixes string) bool {
	op := spirv.Op(entry.Value)
	if shapesFunction(op) {
		return false
	}
	i := slices.IndexFunc(conversionRules[:], func(rule conversionRule) bool { return rule.from == op })
	if i >= 0 && len(c.args) == 1 {
		var flags nir.Flags
		for suffix := range strings.SplitSeq(suffixes, "_") {
			flags |= conversionFlag(suffix)
		}
		c.bind(c.convert(conversionRules[i].to, c.operand(c.args[0]), c.dataType(c.in.ResultType()), flags))
		return true
	}
	places := entry.Operands
	if hasResult(op) {
		places = places[min(2, len(places)):]
	}
	return c.translateAs(op, c.operandsFor(places)...)
}

// shapesFunction reports whether op is part of a function's frame, so that no call can stand for it.
func shapesFunction(op spirv.Op) bool {
	return spirv.OpPhi <= op && op <= spirv.OpUnreachable || op == spirv.OpLoopControlINTEL ||
		op == spirv.OpFunctionCall || op == spirv.OpVariable || op == spirv.OpUntypedVariableKHR
}

func hasResult(op spirv.Op) bool {
	places := grammar.Core.Find(uint32(op)).Operands
	return len(places) > 0 && places[0].Kind == grammar.KindIdResultType
}

// operandsFor returns the call's arguments, with the values of those that are literals in the given places.
func (c importedCall) operandsFor(places []grammar.Operand) []spirv.ID {
	operands := slices.Clone(c.args)
	if len(places) == 0 {
		return operands
	}
	for i, id := range operands {
		// What follows the last place repeats it, or is its parameters: ids only after image operands.
		kind := places[min(i, len(places)-1)].Kind
		if kind.Info().Category != grammar.ID && (i < len(places) || kind != grammar.KindImageOperands) {
			operands[i] = spirv.ID(c.constUint(id))
		}
	}
	return operands
}
