package spirv

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// PhiSource is the value that an OpPhi takes when control comes from the block Parent.
type PhiSource struct{ Value, Parent ID }

// MemberRef names a member of a struct type.
type MemberRef struct {
	Struct ID
	Member uint32
}

// IDs returns words as ids, without copying them.
func IDs(words []uint32) []ID { return listOf[ID](words) }

// DecodeString returns the literal string at the start of words and the words after it.
// If the string has no terminator, ok is false.
func DecodeString(words []uint32) (s string, rest []uint32, ok bool) {
	length, ok := stringLength(words)
	if !ok {
		return "", nil, false
	}
	var room [128]byte
	text, used := room[:0], length/4+1
	for _, w := range words[:used] {
		text = binary.LittleEndian.AppendUint32(text, w)
	}
	return string(text[:length]), words[used:], true
}

// stringLength counts the bytes before the first zero byte, reading each word from its low end.
func stringLength(words []uint32) (int, bool) {
	for i, w := range words {
		if zeros := (w - 0x01010101) &^ w & 0x80808080; zeros != 0 {
			return 4*i + bits.TrailingZeros32(zeros)/8, true
		}
	}
	return 0, false
}

// The views are built from the following functions.

func from(words []uint32, at int) []uint32 { return words[min(at, len(words)):] }

func optional[T ~uint32](words []uint32, at int) (T, bool) {
	if at >= len(words) {
		return 0, false
	}
	return T(words[at]), true
}

func listOf[T ~uint32 | PhiSource | MemberRef](words []uint32) []T {
	var element T
	n := len(words) / int(unsafe.Sizeof(element)/4)
	if n == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&words[0])), n)
}

func literalString(words []uint32) string {
	s, _, _ := DecodeString(words)
	return s
}

func optionalString(words []uint32) (string, bool) {
	s, _, ok := DecodeString(words)
	return s, ok
}
