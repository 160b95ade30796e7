package vtn

import "github.com/spv2nir/spv2nir/vtn/spirv"

// The result is one integer of 64 bits, or its two halves.
func (t *translator) opReadClockKHR(in spirv.ReadClockKHR) {
	t.define(t.b.Bitcast(t.b.ShaderClock(t.executionScope(in.Scope())), t.resultShape().Bits()))
}
