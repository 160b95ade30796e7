package lower

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/spv2nir/spv2nir/internal/numeric"
	"github.com/spv2nir/spv2nir/nir"
)

// maxBlockSize keeps the offsets of local and private memory clear of a 32-bit pointer's tag.
const maxBlockSize = 1 << 30

// maxSize is where sizes saturate.
const maxSize = 1 << 60

// An ioLayout says where the variables of a shader go.
//
// Local and private variables become offsets. Global and constant ones that are placed belong to
// the program's block, and stay; the others are gathered in one variable for each of the two modes.
type ioLayout struct {
	s      *nir.Shader
	homes  map[*nir.Variable]ioHome // of those that move
	frames map[*nir.Func]*ioFrame
}

type ioHome struct {
	block  *nir.Variable // nil in local and private memory
	offset int64
}

// An ioFrame is the local and private memory of functions that may run in the same launch.
// Unrelated kernels have different frames, so that none pays for another's variables.
type ioFrame struct {
	shared, scratch ioBlock
	joined          *ioFrame // if set, has taken this one's place
	presets         []*nir.Variable
}

type ioBlock struct {
	size  int64
	align int
}

func (b *ioBlock) add(v *nir.Variable) (offset int64) {
	offset = numeric.AlignUp(b.size, v.Alignment())
	b.size, b.align = min(offset+v.Type.Size(), maxSize), max(b.align, v.Alignment())
	return offset
}

func (l *ioLayout) frameOf(f *nir.Func) *ioFrame {
	if l.frames[f] == nil {
		l.frames[f] = new(ioFrame)
	}
	frame := l.frames[f]
	for frame.joined != nil {
		frame.joined = cmp.Or(frame.joined.joined, frame.joined)
		frame = frame.joined
	}
	return frame
}

func (l *ioLayout) join(f, g *nir.Func) {
	if a, b := l.frameOf(f), l.frameOf(g); a != b {
		b.joined = a
	}
}

func isOnChip(v *nir.Variable) bool { return v.Mode == nir.ModeShared || v.Mode == nir.ModePrivate }

func layOutVariables(s *nir.Shader, limits nir.Limits) (*ioLayout, error) {
	l := &ioLayout{s: s, homes: map[*nir.Variable]ioHome{}, frames: map[*nir.Func]*ioFrame{}}
	users := l.findFrames()
	for _, e := range s.Entries { // what an earlier run of the pass has laid out stays
		frame := l.frameOf(e.Func)
		frame.shared.size = max(frame.shared.size, e.SharedSize)
		frame.shared.align = max(frame.shared.align, int(e.SharedAlign))
		frame.scratch.size = max(frame.scratch.size, e.ScratchSize)
	}
	for _, v := range s.Vars {
		if user := users[v]; user != nil && v.Mode == nir.ModeShared && v.Placed { // they may alias
			frame := l.frameOf(user)
			l.homes[v] = ioHome{offset: v.Offset}
			frame.shared.size = max(frame.shared.size, v.Offset+v.Type.Size())
			frame.shared.align = max(frame.shared.align, v.Alignment())
		}
	}
	for _, v := range s.Vars {
		if user := users[v]; user != nil {
			l.placeOnChip(v, l.frameOf(user))
		}
	}
	l.copyPresets()

	addressed := l.addressedVariables()
	for _, data := range []nir.Variable{{Name: "constant_data", Mode: nir.ModeConstant}, {Name: "global_data", Mode: nir.ModeGlobal}} {
		if err := l.gather(&data, addressed, limits); err != nil {
			return nil, err
		}
	}
	s.Vars = slices.DeleteFunc(s.Vars, func(v *nir.Variable) bool { return isOnChip(v) || l.homes[v].block != nil })
	for _, v := range s.Vars {
		if err := l.retarget(v); err != nil {
			return nil, err
		}
	}
	return l, nil
}

// findFrames joins the frames of functions that call each other or share a variable, and returns
// one user of each local and private variable. Pointers in initializers could lead anywhere, so
// with those there is only one frame.
func (l *ioLayout) findFrames() (users map[*nir.Variable]*nir.Func) {
	users = map[*nir.Variable]*nir.Func{}
	tangled := slices.ContainsFunc(l.s.Vars, func(v *nir.Variable) bool {
		return v.Init != nil && slices.ContainsFunc(v.Init.Relocs, func(r nir.Reloc) bool { return r.Func != nil || isOnChip(r.Var) })
	})
	for _, f := range l.s.Funcs {
		if tangled {
			l.join(l.s.Funcs[0], f)
		}
		for v := range f.Values() {
			if callee := v.Callee(); callee != nil && callee.HasBody() {
				l.join(f, callee)
			}
			if v.Op() == nir.DerefVar && isOnChip(v.Var()) {
				users[v.Var()] = cmp.Or(users[v.Var()], f)
				l.join(users[v.Var()], f)
			}
		}
	}
	for _, v := range l.s.Vars {
		if tangled && isOnChip(v) && len(l.s.Funcs) > 0 {
			users[v] = l.s.Funcs[0]
		}
	}
	return users
}

func (l *ioLayout) placeOnChip(v *nir.Variable, frame *ioFrame) {
	if v.Mode == nir.ModePrivate {
		l.homes[v] = ioHome{offset: frame.scratch.add(v)}
	} else if !v.Placed {
		l.homes[v] = ioHome{offset: frame.shared.add(v)}
	}
	if v.Init != nil {
		frame.presets = append(frame.presets, v)
	}
}

// copyPresets starts each kernel with code that gives local and private variables their initializers.
func (l *ioLayout) copyPresets() {
	constants, done := map[*nir.Variable]*nir.Variable{}, map[*nir.Func]bool{}
	for _, e := range l.s.Entries {
		if done[e.Func] {
			continue
		}
		done[e.Func] = true
		b, shares := nir.AtStart(e.Func.Entry()), false
		for _, v := range l.frameOf(e.Func).presets {
			if constants[v] == nil {
				constants[v] = &nir.Variable{Mode: nir.ModeConstant, Type: v.Type, Init: v.Init}
				l.s.Vars = append(l.s.Vars, constants[v])
			}
			b.Copy(b.DerefVar(v), b.DerefVar(constants[v])) // in local memory, all work-items write the same
			shares = shares || v.Mode == nir.ModeShared
		}
		if shares {
			b.Barrier(nir.ScopeWorkgroup, nir.ScopeWorkgroup, nir.SemanticsAcquire|nir.SemanticsRelease, nir.ModeShared)
		}
	}
}

// addressedVariables returns those that code names without a deref, and that therefore must stay.
func (l *ioLayout) addressedVariables() map[*nir.Variable]bool {
	addressed := map[*nir.Variable]bool{}
	for _, f := range l.s.Funcs {
		for v := range f.Values() {
			if v.Op().IsIntrinsic() && v.Var() != nil {
				addressed[v.Var()] = true
			}
		}
	}
	return addressed
}

// gather makes block of the variables of its mode that have no place yet, and adds it to the shader.
func (l *ioLayout) gather(block *nir.Variable, stay map[*nir.Variable]bool, limits nir.Limits) error {
	var layout ioBlock
	init := new(nir.Constant)
	for _, initialized := range []bool{true, false} { // zeros at the end take no room
		for _, v := range l.s.Vars {
			if v.Mode != block.Mode || v.Placed || v.Linkage == nir.Import || stay[v] || (v.Init != nil) != initialized {
				continue
			}
			offset := layout.add(v)
			if l.homes[v] = (ioHome{block, offset}); !initialized {
				continue
			}
			if offset > limits.ConstantBytes {
				return fmt.Errorf("%w: %s has more than %d bytes (ConstantBytes)", nir.LimitConstantBytes, block.Name, limits.ConstantBytes)
			}
			init.Bytes = append(append(init.Bytes, make([]byte, int(offset)-len(init.Bytes))...), v.Init.Bytes...)
			for _, r := range v.Init.Relocs {
				r.Offset += offset
				init.Relocs = append(init.Relocs, r)
			}
		}
	}
	if layout.size > limits.VariableBytes {
		return fmt.Errorf("%w: %s has more than %d bytes (VariableBytes)", nir.LimitVariableBytes, block.Name, limits.VariableBytes)
	}
	if layout.align > 0 {
		block.Type, block.Align, block.Init = nir.ArrayType(nir.IntType(8), max(1, layout.size), 0), uint32(layout.align), init
		l.s.Vars = append(l.s.Vars, block)
	}
	return nil
}

// retarget makes the pointers in v's initializer follow the variables that have moved.
func (l *ioLayout) retarget(v *nir.Variable) error {
	if v.Init == nil || len(v.Init.Relocs) == 0 {
		return nil
	}
	init := &nir.Constant{Bytes: slices.Clone(v.Init.Bytes)}
	for _, r := range v.Init.Relocs {
		home, moved := l.homes[r.Var]
		switch {
		case !moved:
			init.Relocs = append(init.Relocs, r)
		case home.block != nil:
			r.Var, r.Addend = home.block, r.Addend+home.offset
			init.Relocs = append(init.Relocs, r)
		case isFlat(l.formatOf(r.Var.Mode)) || r.Offset >= maxBlockSize:
			return fmt.Errorf("%w: an initializer points to the %s variable %q, whose address is no constant", nir.ErrUnsupported, r.Var.Mode, r.Var.Name)
		default:
			pointer := binary.LittleEndian.AppendUint64(nil, l.tagOf(r.Var.Mode)+uint64(home.offset+r.Addend))[:l.s.PointerBits/8]
			init.Bytes = append(init.Bytes, make([]byte, max(0, int(r.Offset)+len(pointer)-len(init.Bytes)))...)
			copy(init.Bytes[r.Offset:], pointer)
		}
	}
	v.Init = init
	return nil
}

// finish tells each entry point how much memory it needs, now that all locals have their place.
func (l *ioLayout) finish() error {
	for _, e := range l.s.Entries {
		frame := l.frameOf(e.Func)
		e.SharedSize = frame.shared.size
		e.SharedAlign = uint32(frame.shared.align)
		e.ScratchSize = frame.scratch.size
		if max(e.SharedSize, e.ScratchSize) >= maxBlockSize {
			return fmt.Errorf("%w: the local or private variables of %q take more than %d bytes", nir.ErrLimit, e.Name, maxBlockSize-1)
		}
	}
	l.s.Collect()
	return nil
}
