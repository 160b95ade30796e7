package opt

import "github.com/spv2nir/spv2nir/nir"

// Programs swap bytes with shifts, masks and rotations in too many ways to list. So each byte of a
// candidate is traced to the byte of the one value that it is a copy of, or to a zero.

// A byteMap says of each byte of an integer, the lowest first, which byte of origin it is, from 1.
// A zero stands for a byte that is zero.
type byteMap struct {
	origin nir.Value
	bytes  [8]uint8
}

// maxByteSteps is how many instructions one search looks at. Swapping a long bytewise takes about 30.
const maxByteSteps = 48

// swapBytes replaces an instruction that puts together the bytes of one value, in reverse or as they were.
func (s *simplifier) swapBytes(v nir.Value) nir.Value {
	if op := v.Op(); op != nir.IOr && op != nir.BitfieldSelect && op != nir.URol || v.Lanes() != 1 || v.Bits() < 32 {
		return keep
	}
	steps, size := maxByteSteps, v.Bits()/8
	m := traceBytes(v, &steps)
	if m.origin == v || m.origin == keep || m.origin.Bits() != v.Bits() {
		return keep
	}
	same, reversed := true, true
	for i, from := range m.bytes[:size] {
		same = same && int(from) == i+1
		reversed = reversed && int(from) == size-i
	}
	switch {
	case same:
		return m.origin
	case !reversed || !s.j.Has(nir.ByteSwap, 32, 32):
		return keep
	case size == 4:
		return s.ByteSwap(m.origin)
	}
	return s.Pack64(s.ByteSwap(s.Unpack64High(m.origin)), s.ByteSwap(s.Unpack64Low(m.origin)))
}

// traceBytes returns the map of v, with v itself for its origin if it can be traced no further.
func traceBytes(v nir.Value, steps *int) byteMap {
	*steps--
	if *steps > 0 && v.Op().IsALU() && v.Src(0).Bits() >= 8 {
		if m, ok := traceSources(v, steps); ok {
			return m
		}
	}
	m := byteMap{origin: v}
	for i := range v.Bits() / 8 {
		m.bytes[i] = uint8(i + 1)
	}
	return m
}

func traceSources(v nir.Value, steps *int) (m byteMap, ok bool) {
	size := v.Bits() / 8
	switch v.Op() {
	case nir.U2U:
		return traceBytes(v.Src(0), steps).moved(size, func(i int) int { return i }), v.Flags() == 0
	case nir.ByteSwap:
		return traceBytes(v.Src(0), steps).moved(size, func(i int) int { return size - 1 - i }), true
	case nir.IShl, nir.UShr, nir.URol:
		return traceShift(v, steps)
	case nir.IAnd:
		return traceMasked(v.Src(0), v.Src(1), 0, steps)
	case nir.IOr:
		return traceBytes(v.Src(0), steps).joined(traceBytes(v.Src(1), steps))
	case nir.BitfieldSelect:
		x, ok := traceMasked(v.Src(1), v.Src(0), 0, steps)
		if !ok {
			return m, false
		}
		y, _ := traceMasked(v.Src(2), v.Src(0), 0xff, steps)
		return x.joined(y)
	}
	return m, false
}

func traceShift(v nir.Value, steps *int) (m byteMap, ok bool) {
	count, ok := v.Src(1).Uint()
	if !ok || count%8 != 0 {
		return m, false
	}
	size := v.Bits() / 8
	by := int(count/8) % size
	return traceBytes(v.Src(0), steps).moved(size, func(i int) int {
		switch v.Op() {
		case nir.IShl:
			return i - by
		case nir.UShr:
			return i + by
		}
		return (i - by + size) % size
	}), true
}

// traceMasked returns the map of x without the bytes in which a constant mask equals cleared. All its bytes must be 0 or 0xff.
func traceMasked(x, mask nir.Value, cleared uint8, steps *int) (m byteMap, ok bool) {
	bits, ok := mask.Uint()
	const lowBits = 0x0101010101010101
	if !ok || bits != (bits&lowBits)*0xff {
		return m, false
	}
	m = traceBytes(x, steps)
	for i := range m.bytes {
		if uint8(bits>>(8*i)) == cleared {
			m.bytes[i] = 0
		}
	}
	return m, true
}

// moved returns a map of size bytes, in which byte i is byte from(i) of m, or zero if there is none.
func (m byteMap) moved(size int, from func(i int) int) byteMap {
	result := byteMap{origin: m.origin}
	for i := range size {
		if at := from(i); 0 <= at && at < len(m.bytes) {
			result.bytes[i] = m.bytes[at]
		}
	}
	return result
}

// joined returns the map of the bitwise or, if both have one origin and no byte is in both.
func (m byteMap) joined(other byteMap) (result byteMap, ok bool) {
	for i, from := range other.bytes {
		if from != 0 && m.bytes[i] != 0 {
			return result, false
		}
		m.bytes[i] |= from
	}
	return m, m.origin == other.origin
}
