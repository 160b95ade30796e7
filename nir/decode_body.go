package nir

import (
	"math"
	"slices"
)

// A form is what similar instructions share.
type form struct {
	op      Op
	shape   Shape
	flags   Flags
	srcs    int
	words   []uint32    // of the indices
	patches []formPatch // for those whose word depends on the function
}

type formPatch struct {
	index int
	holds indexKind
	typ   uint64 // the number of a type
}

func (d *decoder) op() Op {
	if d.ops == nil {
		d.ops = opsByName()
	}
	name := d.string()
	if d.ops[name] == 0 {
		d.unknown("op", name)
	}
	return d.ops[name]
}

func (d *decoder) formEntry(fm *form) {
	fm.op = d.op()
	fm.shape = ShapeOf(int(d.upTo(64)), int(d.upTo(MaxLanes)))
	fm.flags = Flags(d.enum(&flagsEnum))
	fm.srcs = d.count(1)
	info := &ops[fm.op]
	// Whatever reads an instruction finds its other words by these two.
	if fm.shape != (Shape{}) && !fm.shape.valid() || fm.srcs < len(info.srcs) || fm.srcs > len(info.srcs) && info.rest.class == 0 {
		d.fail("an instruction has a bad shape or number of sources")
	}
	fm.words = make([]uint32, len(info.indices))
	for range d.upTo(uint64(math.MaxUint8)) {
		name := d.string()
		i := slices.IndexFunc(info.indices, func(id indexID) bool { return indexInfos[id].name == name })
		if i < 0 || slices.ContainsFunc(fm.patches, func(p formPatch) bool { return p.index == i }) {
			d.unknown("index for "+info.name+" that is named", name)
			return
		}
		d.formIndex(fm, i, &indexInfos[info.indices[i]])
	}
}

func (d *decoder) formIndex(fm *form, i int, info *indexInfo) {
	switch info.holds {
	case holdsNumber, holdsSigned:
		fm.words[i] = d.uint32()
	case holdsBool:
		fm.words[i] = uint32(d.upTo(1))
	case holdsEnum:
		fm.words[i] = d.enum(info.enum)
	case holdsOp:
		fm.words[i] = uint32(d.op())
	case holdsType:
		n := d.uint()
		if t := pick(d, d.types, n); t != nil && t.code == 0 {
			fm.patches = append(fm.patches, formPatch{i, holdsType, n})
		} else if t != nil {
			fm.words[i] = uint32(t.code)
		}
	default:
		fm.patches = append(fm.patches, formPatch{index: i, holds: info.holds})
	}
}

func (d *decoder) function(f *Func) {
	f.Name = d.string()
	f.pointerBits = uint8(d.shader.PointerBits)
	decodeAttrs(d, funcAttrs, f)
	f.Result = pick(d, d.types, d.uint())
	if n := d.count(2); n > 0 {
		f.Params = make([]Param, n)
	}
	for i := range f.Params {
		f.Params[i] = Param{d.string(), d.typeRef()}
	}
	blocks := d.count(3)
	if blocks == 0 {
		return
	}
	values := d.count(1)
	d.arena.Begin(f, values+1)
	for range d.count(3) {
		d.variable(f.NewLocal("", nil))
	}
	f.instrs, f.blocks = extended(f.instrs, values+1), extended(f.blocks, blocks+1)
	d.blocks(f)
	d.arena.End(f)
	d.positions(f)
	d.tree(f)
}

// blocks links blocks and instructions in the order of their ids. A block ends with its terminator.
func (d *decoder) blocks(f *Func) {
	f.firstBlock = 1
	f.lastBlock = uint32(len(f.blocks) - 1)
	next := uint32(1)
	for id := f.firstBlock; id <= f.lastBlock; id++ {
		b := &f.blocks[id]
		*b = block{first: next, prev: id - 1, next: id + 1, merge: d.blockID(f), cont: d.blockID(f)}
		if d.version >= hintsVersion {
			decodeAttrs(d, hintAttrs, &b.hints)
		}
		for ended := false; !ended; next++ {
			if next >= uint32(len(f.instrs)) || d.err != nil {
				d.fail("a function has more instructions than is stated")
				return
			}
			ended = d.instruction(f, id, next).IsTerminator()
		}
		b.last = next - 1
		f.instrs[b.first].prev, f.instrs[b.last].next = 0, 0
	}
	f.blocks[f.lastBlock].next = 0
	if next != uint32(len(f.instrs)) {
		d.fail("a function has fewer instructions than is stated")
	}
}

func (d *decoder) blockID(f *Func) uint32 { return uint32(d.upTo(uint64(f.lastBlock))) }

func (d *decoder) instruction(f *Func, block, id uint32) Op {
	n := d.uint()
	if n >= uint64(len(d.forms)) {
		d.fail("a number names no form")
		return 0
	}
	fm := &d.forms[n]
	nsrc := f.beginOperands(fm.srcs)
	in := &f.instrs[id] // set field by field: copying a record that was just built stalls the processor
	in.op = fm.op
	in.shape = fm.shape
	in.flags = fm.flags
	in.nsrc = nsrc
	in.args = uint32(len(f.words))
	in.block = block
	in.prev = id - 1
	in.next = id + 1
	for range fm.srcs {
		src, ok := d.nearSource(id)
		if !ok {
			src = d.source(f, id)
		}
		f.words = append(f.words, src)
	}
	switch fm.op {
	case Const:
		for range fm.shape.lanes {
			d.appendLane(f, d.upTo(fm.shape.mask()), fm.shape.bits)
		}
	case Phi:
		d.appendBlocks(f, fm.srcs)
	case Jump:
		d.appendBlocks(f, 1)
	case Branch:
		d.appendBlocks(f, 2)
	case Switch:
		d.appendCases(f)
	default:
		start := len(f.words)
		for i := range fm.words { //nolint:staticcheck // too few for a call of memmove
			f.words = append(f.words, fm.words[i])
		}
		for _, patch := range fm.patches {
			f.words[start+patch.index] = d.reference(f, patch)
		}
	}
	return fm.op
}

// nearSource is source for most: one byte, for an earlier instruction without a swizzle.
func (d *decoder) nearSource(user uint32) (id uint32, ok bool) {
	if d.at >= len(d.data) || d.data[d.at]&0x83 != 0 || uint32(d.data[d.at]>>2) >= user {
		return 0, false
	}
	d.at++
	return user - uint32(d.data[d.at-1]>>2), true
}

func (d *decoder) source(f *Func, user uint32) uint32 {
	n := d.int()
	id := int64(user) - n>>1
	if id < 1 || id >= int64(len(f.instrs)) {
		d.fail("a source lies outside its function")
		return 0
	}
	if n&1 == 0 {
		return uint32(id)
	}
	lanes := uint8(d.upTo(MaxLanes))
	return f.encodeSrc(Value{id: uint32(id), lanes: lanes, swizzle: d.upTo(1<<(4*lanes) - 1)})
}

func (*decoder) appendLane(f *Func, lane uint64, bits uint8) {
	f.words = append(f.words, uint32(lane))
	if bits == 64 {
		f.words = append(f.words, uint32(lane>>32))
	}
}

func (d *decoder) appendBlocks(f *Func, n int) {
	for range n {
		f.words = append(f.words, d.blockID(f))
	}
}

func (d *decoder) appendCases(f *Func) {
	cases := d.count(2)
	f.words = append(f.words, uint32(cases+1))
	d.appendBlocks(f, cases+1)
	for range cases {
		d.appendLane(f, d.uint(), 64)
	}
}

// A use is the place of something in the table of the function that last referred to it.
type use struct {
	f     *Func
	place uint32
}

// enter is [table.add] for the n'th of the shader's items, without a search.
func enter[T comparable](d *decoder, f *Func, t *table[T], items []T, uses []use, n uint64) uint32 {
	item := pick(d, items, n)
	if d.err != nil {
		return 0
	}
	if uses[n].f != f {
		t.items = append(t.items, item)
		uses[n] = use{f, uint32(len(t.items))}
	}
	return uses[n].place
}

func (d *decoder) reference(f *Func, patch formPatch) uint32 {
	switch s := d.shader; patch.holds {
	case holdsType:
		return numPredeclared + enter(d, f, &f.types, d.types, d.typeUses, patch.typ)
	case holdsFunc:
		return enter(d, f, &f.callees, s.Funcs, d.funcUses, d.uint())
	case holdsString:
		return enter(d, f, &f.writeRare().strings, d.strings, d.stringUses, d.uint())
	case holdsPrintf:
		return enter(d, f, &f.writeRare().printfs, s.Printfs, d.printfUses, d.uint())
	}
	n := d.uint()
	if n&1 == 0 {
		return enter(d, f, &f.globals, d.shader.Vars, d.varUses, n>>1) << 1
	}
	pick(d, f.locals, n>>1)
	return uint32(n)
}

func (d *decoder) positions(f *Func) {
	id, last := 0, uint32(0)
	fill := func(end int) {
		for ; id < end && last != 0; id++ {
			f.setPos(uint32(id), last)
		}
		id = end
	}
	for since := d.uint(); since != 0; since = d.uint() {
		if since >= uint64(len(f.instrs)-id) {
			d.fail("a position lies outside its function")
			return
		}
		fill(id + int(since))
		last = 0
		if pos, table := (Pos{d.string(), d.uint32(), d.uint32()}), &f.writeRare().positions; pos != (Pos{}) {
			table.items = append(table.items, pos)
			last = uint32(len(table.items))
		}
	}
	fill(len(f.instrs))
}

func (d *decoder) tree(f *Func) {
	steps := make([]Step, d.count(1))
	if len(steps) == 0 {
		return
	}
	for i := range steps {
		if tag := int(d.upTo(uint64(len(treeTags) - 1 + int(f.lastBlock)))); tag < len(treeTags) {
			steps[i].Kind = treeTags[tag]
		} else {
			steps[i] = Step{StepBlock, f.Block(tag - len(treeTags) + 1)}
		}
	}
	var err error
	f.tree, err = Nest(steps)
	if err != nil {
		d.fail("the ifs and loops of a tree do not pair up")
	}
}
