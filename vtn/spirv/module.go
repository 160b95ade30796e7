// Package spirv reads the SPIR-V binary format: a header, then instructions of 32-bit words.
//
// It gives no meaning to what it reads. [Parse] checks the header, [Module.At] and [Module.Insts]
// cut instructions out of the words without copying, and [Inst.Check] holds one against the
// grammar. A checked instruction converts to the view of its opcode, which names its operands:
//
//	if in.Op() == spirv.OpLoad {
//		pointer := spirv.Load(in).Pointer()
//	}
//
// A view has the name of its opcode without "Op". Where an enumeration has that name, the view's
// ends in "Inst", as in [CapabilityInst]. Opcodes, enumerations and views are generated from the
// grammar in SPIRV-Headers.
package spirv

//go:generate go run ../../gen/spirvgen

import (
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"math/bits"
	"slices"
	"unsafe"
)

const (
	// Magic is the first word of every module.
	Magic = 0x07230203
	// HeaderWords is the size of the header, and so the offset of the first instruction.
	HeaderWords = 5

	newestMinor = 6
)

// ErrVersion is wrapped by the error for a module of a SPIR-V version other than 1.0 to 1.6.
var ErrVersion = errors.New("unknown SPIR-V version")

// Module is a SPIR-V module whose header has been read.
type Module struct {
	Major, Minor int
	Generator    uint32   // the tool that wrote the module
	Bound        uint32   // the module's promise: every id is below it
	Words        []uint32 // the whole module, with its header, in this machine's byte order
}

// Parse reads the header of a module in either byte order. Where alignment and byte order allow,
// the module's words share memory with data, which must then stay unchanged.
func Parse(data []byte) (Module, error) {
	if len(data) < 4 || binary.LittleEndian.Uint32(data) != Magic && binary.BigEndian.Uint32(data) != Magic {
		return Module{}, notSPIRV(data)
	}
	whole := len(data) &^ 3
	if whole < 4*HeaderWords {
		return Module{}, fmt.Errorf("the module ends inside its header, after %d bytes", len(data))
	}
	if slices.ContainsFunc(data[whole:], func(b byte) bool { return b != 0 }) {
		return Module{}, fmt.Errorf("the module's %d bytes are not a whole number of words: it may be cut off", len(data))
	}
	words := nativeWords(data[:whole])
	m := Module{
		Major:     int(words[1] >> 16 & 0xff),
		Minor:     int(words[1] >> 8 & 0xff),
		Generator: words[2],
		Bound:     words[3],
		Words:     withoutPadding(words),
	}
	if m.Major != 1 || m.Minor > newestMinor {
		return Module{}, fmt.Errorf("%w %d.%d: the newest known is 1.%d", ErrVersion, m.Major, m.Minor, newestMinor)
	}
	return m, nil
}

func nativeWords(data []byte) []uint32 {
	start := unsafe.Pointer(unsafe.SliceData(data))
	swapped := binary.NativeEndian.Uint32(data) != Magic
	if !swapped && uintptr(start)%unsafe.Alignof(uint32(0)) == 0 {
		return unsafe.Slice((*uint32)(start), len(data)/4)
	}
	words := make([]uint32, len(data)/4)
	for i := range words {
		words[i] = binary.NativeEndian.Uint32(data[4*i:])
		if swapped {
			words[i] = bits.ReverseBytes32(words[i])
		}
	}
	return words
}

// withoutPadding drops zero words after the last instruction, whose own last operands may be zero.
func withoutPadding(words []uint32) []uint32 {
	end := len(words)
	for end > HeaderWords && words[end-1] == 0 {
		end--
	}
	if end == len(words) {
		return words
	}
	offset := HeaderWords
	for offset < end && words[offset]>>16 != 0 {
		offset += int(words[offset] >> 16)
	}
	if offset < end || offset > len(words) {
		return words // Malformed: At says how.
	}
	return words[:offset]
}

var (
	errNoWords = errors.New("the instruction's word count is zero")
	errCutOff  = errors.New("the instruction runs past the end of the module, which may be cut off")
)

// At returns the instruction that starts at a word offset below len(m.Words).
// The next one starts at offset+len(in).
func (m *Module) At(offset int) (in Inst, err error) {
	in = m.Words[offset:]
	n := uint(in[0] >> 16)
	switch {
	case n == 0:
		return nil, errNoWords
	case n > uint(len(in)):
		return nil, errCutOff
	}
	return in[:n:n], nil
}

// Insts yields every instruction, checked against the grammar. It ends after the first error,
// which gives the word offset.
func (m *Module) Insts() iter.Seq2[Inst, error] {
	return func(yield func(Inst, error) bool) {
		for offset := HeaderWords; offset < len(m.Words); {
			in, err := m.At(offset)
			if err == nil {
				err = in.Check()
			}
			if err != nil {
				yield(nil, fmt.Errorf("word %d: %w", offset, err))
				return
			}
			if !yield(in, nil) {
				return
			}
			offset += len(in)
		}
	}
}
