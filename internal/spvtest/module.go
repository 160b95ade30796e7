// Package spvtest lets tests write a kernel in a few lines of SPIR-V assembly, and run it.
//
// Types need no declaration: %void, %bool, %u33, %f16, %v4f32, and pointers to any type, as in
// %global_u32, %constant_, %local_, %private_ and %generic_. Nor do constants, which are written
// u32:7, u8:-1, f32:0x1p-3, bool:1 or v2f16:1.5,nan.
package spvtest

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/internal/numeric"
	"github.com/spv2nir/spv2nir/internal/spvasm"
)

// A Kernel is a module with the entry point "k", whose one argument %out points to global bytes.
type Kernel struct {
	Notes string // decorations, execution modes and the like
	Decls string // types, constants and variables
	Funcs string // other functions
	// Body follows the label %entry, and needs no OpReturn. If it defines %r, that is stored at %out.
	Body        string
	PointerBits int // 0 means 64
	// Invocations, unless it is 0, makes the module a Vulkan shader with a work-group of that size. Its
	// %out is the storage buffer at binding 0, a struct of %words, and %id is the invocation's index.
	// %own points to the word at that index.
	// Pointers like %buffer_u32 point into storage buffers.
	Invocations int
	Generator   uint16 // the tool that the header names, by its number in Khronos's registry
}

var (
	literalPattern = regexp.MustCompile(`\b(v\d+)?(bool|[uf]\d+):\S+`)
	typePattern    = regexp.MustCompile(`%(?:(global|constant|local|private|generic|buffer)_(\w+)|v(\d+)(bool|[uf]\d+)|([uf])(\d+)|void|bool)\b`)
	resultPattern  = regexp.MustCompile(`%r = \w+ %(\w+)`)

	storageClasses = map[string]string{
		"global": "CrossWorkgroup", "constant": "UniformConstant", "local": "Workgroup", "private": "Function", "generic": "Generic",
		"buffer": "StorageBuffer",
	}
)

// Assemble returns the module's bytes.
func (k Kernel) Assemble(tb testing.TB) []byte {
	tb.Helper()
	const generatorOffset = 10
	module := Assemble(tb, k.Text(tb))
	binary.LittleEndian.PutUint16(module[generatorOffset:], k.Generator)
	return module
}

// Assemble returns the bytes of a whole module in plain assembly.
func Assemble(tb testing.TB, text string) []byte {
	tb.Helper()
	data, err := spvasm.Assemble(text)
	if err != nil {
		tb.Fatalf("%v in:\n%.2000s", err, text)
	}
	return data
}

// Text returns the module's assembly.
func (k Kernel) Text(tb testing.TB) string {
	tb.Helper()
	if k.Invocations > 0 {
		return k.shaderText(tb)
	}
	bits := k.PointerBits
	if bits == 0 {
		bits = 64
	}
	w := writer{tb: tb, declared: map[string]bool{}}
	fmt.Fprintf(&w.text, "OpCapability Kernel\nOpCapability Addresses\nOpMemoryModel Physical%d OpenCL\n", bits)
	w.text.WriteString("OpEntryPoint Kernel %k \"k\"\n" + k.Notes + "\n")
	for line := range strings.Lines(k.Decls + "\n%kernel = OpTypeFunction %void %global_u8\n") {
		w.text.WriteString(w.declareFor(line))
	}
	w.text.WriteString(w.declareFor(k.Funcs + "\n%k = OpFunction %void None %kernel\n%out = OpFunctionParameter %global_u8\n" +
		"%entry = OpLabel\n" + k.Body + "\n" + storeResult(k.Body) + "OpReturn\nOpFunctionEnd\n"))
	return w.text.String()
}

func (k Kernel) shaderText(tb testing.TB) string {
	tb.Helper()
	const notes = `OpDecorate %words ArrayStride 4
		OpDecorate %Out Block
		OpMemberDecorate %Out 0 Offset 0
		OpDecorate %out DescriptorSet 0
		OpDecorate %out Binding 0
		OpDecorate %index BuiltIn LocalInvocationIndex
		`
	const decls = `%kernel = OpTypeFunction %void
		%words = OpTypeRuntimeArray %u32
		%Out = OpTypeStruct %words
		%out = OpVariable %buffer_Out StorageBuffer
		%Index = OpTypePointer Input %u32
		%index = OpVariable %Index Input
		`
	w := writer{tb: tb, declared: map[string]bool{}}
	w.text.WriteString("OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %k \"k\"\n")
	fmt.Fprintf(&w.text, "OpExecutionMode %%k LocalSize %d 1 1\n%s%s\n", k.Invocations, notes, k.Notes)
	for line := range strings.Lines(decls + k.Decls + "\n") {
		w.text.WriteString(w.declareFor(line))
	}
	w.text.WriteString(w.declareFor(k.Funcs + "\n%k = OpFunction %void None %kernel\n%entry = OpLabel\n%id = OpLoad %u32 %index\n" +
		"%own = OpAccessChain %buffer_u32 %out u32:0 %id\n" + k.Body + "\nOpReturn\nOpFunctionEnd\n"))
	return w.text.String()
}

func storeResult(body string) string {
	match := resultPattern.FindStringSubmatch(body)
	if match == nil {
		return ""
	}
	return "%r_at = OpBitcast %global_" + match[1] + " %out\nOpStore %r_at %r\n"
}

type writer struct {
	tb       testing.TB
	text     strings.Builder
	declared map[string]bool
}

// declareFor writes the declarations that code needs, and returns it with ids for its literals.
func (w *writer) declareFor(code string) string {
	code = literalPattern.ReplaceAllStringFunc(code, w.constant)
	for _, m := range typePattern.FindAllStringSubmatch(code, -1) {
		switch {
		case m[1] != "":
			w.declare(m[0], "OpTypePointer "+storageClasses[m[1]]+" %"+m[2])
		case m[3] != "":
			w.declare(m[0], "OpTypeVector %"+m[4]+" "+m[3])
		case m[5] == "u":
			w.declare(m[0], "OpTypeInt "+m[6]+" 0")
		case m[5] == "f":
			w.declare(m[0], "OpTypeFloat "+m[6])
		case m[0] == "%void":
			w.declare(m[0], "OpTypeVoid")
		default:
			w.declare(m[0], "OpTypeBool")
		}
	}
	return code
}

func (w *writer) declare(id, inst string) {
	if !w.declared[id] {
		w.declared[id] = true
		inst = w.declareFor(inst)
		w.text.WriteString(id + " = " + inst + "\n")
	}
}

func (w *writer) constant(text string) string {
	l := parseLiteral(w.tb, text)
	id := fmt.Sprintf("%%c%x", text)
	switch {
	case l.typ != l.scalar:
		w.declare(id, "OpConstantComposite %"+l.typ+" "+l.scalar+":"+strings.Join(l.lanes, " "+l.scalar+":"))
	case l.scalar == "bool" && l.lanes[0] == "0":
		w.declare(id, "OpConstantFalse %bool")
	case l.scalar == "bool":
		w.declare(id, "OpConstantTrue %bool")
	default:
		inst, bits := "OpConstant %"+l.typ, l.bits(w.tb, 0)
		for at := 0; at < l.width; at += 32 {
			inst += " !" + new(big.Int).And(new(big.Int).Rsh(bits, uint(at)), big.NewInt(math.MaxUint32)).String()
		}
		w.declare(id, inst)
	}
	return id
}

type literal struct {
	typ, scalar string
	width       int
	lanes       []string
}

func parseLiteral(tb testing.TB, text string) literal {
	tb.Helper()
	match := literalPattern.FindStringSubmatch(text)
	if match == nil {
		tb.Fatalf("%q is no literal", text)
	}
	typ, lanes, _ := strings.Cut(text, ":")
	width, err := strconv.Atoi(match[2][1:])
	if err != nil {
		width = 1
	}
	return literal{typ, match[2], width, strings.Split(lanes, ",")}
}

func (l literal) bits(tb testing.TB, lane int) *big.Int {
	tb.Helper()
	if l.scalar[0] != 'f' {
		n, ok := new(big.Int).SetString(l.lanes[lane], 0)
		if !ok {
			tb.Fatalf("%q is no integer", l.lanes[lane])
		}
		return n.Mod(n, new(big.Int).Lsh(big.NewInt(1), uint(l.width)))
	}
	x, err := strconv.ParseFloat(l.lanes[lane], 64)
	if err != nil {
		tb.Fatal(err)
	}
	return new(big.Int).SetUint64(numeric.FloatBits(x, l.width))
}

// Bytes returns literals, separated by spaces, as they lie in memory without padding.
func Bytes(tb testing.TB, literals string) []byte {
	tb.Helper()
	var data []byte
	for text := range strings.FieldsSeq(literals) {
		l := parseLiteral(tb, text)
		for lane := range l.lanes {
			bigEndian := l.bits(tb, lane).FillBytes(make([]byte, (l.width+7)/8))
			for i := range bigEndian {
				data = append(data, bigEndian[len(bigEndian)-1-i])
			}
		}
	}
	return data
}
