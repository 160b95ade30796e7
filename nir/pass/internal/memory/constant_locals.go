package memory

import (
	"slices"

	"github.com/spv2nir/spv2nir/internal/numeric"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/analysis"
	"github.com/spv2nir/spv2nir/nir/pass/internal/deref"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// ConstantLocals reads a local variable that is only filled with constants from constant memory,
// and one that is only a copy of an argument or a constant from the original.
//
// All writes to it must be in one block, with no read between them. Any read then finds either what
// they leave or memory that was never written, whose content is free to choose.
func ConstantLocals(j *job.Job) error {
	err := j.EachFunc(constantLocals)
	j.Shader.Collect()
	return err
}

// A table is a local variable that may be read-only once it is filled.
type table struct {
	pointers []nir.Value // each after its parent
	writes   []nir.Value
	filled   bool // a read has followed a write
	changes  bool // or it is used in a way that only private memory allows
}

// maxTableBytes is the constant memory that every OpenCL device has.
const maxTableBytes = 64 << 10

func constantLocals(f *nir.Func, j *job.Job) (changed bool) {
	if len(f.Locals()) == 0 {
		return false
	}
	tables := findTables(f, j)
	constants := constantPool{}
	moved := map[*nir.Variable]bool{}
	for i, local := range f.Locals() {
		t := &tables[i]
		if t.changes || len(t.writes) == 0 {
			continue
		}
		to, ok := originalOf(local, t.writes)
		if !ok {
			to, ok = constants.holding(local, t.writes, j)
		}
		if ok {
			t.moveTo(to)
			moved[local] = true
		}
	}
	f.RemoveLocals(func(v *nir.Variable) bool { return moved[v] })
	return len(moved) > 0
}

// findTables returns one for each local variable.
func findTables(f *nir.Func, j *job.Job) []table {
	tables := make([]table, len(f.Locals()))
	aliases := j.Aliases()
	for b := range j.Flow().Order() {
		for v := range b.Values() {
			if local := aliases.Local(v); local != nil && v.Op().IsDeref() {
				t := &tables[local.Index()]
				t.pointers = append(t.pointers, v)
				t.changes = t.changes || v.Mode() != nir.ModeFunction || local.Access&nir.AccessVolatile != 0
			} else if v.Op().Effects() != 0 {
				noteAccess(tables, aliases, v)
			}
		}
	}
	return tables
}

func noteAccess(tables []table, aliases *analysis.Aliases, v nir.Value) {
	for i := v.NumSrcs() - 1; i >= 0; i-- { // a copy reads before it writes
		local := aliases.Local(v.Src(i))
		if local == nil {
			continue
		}
		switch t := &tables[local.Index()]; {
		case v.IsVolatile() || v.Op().IsAtomic():
			t.changes = true
		case i > 0 || v.Op().IsLoad():
			t.filled = len(t.writes) > 0
		default:
			t.writes = append(t.writes, v)
			t.changes = t.changes || t.filled || v.Block() != t.writes[0].Block()
		}
	}
}

// copiedBytes returns how many bytes a copy writes, if that is a constant. A 3-vector keeps its padding.
func copiedBytes(v nir.Value) (size int64, ok bool) {
	if v.Op() == nir.MemcpyDeref {
		size, ok = v.Src(2).Int()
		return size, ok && size >= 0
	}
	t := v.Src(0).Type()
	if t.IsAggregate() {
		return t.Size(), true
	}
	return t.Shape().Bytes(), true
}

// A home is where in read-only memory a table lies.
type home struct {
	variable *nir.Variable
	offset   int64
}

func (h home) pointer(b *nir.Builder, t *nir.Type) nir.Value {
	start := b.DerefVar(h.variable)
	if h.offset != 0 {
		start = b.DerefPtrAsArray(b.DerefCast(start, start.Mode(), nir.IntType(8)), b.ImmAddress(h.offset))
	}
	return b.DerefCast(start, start.Mode(), t)
}

// originalOf returns the part of an argument or a constant that all writes to a local variable copy from.
func originalOf(local *nir.Variable, writes []nir.Value) (original home, ok bool) {
	for i, v := range writes {
		from := v.Src(1)
		if v.Op().IsStore() {
			if from.Op() != nir.LoadDeref || from.IsVolatile() || from.Bits() == 1 {
				return home{}, false
			}
			from = from.Src(0)
		}
		dst, dstOffset := deref.Locate(v.Src(0))
		src, srcOffset := deref.Locate(from)
		this := home{src, srcOffset - dstOffset}
		if dst != local || src == nil || i > 0 && this != original {
			return home{}, false
		}
		original = this
	}
	src := original.variable
	isInside := original.offset >= 0 && original.offset+local.Type.Size() <= src.Type.Size()
	isAligned := numeric.AlignAt(src.Alignment(), original.offset) >= local.Alignment()
	return original, src.Mode&(nir.ModeKernelInput|nir.ModeConstant) != 0 && isInside && isAligned
}

// A constantPool has one variable for the equal tables that inlining makes of one.
type constantPool map[constantKey]*nir.Variable

type constantKey struct {
	bytes string
	align int
}

// holding returns a constant variable with what some writes leave in a local one, if that is known.
func (p constantPool) holding(local *nir.Variable, writes []nir.Value, j *job.Job) (to home, ok bool) {
	size := local.Type.Size()
	if size > maxTableBytes || slices.ContainsFunc(writes, storesVariable) || !j.Spend(int(size/8)) {
		return home{}, false
	}
	bytes := make([]byte, size)
	for _, v := range writes {
		dst, offset := deref.Locate(v.Src(0))
		written, ok := writtenBytes(v)
		if !ok || dst != local || offset < 0 || offset+int64(len(written)) > size || !j.Spend(len(written)/8) {
			return home{}, false
		}
		copy(bytes[offset:], written)
	}
	key := constantKey{string(bytes), local.Alignment()}
	if p[key] == nil {
		p[key] = &nir.Variable{Name: local.Name, Type: local.Type, Mode: nir.ModeConstant, Align: local.Align, Init: &nir.Constant{Bytes: bytes}}
	}
	return home{variable: p[key]}, true
}

func storesVariable(v nir.Value) bool { return v.Op().IsStore() && v.Src(1).Op() != nir.Const }

// writtenBytes returns what a store of a constant writes, or a copy if its source is known.
func writtenBytes(v nir.Value) (bytes []byte, ok bool) {
	from := v.Src(1)
	if v.Op().IsStore() {
		size := from.Shape().LaneBytes()
		for i := range from.Lanes() * size {
			bytes = append(bytes, byte(from.ConstLane(i/size)>>(8*(i%size))))
		}
		return bytes, true
	}

	src, offset := deref.Locate(from)
	size, ok := copiedBytes(v)
	switch {
	case !ok || src == nil || !isKnown(src):
		return nil, false
	case size > maxTableBytes || offset < 0 || offset+size > src.Type.Size():
		return nil, false
	}
	return bytesAt(src.Init, offset, size), true
}

// moveTo deletes the writes, and makes all pointers to the table point into another variable.
func (t *table) moveTo(to home) {
	for _, v := range t.writes {
		v.Remove()
	}
	for _, v := range t.pointers {
		var moved nir.Value
		switch b := nir.Before(v); v.Op() {
		case nir.DerefVar:
			moved = to.pointer(b, v.Type())
		case nir.DerefArray:
			moved = b.DerefArray(v.Src(0), v.Src(1))
		case nir.DerefPtrAsArray:
			moved = b.DerefPtrAsArray(v.Src(0), v.Src(1))
		case nir.DerefStruct:
			moved = b.DerefStruct(v.Src(0), v.Field())
		default:
			moved = b.DerefCast(v.Src(0), to.variable.Mode, v.Type())
		}
		v.ReplaceWith(moved)
	}
}
