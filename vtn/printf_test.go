package vtn_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/internal/spvtest"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
	"github.com/spv2nir/spv2nir/printf"
	"github.com/spv2nir/spv2nir/vtn"
)

var quotedString = regexp.MustCompile(`"[^"]*"`)

// printfKernel declares a constant for each quoted string in its code. The body may use %zero,
// %no and %yes, which are known only at run time.
func printfKernel(funcs, body string) spvtest.Kernel {
	k := spvtest.Kernel{Notes: importCL, Decls: "%takes_string = OpTypeFunction %u32 %constant_u8\n"}
	declare := func(quoted string) string {
		id := fmt.Sprintf("s%x", quoted)
		if text := strings.Trim(quoted, `"`) + "\x00"; !strings.Contains(k.Decls, id+" ") {
			characters := strings.ReplaceAll(strings.Trim(fmt.Sprintf("%d", []byte(text)), "[]"), " ", " u8:")
			k.Decls += fmt.Sprintf("%%T%s = OpTypeArray %%u8 u32:%d\n%%C%[1]s = OpConstantComposite %%T%[1]s u8:%[3]s\n"+
				"%%V%[1]s = OpVariable %%constant_T%[1]s UniformConstant %%C%[1]s\n"+
				"%%%[1]s = OpSpecConstantOp %%constant_u8 Bitcast %%V%[1]s\n", id, len(text), characters)
		}
		return "%" + id
	}
	k.Funcs = quotedString.ReplaceAllStringFunc(funcs, declare)
	k.Body = "%zero = OpLoad %u8 %out\n%no = OpINotEqual %bool %zero u8:0\n%yes = OpLogicalNot %bool %no\n" +
		quotedString.ReplaceAllStringFunc(body, declare)
	return k
}

// printed runs a shader, and returns its text followed by "=" and the value of %r.
func printed(t *testing.T, shader *nir.Shader) string {
	t.Helper()
	kernel, err := spvtest.Load(t, shader, exec.Options{})
	if err != nil {
		t.Fatal(err)
	}
	out := make([]byte, 4)
	result, err := kernel.Run(t.Context(), exec.Launch{Args: []exec.Arg{exec.Buffer(out)}, PrintfBytes: 256})
	var text strings.Builder
	if err == nil && result.Printf != nil {
		err = printf.Decode(&text, result.Printf, shader.Printfs)
	}
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprint(text.String(), "=", int32(binary.LittleEndian.Uint32(out)))
}

// printFunction is a function %f that gives its parameter %s to printf.
func printFunction(operands string) string {
	return "%f = OpFunction %u32 None %takes_string\n%s = OpFunctionParameter %constant_u8\n%start = OpLabel\n" +
		"%status = OpExtInst %u32 %cl printf " + operands + "\nOpReturnValue %status\nOpFunctionEnd"
}

func TestPrintf(t *testing.T) {
	for _, c := range []struct{ name, funcs, body, want string }{
		{"kinds of argument", "", `
			%r = OpExtInst %u32 %cl printf "%d%%s %s|%v3hhd|%.1f %.1f|%ld|%s" u32:-4 "of" v3u8:1,2,3 f32:0.5 f64:1.5 u64:-1 "" u32:9`,
			"-4%s of|1,2,3|0.5 1.5|-1|=0"},
		{"offsets", "", `
			%format = OpPtrAccessChain %constant_u8 "no[%s][%s]" u32:2
			%fixed = OpPtrAccessChain %constant_u8 "hello" u64:2
			%one = OpIAdd %u8 %zero u8:1
			%moving = OpPtrAccessChain %constant_u8 %fixed %one
			%r = OpExtInst %u32 %cl printf %format %fixed %moving`, "[llo][lo]=0"},
		{"selects", "", `
			%a = OpSelect %constant_u8 %yes "yes" "no"
			%b = OpSelect %constant_u8 %no "yes" "no"
			%format = OpSelect %constant_u8 %no "%s" "%s, %s"
			%r = OpExtInst %u32 %cl printf %format %a %b`, "yes, no=0"},
		{"a pointer that a loop advances", "", `
			OpBranch %loop
			%loop = OpLabel
			%p = OpPhi %constant_u8 "abc" %entry %next %loop
			%r = OpExtInst %u32 %cl printf "%s " %p
			%next = OpPtrAccessChain %constant_u8 %p u32:1
			%c = OpLoad %u8 %next
			%more = OpINotEqual %bool %c u8:0
			OpBranchConditional %more %loop %done
			%done = OpLabel`, "abc bc c =0"},
		{"variables", "", `
			%v = OpVariable %private_constant_u8 Function
			OpStore %v "one %s;"
			%first = OpLoad %constant_u8 %v
			OpStore %v "two %s;"
			%second = OpLoad %constant_u8 %v
			%r = OpExtInst %u32 %cl printf %first %second`, "one two %s;;=0"},
		{"a string as a parameter", printFunction(`"<%s>" %s`), `
			%tail = OpPtrAccessChain %constant_u8 "hello" u32:3
			%1 = OpFunctionCall %u32 %f "a"
			%r = OpFunctionCall %u32 %f %tail`, "<a><lo>=0"},
		{"a format as a parameter", printFunction(`%s u32:7`), `
			%tail = OpPtrAccessChain %constant_u8 "hello %d" u32:3
			%1 = OpFunctionCall %u32 %f "%03d "
			%2 = OpExtInst %u32 %cl printf "%s" "and "
			%r = OpFunctionCall %u32 %f %tail`, "007 and lo 7=0"},
		{"a parameter that is no string of the module", printFunction(`"<%s>" %s`), `
			%null = OpConvertUToPtr %constant_u8 %zero
			%r = OpFunctionCall %u32 %f %null`, "=-1"},
		{"strings made at run time", "", `
			%text = OpVariable %private_v8u8 Function
			OpStore %text v8u8:104,101,108,108,111,0,33,33
			OpStore %out v4u8:119,120,121,122
			%end = OpPtrAccessChain %private_u8 %text u32:0 u32:5
			%generic = OpPtrCastToGeneric %generic_u8 %text
			%r = OpExtInst %u32 %cl printf "%s|%d|%-5.4s|%s|%s|%7s|%ld" %text u32:1 %out %end "fixed" %generic u64:2`,
			"hello|1|wxyz ||fixed|  hello|2=0"},
		{"a choice between a constant and a buffer", "", `
			OpStore %out v2u8:120,0
			%buffer = OpPtrCastToGeneric %generic_u8 %out
			%constant = OpPtrCastToGeneric %generic_u8 "ab"
			%a = OpSelect %generic_u8 %yes %buffer %constant
			%b = OpSelect %generic_u8 %no %buffer %constant
			%r = OpExtInst %u32 %cl printf "%s %s" %a %b`, "x ab=0"},
		{"a parameter that leads to a buffer", printFunction(`"<%s>" %s`), `
			OpStore %out v2u8:120,0
			%buffer = OpBitcast %constant_u8 %out
			%1 = OpFunctionCall %u32 %f "a"
			%r = OpFunctionCall %u32 %f %buffer`, "<a><x>=0"},
		{"strings that do not fit the buffer", "", `
			%text = OpVariable %private_v16u8 Function
			OpStore %text v16u8:1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,0
			%r = OpExtInst %u32 %cl printf "` + strings.Repeat("%s", 13) + `"` + strings.Repeat(" %text", 13), "=-1"},
	} {
		t.Run(c.name, func(t *testing.T) {
			k := printfKernel(c.funcs, c.body)
			for _, k.PointerBits = range []int{32, 64} {
				spvtest.Stages(t, k.Assemble(t), vtn.Options{}, func(stage string, shader *nir.Shader) {
					if got := printed(t, shader); got != c.want {
						t.Fatalf("%s: got %q, want %q\n%s", stage, got, c.want, shader)
					}
				})
			}
		})
	}
}

func TestNoPrintf(t *testing.T) {
	module := printfKernel("", `%r = OpExtInst %u32 %cl printf "hello"`).Assemble(t)
	if got := printed(t, spvtest.Shader(t, module, vtn.Options{Target: nir.Target{NoPrintf: true}})); got != "=-1" {
		t.Errorf("got %q, want no text and -1", got)
	}
}

func TestPrintfInALibrary(t *testing.T) {
	k := printfKernel(printFunction(`"<%s>" %s`), `%r = OpFunctionCall %u32 %f "unreached"`)
	k.Notes += `OpDecorate %f LinkageAttributes "f" Export`
	m, err := vtn.Open(k.Assemble(t), nir.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	library, err := m.Library(vtn.Options{})
	if err != nil {
		t.Fatal(err)
	}
	f, err := library.Func(t.Context(), "f")
	if err != nil {
		t.Fatal(err)
	}
	shader := nir.Shader{Funcs: []*nir.Func{f}}
	shader.Collect()
	if shader.Printfs[0].Format() != "<%s>" || !strings.Contains(shader.Printfs[0].Strings, "unreached") {
		t.Errorf("the strings are %q", shader.Printfs[0].Strings)
	}
}

func TestPrintfRefusals(t *testing.T) {
	for _, c := range []struct {
		body string
		kind error
		text string
	}{
		{`%r = OpExtInst %u32 %cl printf "%s" u32:1`, nir.ErrInvalid, "with %s"},
		{`%r = OpExtInst %u32 %cl printf %out`, nir.ErrUnsupported, "not a kernel's argument"},
		{`%v = OpVariable %private_u8 Function  %r = OpExtInst %u32 %cl printf %v`, nir.ErrUnsupported, "must be a constant string"},
		{`%p = OpPtrAccessChain %constant_u8 "ab" u32:3  %r = OpExtInst %u32 %cl printf %p`, nir.ErrInvalid, "starts outside"},
		{`%p = OpPtrAccessChain %constant_u8 "ab" %zero  %r = OpExtInst %u32 %cl printf %p`, nir.ErrUnsupported, "only at run time"},
	} {
		spvtest.Refused(t, printfKernel("", c.body).Assemble(t), c.kind, c.text)
	}
}

func TestPrintfWorkIsLimited(t *testing.T) {
	var body strings.Builder
	for i := range 20 {
		fmt.Fprintf(&body, "%%%d = OpFunctionCall %%u32 %%f \"%[1]d\"\n", i)
	}
	m, err := vtn.Open(printfKernel(printFunction("%s"), body.String()).Assemble(t), nir.Limits{Instructions: 20})
	if err == nil {
		_, err = m.Translate(t.Context(), vtn.Options{})
	}
	if !errors.Is(err, nir.ErrLimit) || !strings.Contains(err.Error(), "printf") {
		t.Errorf("got %v, want the limit on printf's strings", err)
	}
}
