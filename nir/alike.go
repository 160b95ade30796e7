package nir

import "slices"

// Alike reports whether v and w, two instructions of one function, have the same op, shape, flags,
// sources and indices. The sources of a commutative op may be swapped. Swizzles of v and w themselves do not count.
func (v Value) Alike(w Value) bool {
	f := v.f
	a := v.instr()
	b := w.instr()
	xs, ys := v.srcWords(), w.srcWords()
	if a.op != b.op || a.shape != b.shape || a.flags != b.flags || len(xs) != len(ys) {
		return false
	}
	same := func(x, y uint32) bool { return x == y || f.decodeSrc(x) == f.decodeSrc(y) }
	if a.op.IsCommutative() && same(xs[0], ys[1]) && same(xs[1], ys[0]) {
		xs, ys = xs[2:], ys[2:]
	}
	return slices.EqualFunc(xs, ys, same) && slices.Equal(v.dataWords(), w.dataWords())
}

// Hash returns a number that is the same for instructions that are [Value.Alike].
func (v Value) Hash() uint32 {
	const odd = 0x9e3779b97f4a7c15
	mix := func(h, x uint64) uint64 {
		h = (h ^ x) * odd
		return h ^ h>>32
	}
	in := v.instr()
	h := uint64(in.op)<<48 | uint64(in.shape.bits)<<40 | uint64(in.shape.lanes)<<32
	key := func(word uint32) uint64 {
		src := v.f.decodeSrc(word)
		return uint64(src.id) + src.swizzle*odd
	}
	srcs := v.srcWords()
	if in.op.IsCommutative() {
		x, y := key(srcs[0]), key(srcs[1])
		h = mix(mix(h, min(x, y)), max(x, y))
		srcs = srcs[2:]
	}
	for _, word := range srcs {
		h = mix(h, key(word))
	}
	if !in.op.IsALU() {
		for _, word := range v.dataWords() {
			h = mix(h, uint64(word))
		}
	}
	return uint32(h * odd >> 32)
}
