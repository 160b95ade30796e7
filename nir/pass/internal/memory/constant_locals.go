package memory

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/analysis"
	"github.com/spv2nir/spv2nir/nir/pass/internal/deref"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// ConstantLocals reads a local variable that is only filled with constants from constant memory,
// and one that only holds a copy of an argument from the block of arguments.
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
		size := local.Type.Size()
		if t.changes || len(t.writes) == 0 || size > maxTableBytes || !j.Spend(int(size/8)) {
			continue
		}
		home := copiedArgument(local, t.writes)
		if home == nil {
			home = constants.holding(local, t.writes, j)
		}
		if home != nil {
			t.moveTo(home)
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

// copiedArgument returns the argument that the only write to a local variable copies to it, whole, or nil.
func copiedArgument(local *nir.Variable, writes []nir.Value) *nir.Variable {
	v := writes[0]
	if len(writes) > 1 || !v.Op().IsCopy() {
		return nil
	}
	dst, dstOffset := deref.Locate(v.Src(0))
	src, srcOffset := deref.Locate(v.Src(1))
	size, ok := copiedBytes(v)
	switch {
	case !ok || size != local.Type.Size() || dst != local || dstOffset != 0 || src == nil || srcOffset != 0:
		return nil
	case src.Mode != nir.ModeKernelInput || src.Type.Size() < size || src.Alignment() < local.Alignment():
		return nil
	}
	return src
}

// A constantPool has one variable for the equal tables that inlining makes of one.
type constantPool map[constantKey]*nir.Variable

type constantKey struct {
	bytes string
	align int
}

// holding returns a constant variable with what some writes leave in a local one, or nil if that is not known.
func (p constantPool) holding(local *nir.Variable, writes []nir.Value, j *job.Job) *nir.Variable {
	bytes := make([]byte, local.Type.Size())
	for _, v := range writes {
		dst, offset := deref.Locate(v.Src(0))
		written, ok := writtenBytes(v)
		if !ok || dst != local || offset < 0 || offset+int64(len(written)) > int64(len(bytes)) || !j.Spend(len(written)/8) {
			return nil
		}
		copy(bytes[offset:], written)
	}
	key := constantKey{string(bytes), local.Alignment()}
	if p[key] == nil {
		p[key] = &nir.Variable{Name: local.Name, Type: local.Type, Mode: nir.ModeConstant, Align: local.Align, Init: &nir.Constant{Bytes: bytes}}
	}
	return p[key]
}

// writtenBytes returns what a store or a copy writes, if that is constant.
func writtenBytes(v nir.Value) (bytes []byte, ok bool) {
	from := v.Src(1)
	if v.Op().IsStore() {
		if from.Op() != nir.Const {
			return nil, false
		}
		size := from.Shape().LaneBytes()
		for i := range from.Lanes() * size {
			bytes = append(bytes, byte(from.ConstLane(i/size)>>(8*(i%size))))
		}
		return bytes, true
	}

	src, offset := deref.Locate(from)
	size, ok := copiedBytes(v)
	switch {
	case !ok || src == nil || src.Mode != nir.ModeConstant || src.Init == nil || len(src.Init.Relocs) > 0:
		return nil, false
	case size > maxTableBytes || offset < 0 || offset+size > src.Type.Size():
		return nil, false
	}
	bytes = make([]byte, size)
	copy(bytes, src.Init.Bytes[min(offset, int64(len(src.Init.Bytes))):])
	return bytes, true
}

// moveTo deletes the writes, and makes all pointers to the table point into another variable.
func (t *table) moveTo(home *nir.Variable) {
	for _, v := range t.writes {
		v.Remove()
	}
	for _, v := range t.pointers {
		var moved nir.Value
		switch b := nir.Before(v); v.Op() {
		case nir.DerefVar:
			moved = b.DerefCast(b.DerefVar(home), home.Mode, v.Type())
		case nir.DerefArray:
			moved = b.DerefArray(v.Src(0), v.Src(1))
		case nir.DerefPtrAsArray:
			moved = b.DerefPtrAsArray(v.Src(0), v.Src(1))
		case nir.DerefStruct:
			moved = b.DerefStruct(v.Src(0), v.Field())
		default:
			moved = b.DerefCast(v.Src(0), home.Mode, v.Type())
		}
		v.ReplaceWith(moved)
	}
}
