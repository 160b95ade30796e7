package spv2nir

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir/vtn/spirv"
)

func isSPIRV(data []byte) bool {
	return len(data) >= 4 && (binary.LittleEndian.Uint32(data) == spirv.Magic || binary.BigEndian.Uint32(data) == spirv.Magic)
}

// A mistake is a kind of file that people pass for SPIR-V.
type mistake struct {
	signs  []string
	advice string
}

// binaryMistakes are known by how they begin.
var binaryMistakes = [...]mistake{
	{[]string{"BC\xc0\xde", "\xde\xc0\x17\x0b"}, "LLVM bitcode; convert it with: llvm-spirv FILE.bc -o FILE.spv"},
	{[]string{"\x7fELF"}, "an ELF object; compile the source with: clang --target=spirv64 -c FILE.cl -o FILE.spv, " +
		"or if SPIR-V is embedded, extract it with: objcopy --dump-section NAME=FILE.spv"},
	{[]string{"\x1f\x8b", "PK\x03\x04", "\xfd7zXZ", "\x28\xb5\x2f\xfd", "!<arch>"}, "compressed or an archive; unpack it first"},
}

// textMistakes are known by what they contain. The order matters, as one may quote another.
var textMistakes = [...]mistake{
	{[]string{"OpCapability", "OpMemoryModel", "; SPIR-V"}, "SPIR-V assembly; assemble it with: spirv-as FILE.spvasm -o FILE.spv"},
	{[]string{"119734787 "}, "llvm-spirv's text form; convert it with: llvm-spirv -to-binary FILE.spt -o FILE.spv"},
	{[]string{"target triple", "; ModuleID"}, "LLVM assembly; convert it with: llvm-as FILE.ll && llvm-spirv FILE.bc -o FILE.spv"},
	{[]string{"#version"}, "GLSL source; compile it with: glslangValidator -V FILE.comp -o FILE.spv"},
	{[]string{`"args"`, `"global"`}, "JSON, perhaps a launch file, which goes after --launch"},
	{[]string{"kernel ", "kernel\t", "kernel\n", "kernel\r", "__global", "get_global_id", "#pragma OPENCL"},
		"OpenCL C source; compile it with: clang --target=spirv64 -c FILE.cl -o FILE.spv"},
}

// explainForeign says what an input that is no module seems to be, and how to make one of it.
func explainForeign(data []byte) string {
	const intro = "this is not a SPIR-V module: it is "
	head := string(data[:min(len(data), 64<<10)])
	switch {
	case len(data) == 0:
		return "the input is empty"
	case len(data) < 4 && (data[0] == spirv.Magic&0xff || data[0] == spirv.Magic>>24):
		return fmt.Sprintf("the module is cut off after %d bytes", len(data))
	}
	for _, m := range binaryMistakes {
		if slices.ContainsFunc(m.signs, func(sign string) bool { return strings.HasPrefix(head, sign) }) {
			return intro + m.advice
		}
	}
	if !strings.Contains(head, "\x00") {
		for _, m := range textMistakes {
			if slices.ContainsFunc(m.signs, func(sign string) bool { return strings.Contains(head, sign) }) {
				return intro + m.advice
			}
		}
	}
	return fmt.Sprintf("this is neither a SPIR-V module nor the IR's text or binary form: it begins with %.16q", head)
}
