package nir

// Accuracy states how far a device's approximate ops may be from the true value, in ULP of a
// float, wherever the operand and the result are normal. A stated op also has the edge cases of
// IEEE 754, though it may flush denormals. A field of 0 states nothing, and the math library
// then does without that op.
type Accuracy struct {
	Exp2 uint8 // of [FExp2]
	Log2 uint8 // of [FLog2], also near 1, where many devices bound only the absolute error
	Rcp  uint8 // of [FRcp]
	Rsq  uint8 // of [FRsq]
}
