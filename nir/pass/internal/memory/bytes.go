package memory

import "github.com/spv2nir/spv2nir/nir"

// A byteString is scalars of any sizes, as they follow each other in memory.
//
// Its bytes are regrouped with shifts of 32 bits and with halves of 64, which every target has.
type byteString []nir.Value

func (s byteString) with(v nir.Value) byteString {
	for i := range v.Lanes() {
		s = append(s, v.Lane(i))
	}
	return s
}

// extract returns the value of some shape that begins at a byte of v.
func extract(b *nir.Builder, v nir.Value, start int, shape nir.Shape) nir.Value {
	if start == 0 && shape == v.Shape() {
		return v
	}
	return byteString(nil).with(v).read(b, start, shape)
}

// read returns the value of some shape that begins at a byte of s.
func (s byteString) read(b *nir.Builder, start int, shape nir.Shape) nir.Value {
	size := shape.LaneBytes()
	return b.Gather(shape.Lanes(), func(i int) nir.Value { return s.scalar(b, start+i*size, size) })
}

func (s byteString) scalar(b *nir.Builder, start, size int) nir.Value {
	at := 0
	for _, piece := range s {
		if at == start && piece.Bits() == 8*size {
			return piece
		}
		at += piece.Bits() / 8
	}
	if size == 8 {
		return b.Pack64(s.word(b, start, 4), s.word(b, start+4, 4))
	}
	return b.U2U(s.word(b, start, size), 8*size)
}

// word returns 32 bits that begin with some bytes of s. What follows those is not defined.
func (s byteString) word(b *nir.Builder, start, size int) (word nir.Value) {
	at := 0
	for _, piece := range s {
		step := min(piece.Bits()/8, 4)
		for half := range piece.Bits() / 8 / step {
			if at < start+size && start < at+step {
				part := shifted(b, wordOf(b, piece, half), at-start)
				if word.IsValid() {
					part = b.IOr(word, part)
				}
				word = part
			}
			at += step
		}
	}
	return word
}

// wordOf returns one half of a 64-bit scalar, or any other extended by zeros.
func wordOf(b *nir.Builder, x nir.Value, half int) nir.Value {
	switch {
	case x.Bits() < 64:
		return b.U2U(x, 32)
	case half == 0:
		return b.Unpack64Low(x)
	}
	return b.Unpack64High(x)
}

// shifted moves x up by a number of bytes, or down if that is negative.
func shifted(b *nir.Builder, x nir.Value, bytes int) nir.Value {
	switch {
	case bytes > 0:
		return b.IShl(x, b.Imm32(8*bytes))
	case bytes < 0:
		return b.UShr(x, b.Imm32(-8*bytes))
	}
	return x
}
