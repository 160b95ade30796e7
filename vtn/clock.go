package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

func (t *translator) opReadClockKHR(in spirv.ReadClockKHR) { t.readClock(t.executionScope(in.Scope())) }

// The result is one integer of 64 bits, or its two halves.
func (t *translator) readClock(scope nir.Scope) {
	t.define(t.b.Bitcast(t.b.ShaderClock(scope), t.resultShape().Bits()))
}
