package spirv

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir/internal/input"
)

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
	// Parse has refused these four bytes, so they were found behind a byte-order mark.
	{[]string{"\x03\x02\x23\x07"}, "one that was saved as text, as PowerShell's > does, which damages it; have the compiler write it with -o"},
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

// isHexDump reports whether text spells the magic number in hexadecimal, as bytes, half words or a word.
func isHexDump(text string) bool {
	digits := strings.NewReplacer("0x", "", `\x`, "", ",", "", " ", "", "\t", "", "\r", "", "\n", "").Replace(strings.ToLower(text))
	return strings.Contains(digits, "03022307") || strings.Contains(digits, "02030723") || strings.Contains(digits, "07230203")
}

// notSPIRV says what an input without the magic number seems to be, and how to make a module of it.
func notSPIRV(data []byte) error {
	switch {
	case len(data) == 0:
		return errors.New("the input is empty")
	case len(data) < 4 && (data[0] == Magic&0xff || data[0] == Magic>>24):
		return fmt.Errorf("the module is cut off after %d bytes", len(data))
	}
	head := data[:min(len(data), 64<<10)]
	if advice := recognize(string(input.Text(head))); advice != "" {
		return errors.New("this is not a SPIR-V module: it is " + advice)
	}
	if start := head[:min(len(head), 16)]; bytes.Count(start, []byte{0}) == 8 && !bytes.Contains(start, []byte{0, 0}) {
		return errors.New("this is not a SPIR-V module: it may be text in UTF-16 without a byte-order mark; save it as UTF-8")
	}
	return fmt.Errorf("this is neither a SPIR-V module nor the IR's text or binary form: it begins with %.16q", head)
}

// recognize returns the advice for the start of a file, or nothing.
func recognize(head string) string {
	for _, m := range binaryMistakes {
		if slices.ContainsFunc(m.signs, func(sign string) bool { return strings.HasPrefix(head, sign) }) {
			return m.advice
		}
	}
	if strings.Contains(head, "\x00") {
		return ""
	}
	if isHexDump(head) || strings.Contains(head, "119734787,") {
		return "a hex dump or C array of one; give the binary file that it was made from, " +
			"which glslang writes without -x and --vn, or undo xxd with: xxd -r FILE.txt FILE.spv"
	}
	for _, m := range textMistakes {
		if slices.ContainsFunc(m.signs, func(sign string) bool { return strings.Contains(head, sign) }) {
			return m.advice
		}
	}
	return ""
}
