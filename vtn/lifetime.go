package vtn

import (
	"strings"

	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// isConstructor reports whether an entry point is the one in which clang constructs program-scope
// objects. LLVM's back end does not give it the mode Initializer.
func (e *entryPoint) isConstructor() bool { return strings.HasPrefix(e.name, "_GLOBAL__sub_I_") }

// Initializers returns the names of the entry points that must run before all others.
func (m *Module) Initializers() []string { return m.entriesWith(spirv.ExecutionModeInitializer) }

// Finalizers returns the names of the entry points that must run after all others.
func (m *Module) Finalizers() []string { return m.entriesWith(spirv.ExecutionModeFinalizer) }

func (m *Module) entriesWith(mode spirv.ExecutionMode) (names []string) {
	has := map[spirv.ID]bool{} // many entry points may share a function with many notes
	for _, e := range m.entries {
		if _, known := has[e.fn]; !known {
			has[e.fn] = m.hasMode(e.fn, mode)
		}
		if e.isCompute() && (has[e.fn] || mode == spirv.ExecutionModeInitializer && e.isConstructor()) {
			names = append(names, e.name)
		}
	}
	return names
}

func (m *Module) hasMode(fn spirv.ID, mode spirv.ExecutionMode) bool {
	for _, in := range m.notesOn(fn) {
		if in.Op() == spirv.OpExecutionMode && spirv.ExecutionModeInst(in).Mode() == mode {
			return true
		}
	}
	return false
}
