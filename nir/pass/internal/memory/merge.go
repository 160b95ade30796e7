package memory

import (
	"cmp"
	"slices"

	"github.com/spv2nir/spv2nir/internal/numeric"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/analysis"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// MergeAccesses makes one load or store of those in a block that touch neighbouring bytes, as far
// as the target takes the result.
//
// Loads move up to the first of their group and stores down to the last, each past nothing that
// conflicts with it. A group has no gaps, so it touches just the bytes that its members did.
func MergeAccesses(f *nir.Func, j *job.Job) (changed bool) {
	m := job.Scratch[merger](j)
	m.accessList = listAccesses(f, j)
	m.j = j
	m.uses = nil
	for b := range m.flow.Order() {
		block := m.in(b)
		if block.end-block.start < 2 || j.Cancelled() {
			continue
		}
		for i := block.start; i < block.end; i++ {
			if isLoad(m.at(i)) && m.mergeInto(i, min(block.end-1, i+mergeWindow)) {
				changed = true
			}
		}
		for i := block.end - 1; i >= block.start; i-- {
			if isStore(m.at(i)) && m.mergeInto(i, max(block.start, i-mergeWindow)) {
				changed = true
			}
		}
	}
	return changed
}

// mergeWindow is how many accesses another may move past.
const mergeWindow = 64

type merger struct {
	*accessList
	j    *job.Job
	uses *analysis.Uses // once they are needed

	// Of the access that stays in its place:
	anchor     *analysis.Access
	limits     *nir.AccessLimits
	neighbours []member
	run        []member
}

// A member is an access, and its bytes as counted from the anchor's first.
type member struct {
	entry      int
	start, end int
}

// mergeInto merges with the access i those between it and the entry furthest, on whichever side that is.
func (m *merger) mergeInto(i, furthest int) bool {
	m.anchor = m.at(i)
	op := m.anchor.Value.Op()
	m.limits = m.j.Target.Memory.Of(op)
	if !isExplicit(op) || op == nir.LoadUniform || m.anchor.Size >= m.widest() {
		return false
	}
	m.findNeighbours(i, furthest)
	if len(m.neighbours) == 0 {
		return false
	}
	group, shape, align := m.bestGroup(m.findRun(i))
	if group == nil {
		return false
	}

	var merged nir.Value
	if op.IsLoad() {
		merged = m.mergeLoads(group, shape, align)
	} else {
		merged = m.mergeStores(group, shape, align)
	}
	access := *m.anchor
	access.Value = merged
	access.Offset += int64(group[0].start)
	access.Size = shape.Bytes()
	for _, each := range group {
		m.forget(each.entry)
	}
	m.entries[i].Access = access
	return true
}

func (m *merger) widest() int64 { return int64(cmp.Or(m.limits.MaxBytes, 16)) }

// findNeighbours lists the accesses like the anchor that lie near it in memory and can move to it, the nearest in the code first.
func (m *merger) findNeighbours(i, furthest int) {
	x := m.anchor
	m.neighbours = m.neighbours[:0]
	step := cmp.Compare(furthest, i)
	for k := i; k != furthest; {
		k += step
		y := m.at(k)
		if y.Base != x.Base || !y.Plain || !x.SameBase(y) {
			continue
		}
		start := x.To(y.Address)
		if -m.widest() < start && start < m.widest() && areAlike(x.Value, y.Value) && m.canMove(k, i) {
			m.neighbours = append(m.neighbours, member{k, int(start), int(start + y.Size)})
		}
	}
}

func areAlike(v, w nir.Value) bool {
	return v.Op() == w.Op() && v.Access() == w.Access() && content(v).Bits() == content(w).Bits() && content(v).Bits() > 1
}

func (m *merger) canMove(from, to int) bool {
	x := m.at(from)
	step := cmp.Compare(to, from)
	for k := from; k != to; {
		k += step
		if y := m.at(k); (x.Effects|y.Effects) != nir.ReadsMemory && m.aliases.Conflict(x, y) {
			return false
		}
	}
	return true
}

// findRun puts in m.run the accesses that follow each other in memory around the anchor, and returns its place there.
func (m *merger) findRun(i int) (place int) {
	m.run = append(m.run[:0], member{i, 0, int(m.anchor.Size)})
	for {
		before := slices.IndexFunc(m.neighbours, func(n member) bool { return n.end == m.run[0].start })
		after := slices.IndexFunc(m.neighbours, func(n member) bool { return n.start == m.run[len(m.run)-1].end })
		switch {
		case before >= 0:
			m.run = slices.Insert(m.run, 0, m.neighbours[before])
			place++
		case after >= 0:
			m.run = append(m.run, m.neighbours[after])
		default:
			return place
		}
	}
}

// bestGroup returns the longest part of the run that has the anchor and makes one access, or nil.
func (m *merger) bestGroup(place int) (group []member, shape nir.Shape, align int) {
	for length := min(len(m.run), int(m.widest())); length > 1; length-- {
		for first := max(0, place+1-length); first <= min(place, len(m.run)-length); first++ {
			group = m.run[first : first+length]
			if int64(sizeOf(group)) > m.widest() || !m.canAddress(group) {
				continue
			}
			align = m.alignAt(group[0].start)
			if shape, ok := m.shapeOf(group, align); ok {
				return group, shape, align
			}
		}
	}
	return nil, nir.Shape{}, 0
}

func sizeOf(group []member) int { return group[len(group)-1].end - group[0].start }

// canAddress reports whether the address of a group can be made of the anchor's. In a Vulkan buffer
// an access may be out of bounds, so there the group must not straddle the point where offsets wrap.
func (m *merger) canAddress(group []member) bool {
	v := m.anchor.Value
	if m.limits == &m.j.Target.Memory.Buffer {
		base := m.anchor.Address
		base.Offset = 0
		within := int(m.anchor.Offset+int64(group[0].start)) & (base.Align() - 1)
		if within+sizeOf(group) > base.Align() {
			return false
		}
	}
	i, _ := v.Op().AddressSrc()
	bits := v.Src(i).Bits()
	return m.limits.TakesOffset(int64(v.Offset()+group[0].start)) || m.j.Has(nir.IAdd, bits, bits)
}

// alignAt returns the best alignment that any access of the run shows for a byte.
func (m *merger) alignAt(start int) (align int) {
	address := m.anchor.Address
	address.Offset += int64(start)
	align = alignInBlock(m.anchor.Value.Op(), address, m.j)
	for _, each := range m.run {
		align = max(align, numeric.AlignAt(alignOf(m.at(each.entry).Value), int64(start-each.start)))
	}
	return align
}

// shapeOf chooses between a vector of the members' lanes and, for small ones, words.
func (m *merger) shapeOf(group []member, align int) (shape nir.Shape, ok bool) {
	size, bits := sizeOf(group), content(m.anchor.Value).Bits()
	vector := nir.ShapeOf(bits, 8*size/bits)
	words := nir.ShapeOf(32, size/4)
	if size == 2 {
		words = nir.ShapeOf(16, 1)
	}
	hasWords := bits < 32 && words.Bytes() == int64(size) && m.takes(words, align)
	hasVector := m.takes(vector, align)
	if hasWords && (m.limits.Words || m.prefersWords(group)) {
		return words, true
	}
	return vector, hasVector
}

func (m *merger) takes(shape nir.Shape, align int) bool {
	return shape.Lanes() <= maxLanes(m.j, shape.Bits()) && m.limits.Takes(shape, align)
}

// prefersWords reports whether the program puts the loaded parts together, or has taken the stored
// ones apart. The shifts that words need then cancel against its own.
func (m *merger) prefersWords(group []member) bool {
	if m.anchor.Value.Op().IsLoad() {
		return slices.ContainsFunc(group, func(each member) bool { return m.isShiftedUp(m.at(each.entry).Value) })
	}
	wholes := 0
	var previous nir.Value
	for _, each := range group {
		part := content(m.at(each.entry).Value)
		if from := truncated(part); part.Op() != nir.Const && from != previous {
			wholes++
			previous = from
		}
	}
	return 2*wholes <= len(group)
}

func (m *merger) isShiftedUp(load nir.Value) bool {
	if m.uses == nil {
		m.uses = m.j.Uses()
	}
	for extension := range m.uses.Of(load) {
		if extension.User.Op() != nir.U2U {
			continue
		}
		for use := range m.uses.Of(extension.User) {
			if use.User.Op() == nir.IShl && use.User.Src(1).Op() == nir.Const {
				return true
			}
		}
	}
	return false
}

// truncated returns the value that v is a field of, or else v.
func truncated(v nir.Value) nir.Value {
	if op := v.Op(); op != nir.U2U && op != nir.I2I {
		return v
	}
	wide := v.Src(0)
	if op := wide.Op(); (op == nir.UShr || op == nir.IShr) && wide.Src(1).Op() == nir.Const {
		return wide.Src(0)
	}
	return wide
}

func (m *merger) mergeLoads(group []member, shape nir.Shape, align int) nir.Value {
	first := m.anchor.Value
	merged := displaced(nir.Before(first), first, m.limits, piece{group[0].start, shape, align})
	for _, each := range group {
		load := m.at(each.entry).Value
		load.ReplaceWith(extract(nir.Before(load), merged, each.start-group[0].start, load.Shape()))
	}
	return merged
}

func (m *merger) mergeStores(group []member, shape nir.Shape, align int) nir.Value {
	var bytes byteString
	for _, each := range group {
		bytes = bytes.with(content(m.at(each.entry).Value))
	}
	b := nir.Before(m.anchor.Value)
	merged := displaced(b, m.anchor.Value, m.limits, piece{group[0].start, shape, align}, bytes.read(b, 0, shape))
	for _, each := range group {
		m.at(each.entry).Value.Remove()
	}
	return merged
}
