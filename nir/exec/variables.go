package exec

import (
	"cmp"
	"slices"
	"sync"

	"github.com/spv2nir/spv2nir/nir"
)

// Globals holds the program-scope variables of one program, so that they keep their values from
// launch to launch. The zero value is a program that has not run yet: each variable gets its
// initializer when a kernel first needs it. Launches that run at once may share one.
//
// Kernels that were compiled separately share the variables that are placed, by their offset.
type Globals struct {
	mu      sync.Mutex // held by a launch while it gives out addresses
	layout  layout
	objects []*object // by address; launches read the list, so it is replaced and never changed
	placed  map[int64]*object
	others  map[*nir.Variable]*object
	space   space // of the others
	code    map[symbol]uint64
}

func (g *Globals) codeAddress(s symbol) uint64 {
	if g.code[s] == 0 {
		g.code[s] = uint64(0x1000 + 4*len(g.code))
	}
	return g.code[s]
}

func isPlaced(v *nir.Variable) bool { return v.Placed && v.Type.Size() > 0 }

func (g *Globals) lookup(v *nir.Variable) *object {
	if isPlaced(v) {
		return g.placed[v.Offset]
	}
	return g.others[v]
}

// reserveBlocks starts local and private memory with the blocks that a lowered shader addresses by offset.
func (d *decoder) reserveBlocks() {
	k := d.k
	k.statics = map[*nir.Variable]*object{}
	k.shared = windowAt("local memory", k.layout.shared, inGroup)
	k.private = windowAt("private memory", k.layout.private, inItem)
	sharedSize := k.entry.SharedSize
	for _, v := range k.shader.Vars {
		if v.Mode == nir.ModeShared && v.Placed {
			sharedSize = max(sharedSize, v.Offset+v.Type.Size())
		}
	}
	if sharedSize > 0 {
		d.fail(k.shared.add(&object{name: "the block of local variables", size: uint64(sharedSize)}, 1))
	}
	if k.entry.ScratchSize > 0 {
		d.fail(k.private.add(&object{name: "the block of private variables", size: uint64(k.entry.ScratchSize)}, 1))
	}
}

// address returns the register that points to a variable, and whether an object starts there that is all of it.
func (d *decoder) address(v *nir.Variable) (address reg, whole bool) {
	if v.Mode == nir.ModeFunction {
		if d.locals[v.Index()] == 0 {
			d.locals[v.Index()] = d.constant(d.allot(&d.k.private, v).base)
		}
		return d.locals[v.Index()], true
	}
	if d.addresses[v] == 0 {
		d.addresses[v] = d.reach(v)
		if v.Mode == nir.ModeUBO || v.Mode == nir.ModeSSBO {
			d.k.roots[d.addresses[v]] = v
		}
	}
	return d.addresses[v], v.Mode != nir.ModeKernelInput && (v.Mode != nir.ModeShared || !v.Placed)
}

func (d *decoder) allot(s *space, v *nir.Variable) *object {
	o := &object{variable: v, size: uint64(v.Type.Size())}
	d.fail(s.add(o, max(v.Alignment(), 16)))
	return o
}

// reach notes the first use of a variable that is not local.
func (d *decoder) reach(v *nir.Variable) reg {
	k := d.k
	k.variables = append(k.variables, v)
	switch {
	case v.Linkage == nir.Import && v.Mode != nir.ModeKernelInput:
		d.refuse(nir.ErrInvalid, "the variable %q is imported, and nothing defines it", v.Name)
	case v.Mode == nir.ModeKernelInput && !d.isArgument(v):
		d.refuse(nir.ErrInvalid, "it reads the argument %q of another kernel", v.Name)
	case v.Mode == nir.ModeShared && v.Placed:
		k.statics[v] = &object{base: k.layout.shared + uint64(v.Offset), size: uint64(v.Type.Size()), home: inGroup, at: uint64(v.Offset)}
	case v.Mode == nir.ModeShared:
		k.statics[v] = d.allot(&k.shared, v)
	case v.Mode == nir.ModePrivate:
		k.statics[v] = d.allot(&k.private, v)
	}
	return d.bound(func(r *run) (uint64, error) { return r.addressOf(v), nil })
}

func (d *decoder) isArgument(v *nir.Variable) bool {
	if d.arguments == nil {
		d.arguments = map[*nir.Variable]bool{}
		for _, arg := range d.k.entry.Args {
			d.arguments[arg.Var] = true
		}
	}
	return d.arguments[v]
}

func (d *decoder) followRelocations(v *nir.Variable) {
	if v.Init == nil {
		return
	}
	for _, reloc := range v.Init.Relocs {
		if reloc.Func != nil {
			d.pointTo(reloc.Func)
		} else {
			d.address(reloc.Var)
		}
	}
}

// addressOf returns where a variable that the kernel reaches lies in this run.
func (r *run) addressOf(v *nir.Variable) uint64 {
	switch v.Mode {
	case nir.ModeShared, nir.ModePrivate:
		return r.statics[v].base
	case nir.ModeGlobal, nir.ModeConstant:
		return r.globals.lookup(v).base
	case nir.ModeKernelInput:
		return r.inputs.base + uint64(v.Offset)
	}
	return r.resources[v].base
}

// mapVariables gives each variable that the kernel reaches its memory, and then its first content.
func (r *run) mapVariables() error {
	if err := r.openGlobals(); err != nil {
		return err
	}
	// The program changes only once nothing can fail, or a later launch would find variables without content.
	next := r.globals.space
	var fresh []*object
	for _, v := range r.variables {
		o, err := r.mapVariable(&next, v)
		if err != nil {
			return err
		}
		if o != nil {
			fresh = append(fresh, o)
		}
	}
	r.globals.space = next
	r.globals.adopt(fresh)
	for _, o := range fresh {
		r.initialize(o.data, o.variable.Init)
	}
	for _, p := range r.presets {
		r.initialize(p.content, p.init)
	}
	return nil
}

func (r *run) openGlobals() error {
	g := r.globals
	if g.placed == nil {
		g.layout = r.layout
		g.space = r.layout.variableSpace()
		g.placed = map[int64]*object{}
		g.others = map[*nir.Variable]*object{}
		g.code = map[symbol]uint64{}
	}
	if g.layout.mask != r.layout.mask || g.layout.device != r.layout.device {
		return errorf(nir.ErrInvalid, "its addresses differ in size from those of the program's other kernels")
	}
	r.code = map[uint64]*function{}
	for _, fn := range r.pointedTo {
		r.code[g.codeAddress(fn.symbol)] = fn
	}
	return nil
}

// mapVariable returns an object only for a program-scope variable that the program does not have yet.
// One that is not placed gets its address in free.
func (r *run) mapVariable(free *space, v *nir.Variable) (fresh *object, err error) {
	switch v.Mode {
	case nir.ModeGlobal, nir.ModeConstant:
		return r.mapGlobal(free, v)
	case nir.ModeUBO, nir.ModeSSBO, nir.ModeUniform:
		r.resources[v], err = r.bindResource(v)
	case nir.ModePushConst:
		r.resources[v], err = r.pushConstants()
	case nir.ModeShared, nir.ModePrivate:
		if v.Init != nil {
			p := preset{object: r.statics[v], init: v.Init}
			p.content, err = r.allocate(v.Type.Size(), "an initializer")
			r.presets = append(r.presets, p)
		}
	}
	return nil, err
}

func (r *run) mapGlobal(free *space, v *nir.Variable) (o *object, err error) {
	size := uint64(v.Type.Size())
	if known := r.globals.lookup(v); known != nil {
		if known.size != size {
			return nil, errorf(nir.ErrInvalid, "the variable %q lies where another kernel of the program has %s", v.Name, known)
		}
		return nil, nil
	}
	o = &object{variable: v, size: size, readOnly: v.Mode == nir.ModeConstant}
	o.data, err = r.allocate(v.Type.Size(), "program-scope variables")
	if err != nil {
		return nil, err
	}
	if !isPlaced(v) {
		return o, free.add(o, max(v.Alignment(), 16))
	}
	o.base = r.layout.placedBase() + uint64(v.Offset)
	if o.base+size > r.layout.variableSpace().next {
		return nil, errorf(nir.ErrLimit, "%s does not fit in the addresses for program-scope variables", o)
	}
	return o, nil
}

func (g *Globals) adopt(fresh []*object) {
	if len(fresh) == 0 {
		return
	}
	for _, o := range fresh {
		if isPlaced(o.variable) {
			g.placed[o.variable.Offset] = o
		} else {
			g.others[o.variable] = o
		}
	}
	g.objects = slices.Concat(g.objects, fresh)
	slices.SortFunc(g.objects, func(a, b *object) int { return cmp.Compare(a.base, b.base) })
}

// initialize writes a constant, with its pointers, to zeroed memory.
func (r *run) initialize(data []byte, init *nir.Constant) {
	if init == nil {
		return
	}
	copy(data, init.Bytes)
	for _, reloc := range init.Relocs {
		var address uint64
		if reloc.Func != nil {
			address = r.globals.codeAddress(r.functions[reloc.Func].symbol)
		} else {
			address = r.addressOf(reloc.Var) + uint64(reloc.Addend)
		}
		putLane(data[reloc.Offset:][:r.shader.PointerBits/8], address)
	}
}

// A preset is a variable of a work-group or work-item that has an initializer.
type preset struct {
	object  *object
	init    *nir.Constant
	content []byte
}

func (p preset) apply(w *worker) {
	for data, _ := w.storage(p.object); len(data) > 0; {
		data = data[copy(data, p.content):]
	}
}
