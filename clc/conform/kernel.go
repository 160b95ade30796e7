package conform

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/internal/spvasm"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

const (
	kernelName = "test"
	groupSize  = 64
)

// A kernel is the SPIR-V that tests one overload. Its arguments are buffers with an element for each
// work-item: one for each operand, one for each result, and any that the body asks for.
type kernel struct {
	module
	overload
	size    clc.Base // of size_t
	item    id       // the work-item's number
	buffers []buffer
}

type buffer struct {
	column
	parameter, pointer id // the parameter and its type
}

func newKernel(o overload, pointerBits int) *kernel {
	k := &kernel{overload: o, size: clc.ULong}
	k.capabilities, k.declared = []string{"Addresses", "Kernel"}, map[string]id{}
	if pointerBits == 32 {
		k.size = clc.UInt
	}
	ids := k.typeOf(column{element: k.size, lanes: 3})
	line(&k.globals, "%id", spirv.OpVariable, k.declare(spirv.OpTypePointer, "Input", ids), "Input")
	k.decorate("%id", "BuiltIn", "GlobalInvocationId")
	k.item = k.value(spirv.OpCompositeExtract, k.scalar(k.size), k.value(spirv.OpLoad, ids, "%id"), "0")

	for _, c := range o.operands {
		if c.array && o.space == clc.Constant {
			k.addBuffer(clc.Constant, c)
		} else {
			k.addBuffer(clc.Global, o.perItem(c))
		}
	}
	for _, c := range o.results {
		k.addBuffer(clc.Global, o.perItem(c))
	}
	o.body(k)
	return k
}

func (k *kernel) addBuffer(space clc.Space, c column) int {
	k.buffers = append(k.buffers, buffer{c, k.newID(), k.pointerTo(space, k.typeOf(c))})
	return len(k.buffers) - 1
}

// share returns a pointer to this work-item's element of a buffer.
func (k *kernel) share(i int) id {
	return k.value(spirv.OpInBoundsPtrAccessChain, k.buffers[i].pointer, k.buffers[i].parameter, k.item)
}

func (k *kernel) operandPointer(i int) id { return k.share(i) }

func (k *kernel) resultPointer(i int) id { return k.share(len(k.operands) + i) }

func (k *kernel) operand(i int) id {
	return k.value(spirv.OpLoad, k.typeOf(k.buffers[i].column), k.operandPointer(i))
}

func (k *kernel) resultType(i int) id { return k.typeOf(k.perItem(k.results[i])) }

func (k *kernel) setResult(i int, value id) { k.do(spirv.OpStore, k.resultPointer(i), value) }

// call adds the OpenCL.std instruction under test.
func (k *kernel) call(result id, operands ...id) id {
	return k.value(spirv.OpExtInst, append([]id{result, "%std", id(k.instruction)}, operands...)...)
}

// toSize converts a 32-bit integer to size_t, and toUInt converts back.
func (k *kernel) toSize(x id) id { return k.resize(x, k.size) }

func (k *kernel) toUInt(x id) id { return k.resize(x, clc.UInt) }

func (k *kernel) resize(x id, to clc.Base) id {
	if k.size == clc.UInt {
		return x
	}
	return k.value(spirv.OpUConvert, k.scalar(to), x)
}

// itemModulo returns the work-item's number modulo n.
func (k *kernel) itemModulo(n int) id {
	return k.value(spirv.OpUMod, k.scalar(clc.UInt), k.toUInt(k.item), k.constant(n))
}

// apply is the body of an instruction that takes its operands as values, and then a pointer for
// any second result.
func (k *kernel) apply() {
	var operands []id
	for i := range k.operands {
		operands = append(operands, k.operand(i))
	}
	if len(k.results) == 1 {
		k.setResult(0, k.call(k.resultType(0), operands...))
		return
	}
	stored := k.perItem(k.results[1])
	pointer := k.place(k.space, stored, stored.size())
	k.setResult(0, k.call(k.resultType(0), append(operands, pointer)...))
	k.setResult(1, k.value(spirv.OpLoad, k.resultType(1), pointer))
}

// place returns a pointer to memory for a c that is this work-item's own.
func (k *kernel) place(space clc.Space, c column, alignment int) id {
	t := k.typeOf(c)
	aligned := func(variable id) id {
		k.decorate(variable, "Alignment", strconv.Itoa(alignment))
		return variable
	}
	switch space {
	case clc.Private:
		return aligned(k.variable(space, t))
	case clc.Local:
		shared := aligned(k.variable(space, k.arrayOf(t, groupSize)))
		return k.value(spirv.OpInBoundsAccessChain, k.pointerTo(space, t), shared, k.itemModulo(groupSize))
	case clc.Global:
		return k.share(k.addBuffer(space, c))
	}
	// A generic pointer leads to a different space from one work-item to the next.
	generic, which := k.pointerTo(space, t), k.itemModulo(3)
	pointer := k.value(spirv.OpPtrCastToGeneric, generic, k.place(clc.Global, c, alignment))
	for i, space := range []clc.Space{clc.Private, clc.Local} {
		here := k.value(spirv.OpIEqual, k.declare(spirv.OpTypeBool), which, k.constant(i))
		pointer = k.value(spirv.OpSelect, generic, here, k.value(spirv.OpPtrCastToGeneric, generic, k.place(space, c, alignment)), pointer)
	}
	return pointer
}

func (k *kernel) assemble() ([]byte, error) {
	signature := []id{k.void()}
	var parameters, text strings.Builder
	for _, b := range k.buffers {
		signature = append(signature, b.pointer)
		line(&parameters, b.parameter, spirv.OpFunctionParameter, b.pointer)
	}
	function := k.declare(spirv.OpTypeFunction, signature...)

	text.WriteString("; Version: 1.0\n")
	for _, capability := range k.capabilities {
		line(&text, "", spirv.OpCapability, id(capability))
	}
	fmt.Fprintf(&text, `%%std = OpExtInstImport "OpenCL.std"
OpMemoryModel Physical%d OpenCL
OpEntryPoint Kernel %%main %q %%id
%s%s%%main = OpFunction %s None %s
%s%%start = OpLabel
%s%sOpReturn
OpFunctionEnd
`, k.size.Bits(), kernelName, &k.decorations, &k.globals, k.void(), function, &parameters, &k.locals, &k.code)
	return spvasm.Assemble(text.String())
}
