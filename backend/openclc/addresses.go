package openclc

import (
	"slices"

	"github.com/spv2nir/spv2nir/nir"
)

// deferAddresses takes the addresses of global variables out of the first contents of variables, and
// adds a kernel that stores them. A constant that has such an address becomes global for that, if
// no pointer to it escapes. It returns the kernel, or nil if there is nothing to store.
func (p *program) deferAddresses() *nir.Entry {
	holders := slices.DeleteFunc(p.reachedVariables(), func(v *nir.Variable) bool {
		return !slices.ContainsFunc(initOf(v).Relocs, pointsToGlobal)
	})
	if len(holders) == 0 {
		return nil
	}
	p.moveReadOnly(nir.ModeConstant, nir.ModeGlobal, func(v *nir.Variable) bool {
		return slices.ContainsFunc(initOf(v).Relocs, pointsToGlobal)
	})

	const name = "store_addresses"
	kernel := &nir.Entry{Name: name, Func: nir.NewFunc(name, p.PointerBits), Initializer: true}
	b := nir.AtEnd(kernel.Func.NewBlock())
	for _, v := range holders {
		if v.Mode != nir.ModeGlobal {
			continue
		}
		kept := &nir.Constant{Bytes: v.Init.Bytes}
		for _, reloc := range v.Init.Relocs {
			if pointsToGlobal(reloc) {
				storeAddress(b, v, reloc)
			} else {
				kept.Relocs = append(kept.Relocs, reloc)
			}
		}
		v.Init = kept
	}
	b.Return()
	p.Entries = append(p.Entries, kernel)
	return kernel
}

func pointsToGlobal(reloc nir.Reloc) bool {
	return reloc.Var != nil && reloc.Var.Mode == nir.ModeGlobal
}

// reachedVariables lists the variables that the functions name, and those that these point to.
func (p *program) reachedVariables() (reached []*nir.Variable) {
	seen := map[*nir.Variable]bool{nil: true}
	reach := func(v *nir.Variable) {
		if !seen[v] {
			seen[v] = true
			reached = append(reached, v)
		}
	}
	for _, f := range p.Funcs {
		for v := range f.Values() {
			if v.Op() == nir.DerefVar && isProgramScope(v.Var()) {
				reach(v.Var())
			}
		}
	}
	for i := 0; i < len(reached); i++ {
		for _, reloc := range initOf(reached[i]).Relocs {
			reach(reloc.Var)
		}
	}
	return reached
}

// storeAddress is volatile, so that no compiler gathers the addresses into a constant again.
func storeAddress(b *nir.Builder, holder *nir.Variable, reloc nir.Reloc) {
	byteAt := func(v *nir.Variable, offset int64) nir.Value {
		bytes := b.DerefCast(b.DerefVar(v), v.Mode, nir.IntType(8))
		return b.DerefPtrAsArray(bytes, b.ImmAddress(offset))
	}
	address := byteAt(reloc.Var, reloc.Addend)
	if reloc.Generic {
		address = b.DerefConvert(address, nir.ModeGeneric)
	}
	slot := b.DerefCast(byteAt(holder, reloc.Offset), holder.Mode, nir.PointerType(address.Mode(), address.Bits()))
	b.StoreDeref(slot, address, nir.AccessVolatile, 1)
}
