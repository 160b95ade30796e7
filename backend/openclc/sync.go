package openclc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir/nir"
)

const fullFence = "mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);"

func (w *body) barrier(v nir.Value) expr {
	flags := expr{text: w.fenceFlags(v.MemoryModes())}
	// OpenCL C 1.2 names no scope, and orders memory at least for the work-group.
	beyondGroup := v.MemoryScope() > nir.ScopeWorkgroup && v.MemoryModes()&^nir.ModeShared != 0 && w.has[deviceScope]
	switch scope := v.ExecScope(); {
	case scope == nir.ScopeSubgroup && beyondGroup:
		w.needSubgroups()
		return call(ctype{}, "sub_group_barrier", flags, w.memoryScope(v))
	case scope == nir.ScopeSubgroup:
		w.needSubgroups()
		return call(ctype{}, "sub_group_barrier", flags)
	case scope > nir.ScopeWorkgroup:
		w.refuse("a barrier for the scope " + scope.String())
	case scope == nir.ScopeWorkgroup && beyondGroup:
		return call(ctype{}, "work_group_barrier", flags, w.memoryScope(v))
	case scope == nir.ScopeWorkgroup:
		return call(ctype{}, "barrier", flags)
	case flags.text == "0": // it orders nothing
		return expr{}
	case beyondGroup && w.hasOrder(v):
		return call(ctype{}, "atomic_work_item_fence", flags, expr{text: w.memoryOrder(v.Semantics())}, w.memoryScope(v))
	}
	return call(ctype{}, "mem_fence", flags)
}

func (w *body) fenceFlags(modes nir.Mode) string {
	var flags []string
	if modes&nir.ModeShared != 0 {
		flags = append(flags, "CLK_LOCAL_MEM_FENCE")
	}
	if modes&(nir.ModeGlobal|nir.ModeImage) != 0 {
		flags = append(flags, "CLK_GLOBAL_MEM_FENCE")
	}
	if modes&nir.ModeImage != 0 && w.hasReadWriteImages {
		flags = append(flags, "CLK_IMAGE_MEM_FENCE")
	}
	if flags == nil {
		return "0"
	}
	return strings.Join(flags, " | ")
}

func hasReadWriteImage(e *nir.Entry) bool {
	return slices.ContainsFunc(e.Args, func(arg nir.Arg) bool {
		return isHandle(arg.Var.Type) && strings.HasSuffix(arg.Var.Type.Name(), "_rw_t")
	})
}

// memoryScope is never less than the device, since compilers give the atomics of OpenCL C 1.2 the
// scope of a work-group, and mean that of the device.
func (w *body) memoryScope(v nir.Value) expr {
	if v.MemoryScope() == nir.ScopeAllDevices && w.has[allDevicesScope] {
		w.need(allDevicesScope)
		return expr{text: "memory_scope_all_svm_devices"}
	}
	w.need(deviceScope)
	return expr{text: "memory_scope_device"}
}

const ordered = nir.SemanticsAcquire | nir.SemanticsRelease | nir.SemanticsSeqCst

// hasOrder reports whether the device can name the order and the scope of v.
func (w *body) hasOrder(v nir.Value) bool {
	return w.has[deviceScope] && w.has[acquireRelease] && (v.Semantics()&nir.SemanticsSeqCst == 0 || w.has[sequentialOrder])
}

func (w *body) memoryOrder(s nir.Semantics) string {
	switch s & ordered {
	case 0:
		return "memory_order_relaxed"
	case nir.SemanticsAcquire:
		return "memory_order_acquire"
	case nir.SemanticsRelease:
		return "memory_order_release"
	case nir.SemanticsAcquire | nir.SemanticsRelease:
		return "memory_order_acq_rel"
	}
	return "memory_order_seq_cst"
}

func isFloatAtomic(v nir.Value) bool {
	return v.Op() == nir.DerefAtomic && atomicRules[v.Atomic()].operands == floating
}

// needsFences reports whether v is an atomic whose order the device cannot name, and so stands between fences.
func (w *body) needsFences(v nir.Value) bool {
	return v.Op().IsAtomic() && v.Semantics()&ordered != 0 && !w.hasOrder(v)
}

// An atomicRule names an atomic update, and says what it makes of the old value and the operand x.
type atomicRule struct {
	name     string
	operands class
	update   string
}

var atomicRules = [...]atomicRule{
	nir.AtomicIAdd: {"add", unsigned, "old + x"},
	nir.AtomicIMin: {"min", signed, "min(old, x)"},
	nir.AtomicUMin: {"min", unsigned, "min(old, x)"},
	nir.AtomicIMax: {"max", signed, "max(old, x)"},
	nir.AtomicUMax: {"max", unsigned, "max(old, x)"},
	nir.AtomicIAnd: {"and", unsigned, "old & x"},
	nir.AtomicIOr:  {"or", unsigned, "old | x"},
	nir.AtomicIXor: {"xor", unsigned, "old ^ x"},
	nir.AtomicXchg: {"xchg", unsigned, "x"},
	nir.AtomicFAdd: {"add", floating, "old + x"},
	nir.AtomicFMin: {"min", floating, "fmin(old, x)"},
	nir.AtomicFMax: {"max", floating, "fmax(old, x)"},
}

// An atomic is an atomic instruction on an object in one address space.
type atomic struct {
	*body
	v    nir.Value
	p    expr
	bits int
	// explicit chooses the functions of OpenCL C 2.0, which name an order and take generic pointers.
	explicit  bool
	semantics nir.Semantics
}

func (w *body) atomic(v nir.Value) expr {
	bits := v.Src(0).Type().Shape().Bits()
	switch {
	case bits < 32:
		w.fail(nir.ErrUnsupported, fmt.Sprintf("the device lacks atomics of %d bits, which are needed", bits))
		return expr{}
	case bits == 64:
		w.need(int64BaseAtomics)
	}
	return w.through(w.writable(v.Src(0)), func(p expr) expr {
		a := atomic{body: w, v: v, p: p, bits: bits}
		if w.hasOrder(v) {
			a.semantics = v.Semantics() & ordered
		}
		a.explicit = p.typ.space != nir.ModeFunction && (a.semantics != 0 || p.typ.space == nir.ModeGeneric)
		if a.explicit && bits == 64 {
			w.need(int64ExtendedAtomics)
		}
		return a.write()
	})
}

func (a atomic) write() expr {
	v, word := a.v, scalarOf(unsigned, a.bits)
	switch op := v.Op(); {
	case op == nir.DerefAtomicSwap:
		return a.compareExchange(a.number(unsigned, v.Src(1)), a.number(unsigned, v.Src(2)))
	case op == nir.DerefAtomicLoad && a.explicit:
		return call(word, "atomic_load_explicit", a.object(word), a.order(nir.SemanticsRelease), a.memoryScope(v))
	case op == nir.DerefAtomicLoad:
		return a.update(atomicRules[nir.AtomicIAdd], a.literal(word, 0))
	case op == nir.DerefAtomicStore && a.explicit:
		return call(ctype{}, "atomic_store_explicit", a.object(word), a.number(unsigned, v.Src(1)), a.order(nir.SemanticsAcquire), a.memoryScope(v))
	case op == nir.DerefAtomicStore:
		return a.update(atomicRules[nir.AtomicXchg], a.number(unsigned, v.Src(1)))
	}
	rule := atomicRules[v.Atomic()]
	return a.update(rule, a.number(rule.operands, v.Src(1)))
}

// object returns the pointer as the atomic functions take it.
func (a atomic) object(t ctype) expr {
	if a.explicit {
		return a.repoint("volatile atomic_"+a.spell(t), a.p)
	}
	return a.repoint("volatile "+a.aliasing(t, 0), a.p)
}

// order returns the memory order, without the half that a load or a store cannot have.
func (a atomic) order(without nir.Semantics) expr {
	return expr{text: a.memoryOrder(a.semantics &^ without)}
}

// oldName returns the name of a function of OpenCL C 1.2, or of its extensions for 64 bits.
func (a atomic) oldName(operation string) string {
	if a.bits == 32 {
		return "atomic_" + operation
	}
	if operation != "add" && operation != "xchg" && operation != "cmpxchg" {
		a.need(int64ExtendedAtomics)
	}
	return "atom_" + operation
}

// helperName tells a helper from those for other types, address spaces, orders and scopes.
func (a atomic) helperName(operation string, t ctype) string {
	name := "atomic_" + operation + "_" + spaceName(a.p.typ.space) + "_" + a.spell(t)
	if a.explicit {
		name += strings.TrimPrefix(a.order(0).text, "memory_order") + strings.TrimPrefix(a.memoryScope(a.v).text, "memory_scope")
	}
	return name
}

func (a atomic) compareExchange(expected, value expr) expr {
	t := value.typ
	typ, object := a.spell(t), a.object(t)
	var code string
	switch {
	case a.explicit:
		code = fmt.Sprintf("atomic_compare_exchange_strong_explicit(p, &expected, x, %s, %s, %s);\nreturn expected;",
			a.order(0), a.order(nir.SemanticsRelease), a.memoryScope(a.v))
	case a.p.typ.space == nir.ModeFunction:
		code = typ + " old = *p;\nif (old == expected)\n\t*p = x;\nreturn old;"
	default:
		return call(t, a.oldName("cmpxchg"), object, expected, value)
	}
	params := a.spell(object.typ) + "p, " + typ + " expected, " + typ + " x"
	return call(t, a.helper(typ, a.helperName("cmpxchg", t), params, code), object, expected, value)
}

func (a atomic) update(rule atomicRule, x expr) expr {
	switch {
	case a.p.typ.space == nir.ModeFunction || rule.operands == floating:
		return a.updateInLoop(rule, x)
	case !a.explicit:
		return call(x.typ, a.oldName(rule.name), a.object(x.typ), x)
	case rule.name == "xchg":
		return call(x.typ, "atomic_exchange_explicit", a.object(x.typ), x, a.order(0), a.memoryScope(a.v))
	}
	return call(x.typ, "atomic_fetch_"+rule.name+"_explicit", a.object(x.typ), x, a.order(0), a.memoryScope(a.v))
}

// updateInLoop guesses the old value until a compare-exchange finds the guess right.
func (a atomic) updateInLoop(rule atomicRule, x expr) expr {
	word := scalarOf(unsigned, a.bits)
	typ, object := a.spell(x.typ), a.repoint(a.aliasing(word, 0), a.p)
	inside := a
	inside.p = atom("p", object.typ)
	attempt := inside.compareExchange(atom("guess", word), atom("as_"+a.spell(word)+"("+rule.update+")", word))
	code := fmt.Sprintf("for (%[1]s guess = 0;;) {\n\t%[2]s old = as_%[2]s(guess);\n\t%[1]s found = %[3]s;\n"+
		"\tif (found == guess)\n\t\treturn old;\n\tguess = found;\n}", a.spell(word), typ, attempt)
	return call(x.typ, a.helper(typ, a.helperName(rule.name, x.typ), a.spell(object.typ)+"p, "+typ+" x", code), object, x)
}
