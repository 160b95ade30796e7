package vtn

import (
	"slices"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// A Module is an indexed SPIR-V module. It never changes, so it is safe for concurrent use.
type Module struct {
	binary      spirv.Module
	limits      nir.Limits
	pointerBits int
	kernel      bool // it follows OpenCL's memory model rather than Vulkan's
	sycl        bool // its source is SYCL

	capabilities []spirv.Capability
	extensions   []string
	entries      []entryPoint
	strings      []uint32 // the offsets of the OpStrings

	slots       idTable           // each module-level id's place in globals, from 1
	noteHeads   idTable           // each id's last note, from 1
	notes       []note            // names, decorations and execution modes
	noteMembers map[uint32]uint32 // the member that a note is about, where a group has applied it to one
	globals     []uint32          // the offset of each module-level definition, functions included
	functions   []function        // in the module's order
	blocks      []blockRange      // of all functions
}

type entryPoint struct {
	name   string
	model  spirv.ExecutionModel
	fn     spirv.ID
	offset int
}

func (e *entryPoint) isCompute() bool {
	return e.model == spirv.ExecutionModelKernel || e.model == spirv.ExecutionModelGLCompute
}

// A function is the extent of an OpFunction in the module's words and blocks.
type function struct {
	id                   spirv.ID
	start, end           uint32
	firstBlock, endBlock uint32
}

// A blockRange has the offsets of a block's OpLabel and terminator.
type blockRange struct{ label, last uint32 }

// Open indexes a module of either byte order. It may keep data, which must not change while the
// Module is in use; the IR that is made from it keeps none of it.
func Open(data []byte, limits nir.Limits) (*Module, error) {
	limits = limits.OrDefault()
	const addressable = 1 << 32 // offsets must fit in 31 bits
	if most := min(limits.ModuleBytes, addressable); int64(len(data)) > most {
		return nil, overLimit("the module's size in bytes", int64(len(data)), nir.LimitModuleBytes, most)
	}
	binary, err := spirv.Parse(data)
	if err != nil {
		return nil, parseError(err)
	}
	if int64(binary.Bound) > limits.IDBound {
		return nil, overLimit("the module's id bound", int64(binary.Bound), nir.LimitIDBound, limits.IDBound)
	}
	m := &Module{binary: binary, limits: limits}
	if err := m.index(); err != nil {
		return nil, err
	}
	return m, nil
}

// PointerBits returns the size of a pointer: 32 for Physical32 addressing, else 64.
func (m *Module) PointerBits() int { return m.pointerBits }

// Version returns the version of SPIR-V that the module declares.
func (m *Module) Version() (major, minor int) { return m.binary.Major, m.binary.Minor }

// Capabilities returns the capabilities that the module declares.
func (m *Module) Capabilities() []spirv.Capability { return slices.Clone(m.capabilities) }

// Extensions returns the extensions that the module declares.
func (m *Module) Extensions() []string { return slices.Clone(m.extensions) }

// Entries returns the names of the compute entry points that a host can launch, in the module's order.
func (m *Module) Entries() []string {
	var names []string
	for _, e := range m.entries {
		if e.isCompute() && !e.isBlock() {
			names = append(names, e.name)
		}
	}
	return names
}

// Exports returns the names of the functions that the module defines for others, in its order.
func (m *Module) Exports() []string {
	var names []string
	for _, fn := range m.functions {
		if dec, ok := m.decoration(fn.id, spirv.DecorationLinkageAttributes); ok {
			name, linkage, _ := spirv.DecodeString(dec.params)
			if spirv.LinkageType(linkage[0]) != spirv.LinkageTypeImport {
				names = append(names, name)
			}
		}
	}
	return names
}

// isGlobal reports whether id is defined outside functions.
func (m *Module) isGlobal(id spirv.ID) bool { return m.slots.get(id) != 0 }

// inst returns the instruction at an offset that indexing has passed.
func (m *Module) inst(offset uint32) spirv.Inst {
	words := m.binary.Words[offset:]
	return words[:words[0]>>16]
}

// An idTable maps ids to numbers. Its size follows the module's, whatever bound that claims.
type idTable struct {
	dense  []uint32
	sparse map[spirv.ID]uint32
}

func newIDTable(binary *spirv.Module) idTable {
	return idTable{dense: written(make([]uint32, min(binary.Bound, uint32(len(binary.Words)))))}
}

// written writes to each page of a new table. A page that is read first is faulted in twice.
func written(table []uint32) []uint32 {
	const perPage = 1024
	for i := 0; i < len(table); i += perPage {
		table[i] = 0
	}
	return table
}

func (t *idTable) get(id spirv.ID) uint32 {
	if uint(id) < uint(len(t.dense)) {
		return t.dense[id]
	}
	return t.sparse[id]
}

// swap stores n and returns what was there.
func (t *idTable) swap(id spirv.ID, n uint32) (old uint32) {
	if uint(id) < uint(len(t.dense)) {
		old = t.dense[id]
		t.dense[id] = n
		return old
	}
	return t.swapSparse(id, n)
}

func (t *idTable) swapSparse(id spirv.ID, n uint32) (old uint32) {
	if t.sparse == nil {
		t.sparse = map[spirv.ID]uint32{}
	}
	old = t.sparse[id]
	t.sparse[id] = n
	return old
}
