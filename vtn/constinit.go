package vtn

import (
	"slices"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// The Khronos translator gives the class Function to a program-scope variable in LLVM's address
// space 0, as clang makes one for the constant part of an initializer. Each use gets a local copy,
// which is right as long as nothing writes to it. Where no decoration promises that, it is checked.

// A localCopy stands for such a variable at one use.
type localCopy struct {
	id     spirv.ID
	filled int // the values from this id on come after the copy has its content
}

// localCopies are those of one function that must only be read.
type localCopies map[*nir.Variable]localCopy

// checkOnlyRead refuses f if it does anything with the address of a copy but read through it.
func (copies localCopies) checkOnlyRead(f *nir.Func, m *Module) {
	if len(copies) == 0 {
		return
	}
	derived := copies.derefs(f)
	for v := range f.Values() {
		for i, src := range v.Srcs() {
			own, ok := derived[src]
			if ok && v.ID() >= own.filled && !readsThrough(v, i) {
				panic(unsupportedf("the program-scope variable %s has the class Function, which is invalid, and is not only read",
					m.describe(own.id)))
			}
		}
	}
}

// derefs returns the derefs that point into a copy. Each is made after its parent, so it has a higher id.
func (copies localCopies) derefs(f *nir.Func) map[nir.Value]localCopy {
	derived := map[nir.Value]localCopy{}
	byID := func(a, b nir.Value) int { return a.ID() - b.ID() }
	for _, v := range slices.SortedFunc(f.Values(), byID) {
		var own localCopy
		if v.Op() == nir.DerefVar {
			own = copies[v.Var()]
		} else if v.Op().IsDeref() {
			own = derived[v.Src(0)]
		}
		if own.id != 0 {
			derived[v] = own
		}
	}
	return derived
}

// readsThrough reports whether v does no more with its i'th source than read from it or point into it.
func readsThrough(v nir.Value, i int) bool {
	if v.Op() == nir.CopyDeref || v.Op() == nir.MemcpyDeref {
		return i == 1
	}
	return i == 0 && (v.Op() == nir.LoadDeref || v.Op().IsDeref())
}
