package vtn

import (
	"strings"

	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// An indexer makes the one pass over a module that finds where everything is defined.
type indexer struct {
	*Module
	at        int
	groupWork int64            // the notes that decoration groups have made
	supported spirv.Decoration // the last one seen; compilers emit those of a kind together
}

func (m *Module) index() (err error) {
	x := indexer{Module: m, at: spirv.HeaderWords}
	defer m.catch(&err, &x.at)

	words := len(m.binary.Words)
	m.slots, m.noteHeads = newIDTable(&m.binary), newIDTable(&m.binary)
	m.notes, m.globals = make([]note, 0, words/32+16), make([]uint32, 0, words/32+16)
	m.functions, m.blocks = make([]function, 0, words/256+2), make([]blockRange, 0, words/64+4)
	for x.at < words {
		in := x.read()
		check(in.Check())
		if id := in.Result(); id != 0 {
			x.define(id)
		}
		if in.Op() == spirv.OpFunction {
			in = x.function(in)
		} else if !x.dispatch(in) && in.Result() == 0 {
			panic(unsupportedf("this instruction cannot be translated outside a function"))
		}
		x.at += len(in)
	}
	x.at = 0
	if m.pointerBits == 0 {
		panic(invalidf("the module has no OpMemoryModel: it may be cut off"))
	}
	for _, e := range m.entries {
		x.at = e.offset
		if m.functionIndex(e.fn) < 0 {
			panic(invalidf("the entry point %q names no function: the module may be cut off", e.name))
		}
	}
	return nil
}

func (x *indexer) read() spirv.Inst {
	rest := x.binary.Words[x.at:]
	if n := int(rest[0] >> 16); 0 < n && n <= len(rest) {
		return rest[:n:n]
	}
	panic(x.malformed())
}

func (x *indexer) malformed() *Error {
	_, err := x.binary.At(x.at)
	return invalidf("%v", err)
}

func (x *indexer) define(id spirv.ID) {
	x.globals = append(x.globals, uint32(x.at))
	if uint32(id) >= x.binary.Bound || x.slots.swap(id, uint32(len(x.globals))) != 0 {
		panic(x.badResult(id))
	}
}

func (m *Module) badResult(id spirv.ID) *Error {
	if id == 0 || uint32(id) >= m.binary.Bound {
		return invalidf("the id %d is not between 0 and the module's bound of %d", id, m.binary.Bound)
	}
	return invalidf("%s is defined twice", m.describe(id))
}

// function finds the blocks of the function that head begins, and returns its OpFunctionEnd.
// Of the instructions between it reads only the lengths: they are checked when they are translated.
func (x *indexer) function(head spirv.Inst) spirv.Inst {
	fn := function{id: head.Result(), start: uint32(x.at), firstBlock: uint32(len(x.blocks))}
	if fn.id == 0 {
		panic(x.badResult(0))
	}
	words, block := x.binary.Words, &blockRange{} // the parameters belong to no block
	for at, n := x.at+len(head), 0; at < len(words); at += n {
		n = int(words[at] >> 16)
		if n == 0 || n > len(words)-at {
			x.at = at
			panic(x.malformed())
		}
		switch spirv.Op(words[at]) {
		case spirv.OpLine, spirv.OpNoLine, spirv.OpNop: // these may follow a terminator
		case spirv.OpLabel:
			x.blocks = append(x.blocks, blockRange{uint32(at), uint32(at)})
			block = &x.blocks[len(x.blocks)-1]
		case spirv.OpFunctionEnd:
			x.at = at
			fn.end = uint32(at)
			fn.endBlock = uint32(len(x.blocks))
			x.functions = append(x.functions, fn)
			return x.read()
		default:
			block.last = uint32(at)
		}
	}
	panic(invalidf("the function has no OpFunctionEnd: the module may be cut off"))
}

func (x *indexer) opCapability(in spirv.CapabilityInst) {
	x.capabilities = append(x.capabilities, in.Capability())
	if !isKnown(in.Capability().String()) {
		panic(unsupportedf("the capability %d is unknown", in.Capability()))
	}
}

// isKnown reports whether the name of an enum's value is one from the grammar.
func isKnown(name string) bool { return !strings.HasSuffix(name, ")") }

func (x *indexer) opExtension(in spirv.Extension) { x.extensions = append(x.extensions, in.Name()) }

func (x *indexer) opMemoryModel(in spirv.MemoryModelInst) {
	x.kernel = in.MemoryModel() == spirv.MemoryModelOpenCL
	switch model := in.AddressingModel(); model {
	case spirv.AddressingModelPhysical32:
		x.pointerBits = 32
	case spirv.AddressingModelPhysical64, spirv.AddressingModelLogical, spirv.AddressingModelPhysicalStorageBuffer64:
		x.pointerBits = 64
	default:
		panic(unsupportedf("the addressing model %s is unknown", model))
	}
}

// The interface list is not read: compilers leave variables out of it.
func (x *indexer) opEntryPoint(in spirv.EntryPoint) {
	x.entries = append(x.entries, entryPoint{in.Name(), in.ExecutionModel(), in.EntryPoint(), x.at})
}

// DPC++ calls its language OpenCL C++ or an unknown one, with the version 1.0 in OpenCL's notation.
func (x *indexer) opSource(in spirv.Source) {
	const version1 = 100000
	switch in.SourceLanguage() {
	case spirv.SourceLanguageSYCL:
		x.sycl = true
	case spirv.SourceLanguageOpenCLCPP, spirv.SourceLanguageUnknown:
		x.sycl = x.sycl || in.Version() == version1
	}
}

func (x *indexer) opString(spirv.String) { x.strings = append(x.strings, uint32(x.at)) }

// These say nothing about what the module computes, or are read with the instruction that they continue.
//
//vtn:dispatch indexer.skip
var skippedOutsideFunctions = [...]spirv.Op{
	spirv.OpNop, spirv.OpSourceContinued, spirv.OpSourceExtension, spirv.OpModuleProcessed,
	spirv.OpLine, spirv.OpNoLine, spirv.OpTypeForwardPointer,
	spirv.OpTypeStructContinuedINTEL, spirv.OpConstantCompositeContinuedINTEL, spirv.OpSpecConstantCompositeContinuedINTEL,
}

func (*indexer) skip(spirv.Inst) {}

// continued returns operands, the last ones of the instruction at offset, followed by those of the
// instructions of the given opcodes that continue it, as SPV_INTEL_long_composites has them.
func (m *Module) continued(offset int, operands []spirv.ID, ops ...spirv.Op) []spirv.ID {
	operands = operands[:len(operands):len(operands)]
	for at := offset + len(m.inst(uint32(offset))); at < len(m.binary.Words); {
		in := m.inst(uint32(at))
		if in.Op() != ops[0] && in.Op() != ops[len(ops)-1] {
			break
		}
		for _, word := range in.Operands() {
			operands = append(operands, spirv.ID(word))
		}
		at += len(in)
	}
	return operands
}
