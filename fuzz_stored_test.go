package spv2nir_test

import (
	"encoding/binary"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/internal/nirtest"
	"github.com/spv2nir/spv2nir/internal/testenv"
	"github.com/spv2nir/spv2nir/nir"
)

// FuzzStoredText mutates the bytes of text IR, and through edits its lines and words.
func FuzzStoredText(f *testing.F) {
	for _, s := range seedShaders(f) {
		f.Add(s.String(), []byte{2, 40, 0, 1, 30, 0})
	}
	f.Fuzz(func(t *testing.T, text string, edits []byte) { survive(t, []byte(editText(text, edits))) })
}

// FuzzStoredBinary mutates binary IR behind a right checksum.
func FuzzStoredBinary(f *testing.F) {
	for _, s := range seedShaders(f) {
		file, err := s.MarshalBinary()
		if err != nil {
			f.Fatal(err)
		}
		f.Add(nirtest.Payload(file))
	}
	f.Fuzz(func(t *testing.T, payload []byte) { survive(t, nirtest.Frame(2, payload)) })
}

// seedShaders returns the inputs of the passes' tests, and samples before and after the preset.
func seedShaders(tb testing.TB) (shaders []*nir.Shader) {
	tb.Helper()
	archives, _ := filepath.Glob("nir/pass/testdata/*.txtar")
	for _, path := range archives {
		shaders = append(shaders, nirtest.Parse(tb, string(txtar.Parse(testenv.Read(tb, path)).Files[0].Data)))
	}
	for _, name := range []string{"saxpy", "histogram", "tour", "enlarge", "offset", "counter"} {
		program, err := spv2nir.Open(testenv.Read(tb, "testdata/"+name+".spv"), nir.Limits{})
		if err != nil {
			tb.Fatal(err)
		}
		for _, options := range []spv2nir.Options{{NoLower: true}, {Preset: "gpu"}} {
			s, err := program.Build(tb.Context(), "", options)
			if err != nil {
				tb.Fatal(err)
			}
			shaders = append(shaders, s)
		}
	}
	return append(shaders, nirtest.RandomLoops(1), nirtest.RandomAccesses(1))
}

var word = regexp.MustCompile(`[%\w.]+`)

// editText applies one change for each editSize bytes: its kind, a line, a word and another line.
func editText(text string, edits []byte) string {
	lines := strings.Split(text, "\n")
	for ; len(edits) >= editSize && len(lines) > 0; edits = edits[editSize:] {
		at := int(binary.LittleEndian.Uint16(edits[1:])) % len(lines)
		other := int(binary.LittleEndian.Uint16(edits[4:])) % len(lines)
		switch edits[0] % 8 {
		case 0:
			lines = slices.Delete(lines, at, at+1)
		case 1:
			lines[at], lines[other] = lines[other], lines[at]
		default:
			lines[at] = borrowWord(lines[at], lines[other], int(edits[3]))
		}
	}
	return strings.Join(lines, "\n")
}

// borrowWord replaces a word of a line by one of another.
func borrowWord(line, other string, choice int) string {
	places, words := word.FindAllStringIndex(line, -1), word.FindAllString(other, -1)
	if len(places) == 0 || len(words) == 0 {
		return line
	}
	place := places[choice%16%len(places)]
	return line[:place[0]] + words[choice/16%len(words)] + line[place[1]:]
}
