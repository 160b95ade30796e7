package nir

// SrcBits returns the bit size that op prescribes for its i'th source, or 0 if it takes several.
func (op Op) SrcBits(i int) int { return ops[op].src(i).fixedBits() }

// ResultBits returns the bit size that op prescribes for its result, or 0 if it gives several or has no result.
func (op Op) ResultBits() int { return ops[op].result.fixedBits() }

func (o operand) fixedBits() int {
	if o.bits == addressSized || o.bits == free {
		return 0
	}
	return int(o.bits)
}
