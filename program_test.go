package spv2nir

import (
	"encoding/binary"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/spv2nir/spv2nir/internal/spvtest"
	"github.com/spv2nir/spv2nir/internal/testenv"
	"github.com/spv2nir/spv2nir/nir"
)

func mustOpen(tb testing.TB, data []byte) *Program {
	tb.Helper()
	p, err := Open(data, nir.Limits{})
	if err != nil {
		tb.Fatal(err)
	}
	return p
}

func readSample(tb testing.TB, name string) []byte {
	tb.Helper()
	return testenv.Read(tb, filepath.Join("testdata", name+".spv"))
}

func openSample(tb testing.TB, name string) *Program {
	tb.Helper()
	return mustOpen(tb, readSample(tb, name))
}

func mustCompile(tb testing.TB, p *Program, kernel string, o Options) *Kernel {
	tb.Helper()
	k, err := p.Compile(tb.Context(), kernel, o)
	if err == nil {
		err = k.Shader.Validate()
	}
	if err != nil {
		tb.Fatal(err)
	}
	return k
}

func wantError(t *testing.T, err, kind error, parts ...string) {
	t.Helper()
	if !errors.Is(err, kind) || slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(err.Error(), part) }) {
		t.Errorf("got error %v; want one that is %q and has %q", err, kind, parts)
	}
}

func dump(t *testing.T, data []byte) string {
	t.Helper()
	s, err := mustOpen(t, data).Build(t.Context(), "", Options{NoLower: true})
	if err != nil {
		t.Fatal(err)
	}
	return s.String()
}

func TestGoldenDumps(t *testing.T) {
	for _, name := range []string{"tour", "saxpy", "histogram", "elementary", "elementary32", "link-lib", "offset", "spec"} {
		t.Run(name, func(t *testing.T) {
			testenv.Golden(t, filepath.Join("testdata", name+".nir"), dump(t, readSample(t, name)))
		})
	}
}

func TestEveryFormOpens(t *testing.T) {
	module := readSample(t, "histogram")
	s, err := mustOpen(t, module).Build(t.Context(), "", Options{NoLower: true})
	if err != nil {
		t.Fatal(err)
	}
	binaryIR, err := s.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	swapped := slices.Clone(module)
	for word := range slices.Chunk(swapped, 4) {
		slices.Reverse(word)
	}
	want := mustCompile(t, mustOpen(t, module), "weigh", Options{})
	for name, data := range map[string][]byte{
		"byte-swapped":   swapped,
		"padded":         append(slices.Clone(module), make([]byte, 4097)...),
		"misaligned":     append([]byte{0}, module...)[1:],
		"binary IR":      binaryIR,
		"text IR":        []byte(s.String()),
		"text, CRLF":     []byte("\ufeff" + strings.ReplaceAll(s.String(), "\n", "\r\n")),
		"text, compiled": []byte(want.Shader.String()),
	} {
		p := mustOpen(t, data)
		for range 2 { // the first compilation must leave the program as it was
			if got := mustCompile(t, p, "weigh", Options{}); got.Shader.String() != want.Shader.String() {
				t.Errorf("%s: got\n%v\nwant\n%v", name, got.Shader, want.Shader)
			}
		}
	}
}

func TestOpenSaysWhatAFileIs(t *testing.T) {
	for content, want := range map[string]string{
		"":                   "is empty",
		"\x03\x02":           "cut off after 2 bytes",
		"BC\xc0\xde\x35\x14": "llvm-spirv FILE.bc",
		"\x7fELF\x02\x01":    "an ELF object",
		"\x1f\x8b\x08":       "unpack it",
		"// a kernel \nconst uint32_t k[] = {\n\t0x07230203,0x00010000": "hex dump or C array",
		"unsigned char k[] = {\n  0x03, 0x02, 0x23, 0x07, 0x00":         "hex dump or C array",
		"00000000: 0302 2307 0000 0100  ..#.....":                       "hex dump or C array",
		"0000000 0203 0723 0000 0001":                                   "hex dump or C array",
		"\xff\xfe0\x003\x000\x002\x002\x003\x000\x007\x00":              "hex dump or C array",
		"\xff\xfe\x03\x00\x02\x00#\x00\x07\x00":                         "PowerShell",
		"n\x00i\x00r\x00 \x001\x00 \x00(\x00p\x00":                      "UTF-16 without a byte-order mark",
		"; a kernel here\n OpCapability Int8":                           "spirv-as",
		"; ModuleID = 'k.cl'\n":                                         "llvm-as",
		"// sum\n__kernel void k(void) {}":                              "OpenCL C source; compile it with: clang",
		"#version 450\n":                                                "glslangValidator",
		`{"kernel": "k", "args": []}`:                                   "--launch",
		"\x1b[2Jhello, and a good deal longer":                          `begins with "\x1b[2Jhello, and a"`,
	} {
		_, err := Open([]byte(content), nir.Limits{})
		wantError(t, err, nir.ErrInvalid, want)
	}
}

func TestCutOffModuleIsRefused(t *testing.T) {
	module := readSample(t, "saxpy")
	for size := range len(module) {
		p, err := Open(module[:size], nir.Limits{})
		if err == nil {
			_, err = p.Compile(t.Context(), "saxpy", Options{})
		}
		if !errors.Is(err, nir.ErrInvalid) {
			t.Errorf("the first %d bytes gave %v", size, err)
		}
	}
}

func TestLimitsReachEachStage(t *testing.T) {
	_, err := Open(readSample(t, "saxpy"), nir.Limits{ModuleBytes: 100})
	wantError(t, err, nir.ErrLimit, "ModuleBytes")

	p, err := Open(readSample(t, "elementary"), nir.Limits{Instructions: 10})
	if err != nil {
		t.Fatal(err)
	}
	_, err = p.Compile(t.Context(), "", Options{Libclc: &Libclc{Path: testenv.Libclc(t, 64)}})
	wantError(t, err, nir.ErrLimit, "Instructions")
}

func TestKernelNames(t *testing.T) {
	for name, want := range map[string]string{
		"wiegh": `no kernel is named "wiegh"; did you mean "weigh"?`,
		"":      `several kernels; choose from "histogram", "weigh", "halve"`,
	} {
		_, err := openSample(t, "histogram").Compile(t.Context(), name, Options{})
		wantError(t, err, nir.ErrInvalid, want)
	}
	_, err := openSample(t, "link-lib").Compile(t.Context(), "", Options{})
	wantError(t, err, nir.ErrInvalid, "no kernel")
}

func TestSpecConstants(t *testing.T) {
	p := openSample(t, "spec")
	if text := mustCompile(t, p, "", Options{Spec: map[uint32]uint64{1: 0xabcd}}).Shader.String(); !strings.Contains(text, "abcd") {
		t.Errorf("the value is not in\n%s", text)
	}
	_, err := p.Compile(t.Context(), "", Options{Spec: map[uint32]uint64{1: 0, 9: 0}})
	wantError(t, err, nir.ErrInvalid, "id 9")
}

func TestLinkRefuses(t *testing.T) {
	_, err := openSample(t, "link-main").Compile(t.Context(), "", Options{Libclc: &Libclc{Path: "none"}})
	wantError(t, err, nir.ErrInvalid, "scale", "use")

	_, err = Link(openSample(t, "elementary"), openSample(t, "elementary32"))
	wantError(t, err, nir.ErrInvalid, "64-bit and 32-bit")

	twice, err := Link(openSample(t, "saxpy"), openSample(t, "saxpy"))
	if err == nil {
		_, err = twice.Compile(t.Context(), "saxpy", Options{})
	}
	wantError(t, err, nir.ErrInvalid, "saxpy")
}

func TestLinkedFunctionWithABuiltInName(t *testing.T) {
	const head = "%f = OpFunction %u8 None %F\n%x = OpFunctionParameter %u8\n"
	caller := spvtest.Kernel{
		Notes: `OpDecorate %f LinkageAttributes "_Z3clzh" Import`,
		Decls: "%F = OpTypeFunction %u8 %u8",
		Funcs: head + "OpFunctionEnd",
		Body:  "%r = OpFunctionCall %u8 %f u8:1",
	}
	library := spvtest.Kernel{
		Notes: `OpDecorate %f LinkageAttributes "_Z3clzh" Export`,
		Decls: caller.Decls,
		Funcs: head + "%start = OpLabel\nOpReturnValue u8:0x55\nOpFunctionEnd",
	}
	libraryModule := spvtest.Assemble(t, strings.Replace(library.Text(t), `"k"`, `"unused"`, 1))
	for _, data := range [][]byte{libraryModule, []byte(dump(t, libraryModule))} {
		linked, err := Link(mustOpen(t, caller.Assemble(t)), mustOpen(t, data))
		if err != nil {
			t.Fatal(err)
		}
		if text := mustCompile(t, linked, "k", Options{}).Shader.String(); !strings.Contains(text, "0x55") {
			t.Errorf("the program's own function is not called:\n%s", text)
		}
	}
}

func TestTextSavedAsUTF16(t *testing.T) {
	const text = "// é\r\nnir 1\r\nentry \"größe\" { }\r\nimpl \"größe\" () {\r\n}\r\n"
	for _, order := range []binary.AppendByteOrder{binary.LittleEndian, binary.BigEndian} {
		var data []byte
		for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
			data = order.AppendUint16(data, unit)
		}
		p, err := Open(data, nir.Limits{})
		if err != nil {
			t.Fatal(err)
		}
		if got := p.Kernels(); len(got) != 1 || got[0] != "größe" {
			t.Errorf("%v: got the kernels %q", order, got)
		}
	}
}

func TestPresetTranslatesOnlyWhatKernelsReach(t *testing.T) {
	p := mustOpen(t, spvtest.Assemble(t, `
		OpCapability Addresses
		OpCapability Kernel
		OpMemoryModel Physical64 OpenCL
		OpEntryPoint Kernel %k "k"
		%void = OpTypeVoid
		%fn = OpTypeFunction %void
		%k = OpFunction %void None %fn
		%start = OpLabel
		OpReturn
		OpFunctionEnd
		%unreached = OpFunction %void None %fn
		%body = OpLabel
		OpKill
		OpFunctionEnd`))
	if _, err := p.Build(t.Context(), "", Options{Preset: "gpu"}); err != nil {
		t.Error(err)
	}
	_, err := p.Build(t.Context(), "", Options{})
	wantError(t, err, nir.ErrUnsupported, "OpKill")
}
