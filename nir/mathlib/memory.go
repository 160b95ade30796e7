package mathlib

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/nir"
)

// Compilers turn the functions here into instructions. They are in the library for a module that
// imports one by name, as it could from libclc.

// An access is what the name of a vload or vstore says.
type access struct {
	stores   bool
	half     bool // memory holds halves, whatever the value's type
	aligned  bool // three lanes take the room of four
	lanes    int
	rounding nir.Flags
}

var accessStems = map[string]access{
	"vload":        {},
	"vload_half":   {half: true},
	"vloada_half":  {half: true, aligned: true},
	"vstore":       {stores: true},
	"vstore_half":  {stores: true, half: true},
	"vstorea_half": {stores: true, half: true, aligned: true},
}

var roundingSuffixes = map[string]nir.Flags{"e": nir.RoundEven, "z": nir.RoundZero, "p": nir.RoundUp, "n": nir.RoundDown}

// parseAccess reads a name like vstorea_half4_rtz.
func parseAccess(name string) (a access, ok bool) {
	name, mode, rounds := strings.Cut(name, "_rt")
	stem := strings.TrimRight(name, "0123456789")
	a, ok = accessStems[stem]
	a.rounding = roundingSuffixes[mode]
	if !ok || rounds && (a.rounding == 0 || !a.stores || !a.half) {
		return a, false
	}
	if stem == name {
		a.lanes = 1
		return a, a.half
	}
	a.lanes, _ = strconv.Atoi(name[len(stem):])
	return a, slices.Contains([]int{2, 3, 4, 8, 16}, a.lanes)
}

func (l *Library) sizeType() clc.Type {
	if l.PointerBits == 32 {
		return clc.Type{Base: clc.UInt}
	}
	return clc.Type{Base: clc.ULong}
}

func (l *Library) defineAccess(s clc.Signature, a access) (definition, bool) {
	pointer := s.Params[len(s.Params)-1]
	stored := clc.Vector(pointer.Base, a.lanes)
	value := stored
	switch {
	case a.half && a.stores && s.Params[0].Base == clc.Double:
		value.Base = clc.Double
	case a.half:
		value.Base = clc.Float
	}
	want := []clc.Type{l.sizeType(), pointer}
	result := value
	if a.stores {
		want = slices.Insert(want, 0, value)
		result = clc.Type{Base: clc.Void}
	}
	fits := slices.Equal(s.Params, want) && pointer.Pointer && pointer.Lanes == 0 && isNumber(stored) &&
		(!a.half || pointer.Base == clc.Half) && (!a.stores || pointer.Space != clc.Constant)

	return definition{result, func(b *nir.Builder, args []nir.Value) nir.Value {
		offset, p := args[len(args)-2], args[len(args)-1]
		step := a.lanes
		if a.aligned && a.lanes == 3 {
			step = 4
		}
		first := b.DerefPtrAsArray(p, b.IMul(offset, b.ImmAddress(int64(step))))
		vector, align := b.DerefCast(first, p.Mode(), stored.IR(l.PointerBits)), p.Type().Align()
		if !a.stores {
			return convertHalves(b, a, b.LoadDeref(vector, 0, align), 32)
		}
		b.StoreDeref(vector, convertHalves(b, a, args[0], 16), 0, align)
		return nir.Value{}
	}}, fits
}

func convertHalves(b *nir.Builder, a access, x nir.Value, bits int) nir.Value {
	if !a.half {
		return x
	}
	return b.Convert(nir.F2F, x, bits, a.rounding)
}

var event = clc.Type{Base: clc.Named, Name: "ocl_event"}

// defineCopy shares the copy out among the work-items and does it at once, so its event stands for
// nothing. The stride is that of the side that is not local.
func (l *Library) defineCopy(s clc.Signature) (definition, bool) {
	elem := s.Params[0].Elem()
	to, from := clc.PointerTo(elem, clc.Local), clc.PointerTo(elem, clc.Global)
	if s.Params[0] != to {
		to, from = from, to
	}
	from.Const = true
	fits := isNumber(elem) && slices.Equal(s.Params, []clc.Type{to, from, l.sizeType(), l.sizeType(), event})

	return definition{event, func(b *nir.Builder, args []nir.Value) nir.Value {
		dst, src := args[0], args[1]
		count, stride := args[2], args[3]
		own := b.U2U(b.LoadLocalIndex(), l.PointerBits)
		all := b.U2U(b.Reduce(nir.IMul, b.LoadWorkgroupSize(32)), l.PointerBits)
		b.For(own, count, all, func(i nir.Value) {
			if to.Space == clc.Local {
				b.Copy(b.DerefPtrAsArray(dst, i), b.DerefPtrAsArray(src, b.IMul(i, stride)))
			} else {
				b.Copy(b.DerefPtrAsArray(dst, b.IMul(i, stride)), b.DerefPtrAsArray(src, i))
			}
		})
		return args[4]
	}}, fits
}

func defineWait(s clc.Signature) (definition, bool) {
	events := clc.PointerTo(event, s.Params[len(s.Params)-1].Space)
	return definition{clc.Type{Base: clc.Void}, func(b *nir.Builder, _ []nir.Value) nir.Value {
		b.Barrier(nir.ScopeWorkgroup, nir.ScopeWorkgroup, nir.SemanticsAcquire|nir.SemanticsRelease, nir.ModeShared|nir.ModeGlobal)
		return nir.Value{}
	}}, slices.Equal(s.Params, []clc.Type{{Base: clc.Int}, events})
}
