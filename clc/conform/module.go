package conform

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// An id is an operand in SPIR-V's assembly: mostly a name such as %7, sometimes a literal.
type id string

// A module collects the sections of a SPIR-V module with one function, as assembly.
type module struct {
	capabilities []string
	decorations  strings.Builder
	globals      strings.Builder // types, constants and variables
	locals       strings.Builder // the function's variables
	code         strings.Builder

	declared map[string]id
	count    int
}

func (m *module) newID() id {
	m.count++
	return id("%" + strconv.Itoa(m.count))
}

func line(section *strings.Builder, result id, op spirv.Op, operands ...id) id {
	if result != "" {
		section.WriteString(string(result) + " = ")
	}
	section.WriteString(op.String())
	for _, operand := range operands {
		section.WriteByte(' ')
		section.WriteString(string(operand))
	}
	section.WriteByte('\n')
	return result
}

func number(n int) id { return id(strconv.Itoa(n)) }

func (m *module) require(capability string) {
	if !slices.Contains(m.capabilities, capability) {
		m.capabilities = append(m.capabilities, capability)
	}
}

// declare returns a type or a constant, which it adds the first time.
func (m *module) declare(op spirv.Op, operands ...id) id {
	key := fmt.Sprint(uint32(op), operands)
	if _, ok := m.declared[key]; !ok {
		m.declared[key] = line(&m.globals, m.newID(), op, operands...)
	}
	return m.declared[key]
}

func (m *module) decorate(target id, decoration ...string) {
	line(&m.decorations, "", spirv.OpDecorate, target, id(strings.Join(decoration, " ")))
}

// value adds an instruction that has a result, of the type that is its first operand.
func (m *module) value(op spirv.Op, operands ...id) id {
	return line(&m.code, m.newID(), op, operands...)
}

func (m *module) do(op spirv.Op, operands ...id) { line(&m.code, "", op, operands...) }

func (m *module) void() id { return m.declare(spirv.OpTypeVoid) }

func (m *module) scalar(t clc.Base) id {
	op := spirv.OpTypeInt
	kind := "Int"
	operands := []id{number(t.Bits()), "0"}
	if t.IsFloat() {
		op = spirv.OpTypeFloat
		kind = "Float"
		operands = operands[:1]
	}
	if t.Bits() != 32 {
		m.require(kind + strconv.Itoa(t.Bits()))
	}
	return m.declare(op, operands...)
}

func (m *module) typeOf(c column) id {
	switch element := m.scalar(c.element); {
	case c.array:
		return m.arrayOf(element, c.lanes)
	case c.lanes == 1:
		return element
	default:
		if c.lanes > 4 {
			m.require("Vector16")
		}
		return m.declare(spirv.OpTypeVector, element, number(c.lanes))
	}
}

func (m *module) arrayOf(element id, length int) id {
	return m.declare(spirv.OpTypeArray, element, m.constant(length))
}

func storageClass(space clc.Space) id {
	return [...]id{
		clc.Private: "Function", clc.Global: "CrossWorkgroup", clc.Constant: "UniformConstant",
		clc.Local: "Workgroup", clc.Generic: "Generic",
	}[space]
}

func (m *module) pointerTo(space clc.Space, pointee id) id {
	if space == clc.Generic {
		m.require("GenericPointer")
	}
	return m.declare(spirv.OpTypePointer, storageClass(space), pointee)
}

// constant returns a 32-bit integer.
func (m *module) constant(n int) id {
	return m.declare(spirv.OpConstant, m.scalar(clc.UInt), number(n))
}

func (m *module) variable(space clc.Space, t id, initializer ...id) id {
	section := &m.globals
	if space == clc.Private {
		section = &m.locals
	}
	return line(section, m.newID(), spirv.OpVariable, append([]id{m.pointerTo(space, t), storageClass(space)}, initializer...)...)
}

// literal returns a pointer to the first character of a constant string.
func (m *module) literal(s string) id {
	char := m.scalar(clc.UChar)
	composite := []id{m.arrayOf(char, len(s)+1)}
	for _, c := range []byte(s + "\x00") {
		composite = append(composite, m.declare(spirv.OpConstant, char, number(int(c))))
	}
	text := m.variable(clc.Constant, composite[0], m.declare(spirv.OpConstantComposite, composite...))
	return m.value(spirv.OpInBoundsAccessChain, m.pointerTo(clc.Constant, char), text, m.constant(0))
}
