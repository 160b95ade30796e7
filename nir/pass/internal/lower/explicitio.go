package lower

import (
	"fmt"
	"slices"

	"github.com/spv2nir/spv2nir/internal/side"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/internal/structure"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
	"github.com/spv2nir/spv2nir/nir/pass/internal/link"
)

// ExplicitIO replaces every deref by address arithmetic, and every access through one by an
// intrinsic of its address space, in the formats that the target asks for. It lays out the
// variables, and leaves a structured function structured.
//
// A pointer that is a value, in a register or in memory, keeps its size. Where its space is
// addressed by offset, its top two bits name the space: 1 for local and 2 for private memory. So no
// pointer to an object is 0, and converting to or from a generic pointer changes no bit.
func ExplicitIO(j *job.Job) error {
	s := j.Shader
	formats, err := resolveFormats(j.Target.Addresses, s)
	if err != nil {
		return err
	}
	if err := link.CheckRecursion(s.Funcs); err != nil { // a function has one frame, so it must not recurse
		return err
	}
	structured := map[*nir.Func]bool{}
	for _, f := range s.Funcs {
		structured[f] = f.Tree() != nil
	}
	if len(s.Printfs) > 0 {
		if err := Printf(j); err != nil {
			return err
		}
	}
	s.Addresses = formats
	layout, err := layOutVariables(s, j.Limits)
	if err != nil {
		return err
	}
	io := ioLowering{ioLayout: layout}
	for _, f := range s.Funcs {
		for again := f.HasBody(); again; {
			if err := j.Ctx.Err(); err != nil {
				return err
			}
			if io.lower(f); io.err != nil {
				return fmt.Errorf("%w, in %s", io.err, job.NameOf(f))
			}
			if !structured[f] || f.Tree() != nil {
				break
			}
			j.Begin(f)
			if err := structure.Build(j.Ctx, &j.Cache); err != nil {
				return err
			}
			again = len(f.Locals()) > 0 // it may add variables, but accesses to those add no control flow
		}
	}
	return layout.finish()
}

// resolveFormats fills in the defaults, and checks that each format suits its space.
func resolveFormats(want nir.AddressFormats, s *nir.Shader) (nir.AddressFormats, error) {
	flat := nir.AddressGlobal64
	if s.PointerBits == 32 {
		flat = nir.AddressGlobal32
	}
	for _, space := range []struct {
		name   string
		format *nir.AddressFormat
		usual  nir.AddressFormat
	}{
		{"global", &want.Global, flat},
		{"shared", &want.Shared, nir.AddressOffset32},
		{"scratch", &want.Scratch, nir.AddressOffset32},
		{"buffer", &want.Buffer, nir.AddressIndexOffset},
		{"generic", &want.Generic, nir.AddressTagged},
	} {
		if *space.format == nir.AddressDefault {
			*space.format = space.usual
		}
		if *space.format != space.usual && !isFlat(*space.format) {
			return want, fmt.Errorf("%w: %s addresses cannot have the format %s", nir.ErrUnsupported, space.name, *space.format)
		}
	}
	if isFlat(want.Generic) && (!isFlat(want.Shared) || !isFlat(want.Scratch)) {
		return want, fmt.Errorf("%w: flat generic addresses need flat shared and scratch addresses", nir.ErrUnsupported)
	}
	if s.Addresses != (nir.AddressFormats{}) && s.Addresses != want {
		return want, fmt.Errorf("%w: the shader has been lowered to other address formats", nir.ErrInvalid)
	}
	return want, nil
}

func isFlat(format nir.AddressFormat) bool {
	return format == nir.AddressGlobal32 || format == nir.AddressGlobal64
}

// An ioLowering lowers one function at a time.
type ioLowering struct {
	*ioLayout
	f       *nir.Func
	flow    nir.Flow
	derefs  []ioDeref
	places  []int32     // by value, where a deref is in derefs
	offsets []int64     // of each local variable
	users   []nir.Value // the instructions that access memory
	err     error
}

type ioDeref struct {
	value   nir.Value
	address ioAddress
	pointer nir.Value // its bits, once something has needed them
}

func (io *ioLowering) fail(kind error, format string, args ...any) {
	if io.err == nil {
		io.err = fmt.Errorf("%w: %s", kind, fmt.Sprintf(format, args...))
	}
}

func (io *ioLowering) lower(f *nir.Func) {
	io.f, io.derefs, io.offsets, io.users = f, io.derefs[:0], io.offsets[:0], io.users[:0]
	io.places = side.Zeroed(io.places, f.ValueBound())
	for _, local := range f.Locals() {
		io.offsets = append(io.offsets, io.frameOf(f).scratch.add(local))
	}
	io.flow.Compute(f)
	f.RemoveUnreachable(&io.flow)
	for block := range io.flow.Order() {
		for v := range block.Values() {
			if v.Op().IsDeref() {
				address := io.addressOf(v)
				io.places[v.ID()], io.derefs = int32(len(io.derefs)), append(io.derefs, ioDeref{value: v, address: address})
			} else if takesDeref(v) {
				io.users = append(io.users, v)
			}
		}
	}
	if len(io.derefs) == 0 && len(f.Locals()) == 0 {
		return
	}
	f.Reserve(4 * len(io.users))
	for _, v := range slices.Backward(io.users) { // backward, as a split costs what follows it in the block
		io.lowerUser(v)
	}
	io.removeDerefs()
	if io.err == nil {
		f.RemoveLocals(func(*nir.Variable) bool { return true })
		f.ForgetUnused()
	}
}

func takesDeref(v nir.Value) bool {
	if !v.Op().IsIntrinsic() {
		return false
	}
	for i := range v.NumSrcs() {
		if v.Op().SrcClass(i) == nir.ClassDeref && v.Src(i).Op().IsDeref() {
			return true
		}
	}
	return false
}

// removeDerefs gives the uses that remain, where a deref is a value like any other, its bits.
func (io *ioLowering) removeDerefs() {
	for v := range io.f.Values() {
		for id := range v.SrcIDs() {
			if src := io.f.Value(id); src.Op().IsDeref() && !v.Op().IsDeref() {
				io.pointerOf(src)
			}
		}
	}
	for i := range io.derefs { // an index may be one too
		if dynamic := io.derefs[i].address.dynamic; dynamic.IsValid() && dynamic.Op().IsDeref() {
			io.pointerOf(dynamic.Def())
		}
	}
	for _, d := range io.derefs {
		if d.pointer != (nir.Value{}) {
			d.value.ReplaceWith(d.pointer)
		} else {
			d.value.Remove()
		}
	}
}
