package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// Vulkan's blocks: buffers, arrays of them, and work-group memory with an explicit layout.

// blockOf returns the struct that t is, or is an array of; or else nil.
func blockOf(t *spvType) *spvType {
	for t.kind == typeArray {
		t = t.elem
	}
	if t.kind != typeStruct {
		return nil
	}
	return t
}

// decorateBlock applies what Vulkan says on the type of a buffer rather than on its variable.
func (d *declarer) decorateBlock(v *nir.Variable, block *spvType) {
	if v.Mode == nir.ModeUBO && block.bufferBlock {
		v.Mode = nir.ModeSSBO
	}
	if v.Name == "" {
		v.Name = block.nir.Name()
	}
	if block.restrict {
		v.Access |= nir.AccessRestrict
	}
	if v.Mode == nir.ModeSSBO {
		d.bufferAccess |= v.Access & orderingAccess
		for _, access := range block.memberAccess {
			d.bufferAccess |= access
		}
	}
}

// membersAreRestrict reports whether all n members of the struct id are Restrict, which is how
// glslang writes that a whole buffer is.
func (m *Module) membersAreRestrict(id spirv.ID, n int) bool {
	restricted := map[uint32]bool{}
	for i, dec := range m.memberDecorations(id) {
		if dec.kind == spirv.DecorationRestrict && uint(i) < uint(n) {
			restricted[i] = true
		}
	}
	return n > 0 && len(restricted) == n
}

// accessThrough returns how decorations qualify the memory that p points to. A pointer that has come
// through a call, a phi or a selection may lead to any storage buffer, so it gets the qualifiers of all.
func (t *translator) accessThrough(p operand) nir.Access {
	if t.bufferAccess != 0 && p.typ.mode == nir.ModeSSBO && variableUnder(p.Value) == nil {
		return p.typ.access | t.bufferAccess
	}
	return p.typ.access
}

// An array of buffers is no array in memory, since each buffer lies elsewhere. Like an array of
// images it becomes a table in the mode uniform, whose entries are pointers to the buffers.

// tabulateBuffers makes v such a table, and returns the type of its address.
func (d *declarer) tabulateBuffers(decl variableDecl, v *nir.Variable) *spvType {
	if decl.typ.elem.kind == typeArray {
		panic(unsupportedf("an array of arrays of buffers cannot be translated"))
	}
	pointer := *variablePointer(decl, v)
	pointer.mode = nir.ModeUniform
	pointer.buffers = v.Mode
	v.Type = nir.ArrayType(nir.PointerType(v.Mode, d.pointerBits), decl.typ.length(), 0)
	v.Mode = nir.ModeUniform
	return &pointer
}

// selectBuffer returns the buffer that the first index of an access chain picks from a table, and the other indices.
func (t *translator) selectBuffer(table operand, array *spvType, indices []uint32) (place, []uint32) {
	if array.kind != typeArray || len(indices) == 0 {
		panic(unsupportedf("an access chain into an array of buffers must pick one of them"))
	}
	b, mode := t.b, table.typ.buffers
	entries := derefOf(b, table, nir.ArrayType(nir.PointerType(mode, t.pointerBits), array.length(), 0))
	buffer := b.Load(b.DerefArray(entries, t.index(spirv.ID(indices[0]))))
	return place{b.DerefCast(buffer, mode, array.elem.nir), array.elem}, indices[1:]
}

// isAliasedBlock reports whether a variable is one of the work-group blocks that all start at one address.
func (d *declarer) isAliasedBlock(decl variableDecl) bool {
	return decl.pointer.mode == nir.ModeShared && decl.typ.block && d.hasDecoration(decl.id, spirv.DecorationAliased)
}

// shareBlock returns the one variable that stands for all aliased blocks, having made it large enough for v.
// So no pass needs to know that they overlap. The only initializer that a block can have is zeros.
func (d *declarer) shareBlock(decl variableDecl, v *nir.Variable) *nir.Variable {
	if d.aliasedBlocks == nil {
		d.aliasedBlocks = v
		d.variables = append(d.variables, programVariable{Variable: v, typ: decl.typ, offset: d.at})
	}
	all := d.aliasedBlocks
	align := max(all.Alignment(), v.Alignment())
	if v.Type.Size() > all.Type.Size() {
		all.Type = v.Type
	}
	all.Align = extraAlignment(uint64(align), all.Type)
	if decl.initializer != 0 {
		if d.constant(decl.initializer).kind != globalNull {
			panic(unsupportedf("an aliased work-group block can only be initialized with zeros"))
		}
		all.Init = new(nir.Constant)
	}
	return all
}
