package nir

import (
	"math/bits"
	"slices"
	"strings"
)

// An OpSet is a set of ALU ops, each at some sizes. The size of an instruction is the greater of
// those of its first source and its result: a comparison of doubles has 64 bits, and so has a
// conversion from them. The zero OpSet is empty, and equal sets are ==.
type OpSet struct{ table sizeTable }

// With returns s with op added at the given bit sizes, or at each of [Op.Sizes] if none is given.
func (s OpSet) With(op Op, bits ...int) OpSet { return OpSet{s.table.with(1, op, bits)} }

// Has reports whether s has op at a bit size.
func (s OpSet) Has(op Op, bits int) bool { return s.table.at(op, bits) != 0 }

// VectorOps says how many lanes each ALU op may have at each size, which is as in an [OpSet].
// The zero VectorOps has only scalars, and equal ones are ==.
type VectorOps struct {
	table  sizeTable
	widest [sizeCount]uint8
}

// With returns v with up to so many lanes for op at the given bit sizes, or at each of [Op.Sizes] if none is given.
func (v VectorOps) With(lanes int, op Op, bits ...int) VectorOps {
	extraLanes := min(max(lanes, 1), MaxLanes) - 1
	changed := VectorOps{table: v.table.with(byte(extraLanes), op, bits)}
	for i := range len(changed.table) {
		changed.widest[i%sizeCount] = max(changed.widest[i%sizeCount], changed.table[i])
	}
	return changed
}

// Lanes returns the most lanes that op may have at a bit size.
func (v VectorOps) Lanes(op Op, bits int) int { return 1 + int(v.table.at(op, bits)) }

// Widest returns the most lanes that any op may have at a bit size. Phis and constants may have as many.
func (v VectorOps) Widest(bits int) int { return 1 + int(v.widest[sizeIndex(bits)]) }

// A sizeTable has a byte for each op and bit size. It is a string, without zeros at its end, so
// that a [Target] stays small and comparable.
type sizeTable string

var bitSizes = [...]int{1, 8, 16, 32, 64}

const sizeCount = len(bitSizes)

func sizeIndex(size int) int { return min(bits.Len(uint(size/8)), sizeCount-1) }

func (t sizeTable) at(op Op, bits int) byte {
	i := int(op)*sizeCount + sizeIndex(bits)
	if i >= len(t) {
		return 0
	}
	return t[i]
}

// with sets some bytes of an op. It passes over sizes that the op does not have.
func (t sizeTable) with(value byte, op Op, sizes []int) sizeTable {
	table := make([]byte, max(len(t), (int(op)+1)*sizeCount))
	copy(table, t)
	for _, size := range op.Sizes() {
		if len(sizes) == 0 || slices.Contains(sizes, size) {
			table[int(op)*sizeCount+sizeIndex(size)] = value
		}
	}
	return sizeTable(strings.TrimRight(string(table), "\x00"))
}

// Sizes lists the sizes that an ALU op can have, as an [OpSet] counts them. It is empty for any other op.
func (op Op) Sizes() (sizes []int) {
	for _, variant := range op.Variants() {
		sizes = append(sizes, max(variant.SrcBits, variant.Bits))
	}
	slices.Sort(sizes)
	return slices.Compact(sizes)
}

// A Variant is an ALU op with the bit sizes of its first source and of its result.
type Variant struct {
	Op            Op
	SrcBits, Bits int
}

// Variants lists all that an ALU op has. It is empty for any other op.
func (op Op) Variants() (variants []Variant) {
	if op >= opBound || !op.IsALU() {
		return nil
	}
	src, result := ops[op].src(0), ops[op].result
	resizes := op == I2I || op == U2U || op == F2F
	for _, from := range src.sizes() {
		for _, to := range result.sizes() {
			if src.bits == same && result.bits == same && from != to || resizes && from == to {
				continue
			}
			variants = append(variants, Variant{op, from, to})
		}
	}
	return variants
}

func (o operand) sizes() (sizes []int) {
	for _, size := range bitSizes {
		if o.class.admits(uint8(size)) && (o.fixedBits() == 0 || o.fixedBits() == size) {
			sizes = append(sizes, size)
		}
	}
	return sizes
}

// IsPrimitive reports whether op is one of the ALU ops that only move bits, and that no other can
// stand for: [Mov], [Vec], [U2U], [Pack64], [Unpack64Low] and [Unpack64High]. [Target.LowerOps] must not have them.
func (op Op) IsPrimitive() bool { return op == U2U || op.onlyMoves() }

func (op Op) onlyMoves() bool {
	return op == Mov || op == Vec || op == Pack64 || op == Unpack64Low || op == Unpack64High
}

// DataSizes lists the bit sizes that the data of an op that is no ALU op can have: what it stores or,
// if it stores nothing, its result. It is empty if there is no data.
func (op Op) DataSizes(pointerBits int) []int {
	if op.data().bits == addressSized {
		return []int{pointerBits}
	}
	return op.data().sizes()
}

// DataLanes returns the most lanes that the data of [Op.DataSizes] can have, or 0 if there is none.
func (op Op) DataLanes() int {
	data := op.data()
	if data.class != 0 && (data.lanes == same || data.lanes == free) {
		return MaxLanes
	}
	return int(data.lanes)
}

func (op Op) data() operand {
	if i, ok := op.StoredSrc(); ok {
		return ops[op].src(i)
	}
	return ops[op].result
}

// Has reports whether some instruction with an op that is no ALU op needs no feature that the target lacks.
// The size is that of its data: see [Op.DataSizes].
func (t *Target) Has(op Op, bits int) bool {
	const groups = FeatureSubgroups | FeatureWorkgroupCollectives
	switch {
	case t.Lacks == 0:
		return true
	case t.Lacks&op.Features() != 0:
		return false
	case op.IsAtomic():
		return bits != 64 || t.Lacks&FeatureInt64Atomics == 0
	case op == Barrier || op == NamedBarrier || op == NamedBarrierInit:
		return true
	}
	return t.Lacks&groups != groups || !slices.Contains(ops[op].indices, indexExecScope)
}
