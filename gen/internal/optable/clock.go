package optable

var _ = family(Family{Name: "clock", Ops: []Op{{
	Name: "ShaderClock", Text: "shader_clock", Doc: "reads the 64-bit clock that its memory scope shares, low half first.",
	Result: intOf("").bits(32).lanes(2), Indices: indices(memoryScope), Memory: noMemory,
}}})
