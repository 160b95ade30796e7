package spirv

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/internal/grammar"
)

// ID names the result of an instruction. Zero is no id.
type ID uint32

// String returns id as assembly spells it.
func (id ID) String() string { return "%" + strconv.FormatUint(uint64(id), 10) }

// Op is an opcode.
type Op uint16

// String returns op as assembly spells it.
func (op Op) String() string { return entryName(grammar.Core, "Op", uint32(op)) }

// Known reports whether the grammar has op.
func (op Op) Known() bool { return op.shape().required != 0 }

// shape is what most instructions need of the grammar. It is zero for an unknown opcode.
type shape struct {
	required uint8 // the fewest words
	result   uint8 // where the result id is: 0 nowhere, 1 first, 2 after a result type
	tail     tail
}

func (op Op) shape() shape {
	if int(op) < len(shapes) {
		return shapes[op]
	}
	return shape{}
}

// Inst is the words of one instruction, starting with the one that holds its length and opcode.
type Inst []uint32

// Op returns the opcode.
func (in Inst) Op() Op { return Op(in[0]) }

// ResultType returns the id of the result's type, or 0 if the instruction has none.
func (in Inst) ResultType() ID {
	if in.Op().shape().result != 2 || len(in) < 2 {
		return 0
	}
	return ID(in[1])
}

// Result returns the id that the instruction defines, or 0 if it defines none.
func (in Inst) Result() ID {
	at := int(in.Op().shape().result)
	if at == 0 || at >= len(in) {
		return 0
	}
	return ID(in[at])
}

// Operands returns the words after the opcode, result type and result.
func (in Inst) Operands() []uint32 { return from(in, int(in.Op().shape().result)+1) }

func entryName(table grammar.Table, typeName string, value uint32) string {
	if e := table.Find(value); e != nil {
		return e.Name
	}
	return fmt.Sprintf("%s(%d)", typeName, value)
}

func enumName(kind grammar.Kind, value uint32) string {
	info := kind.Info()
	if info.Category == grammar.ValueEnum || value == 0 {
		return entryName(info.Enumerants, info.Name, value)
	}
	var names []string
	for ; value != 0; value &= value - 1 {
		names = append(names, entryName(info.Enumerants, info.Name, value&-value))
	}
	return strings.Join(names, "|")
}
