package headers

import (
	"slices"
)

// DPC++ writes two extensions of Intel's that are drafts, and so not in Khronos's grammar:
// SPV_INTEL_global_variable_decorations (revision 2) for a device_global, and
// SPV_INTEL_joint_matrix (revision 16) for a joint_matrix.

// addDrafts adds their instructions and enumerants to the core grammar.
func (g *Grammar) addDrafts() {
	const globals, matrices = "SPV_INTEL_global_variable_decorations", "SPV_INTEL_joint_matrix"
	const (
		decorations = "GlobalVariableDecorationsINTEL"
		checked     = "CooperativeMatrixCheckedInstructionsINTEL"
		prefetch    = "CooperativeMatrixPrefetchINTEL"
		packed      = "PackedCooperativeMatrixINTEL"
		invocation  = "CooperativeMatrixInvocationInstructionsINTEL"
		tf32        = "CooperativeMatrixTF32ComponentTypeINTEL"
		bfloat16    = "CooperativeMatrixBFloat16ComponentTypeINTEL"
	)
	capability := func(name string, value Number, extension string) {
		g.addEnumerant("Capability", Enumerant{Name: name, Value: value, Needs: Needs{Version: "None", Extensions: []string{extension}}})
	}
	capability(decorations, 6146, globals)
	capability(checked, 6192, matrices)
	capability(prefetch, 6411, matrices)
	capability(packed, 6434, matrices)
	capability(invocation, 6435, matrices)
	capability(tf32, 6436, matrices)
	capability(bfloat16, 6437, matrices)

	enumerant := func(kind, name string, value Number, capability string, parameters ...Operand) {
		g.addEnumerant(kind, Enumerant{Name: name, Value: value, Parameters: parameters, Needs: needs(capability)})
	}
	// The drafts' names have since been given to other numbers.
	number, text := Operand{Kind: "LiteralInteger"}, Operand{Kind: "LiteralString"}
	enumerant("Decoration", "DraftHostAccessINTEL", 6147, decorations, number, text)
	enumerant("Decoration", "DraftInitModeINTEL", 6148, decorations, number)
	enumerant("Decoration", "DraftImplementInCSRINTEL", 6149, decorations, number)
	enumerant("CooperativeMatrixLayout", "PackedINTEL", 2, packed)
	enumerant("CooperativeMatrixOperands", "MatrixAAndBTF32ComponentsINTEL", 0x20, tf32)
	enumerant("CooperativeMatrixOperands", "MatrixAAndBBFloat16ComponentsINTEL", 0x40, bfloat16)
	enumerant("CooperativeMatrixOperands", "MatrixCBFloat16ComponentsINTEL", 0x80, bfloat16)
	enumerant("CooperativeMatrixOperands", "MatrixResultBFloat16ComponentsINTEL", 0x100, bfloat16)

	instruction := func(name string, opcode int, capability string, operands ...[]Operand) {
		g.Instructions = append(g.Instructions, Instruction{Name: name, Opcode: opcode, Operands: slices.Concat(operands...), Needs: needs(capability)})
	}
	result := []Operand{{Kind: "IdResultType"}, {Kind: "IdResult"}}
	strideAndAccess := []Operand{{Kind: "IdRef", Name: "Stride", Quantifier: "?"}, {Kind: "MemoryAccess", Quantifier: "?"}}
	instruction("OpCooperativeMatrixLoadCheckedINTEL", 6193, checked,
		result, ids("Pointer", "X Offset", "Y Offset", "MemoryLayout", "Height", "Width"), strideAndAccess)
	instruction("OpCooperativeMatrixStoreCheckedINTEL", 6194, checked,
		ids("Pointer", "X Offset", "Y Offset", "Object", "MemoryLayout", "Height", "Width"), strideAndAccess)
	instruction("OpCooperativeMatrixConstructCheckedINTEL", 6195, checked, result, ids("X Offset", "Y Offset", "Height", "Width", "Value"))
	instruction("OpCooperativeMatrixGetElementCoordINTEL", 6440, invocation, result, ids("Matrix", "Index"))
	// Its operands differ between revisions, and being a hint it needs none but the first.
	instruction("OpCooperativeMatrixPrefetchINTEL", 6449, prefetch,
		ids("Pointer"), []Operand{{Kind: "LiteralInteger", Name: "Region", Quantifier: "*"}})
}

func (g *Grammar) addEnumerant(kind string, e Enumerant) {
	k := &g.Kinds[slices.IndexFunc(g.Kinds, func(k Kind) bool { return k.Name == kind })]
	k.Enumerants = append(k.Enumerants, e)
}

func needs(capability string) Needs {
	return Needs{Version: "None", Capabilities: []string{capability}}
}

func ids(names ...string) []Operand {
	operands := make([]Operand, len(names))
	for i, name := range names {
		operands[i] = Operand{Kind: "IdRef", Name: name}
	}
	return operands
}
