package vtn

import "github.com/spv2nir/spv2nir/vtn/spirv"

func (t *translator) glslFAbs(in spirv.GLSLFAbs) { t.define(t.b.FAbs(t.value(in.X()))) }
