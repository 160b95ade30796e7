package nir

var atomicOps = [...]Op{
	AtomicIAdd: IAdd, AtomicIMin: IMin, AtomicUMin: UMin, AtomicIMax: IMax, AtomicUMax: UMax, AtomicIAnd: IAnd,
	AtomicIOr: IOr, AtomicIXor: IXor, AtomicXchg: Mov, AtomicFAdd: FAdd, AtomicFMin: FMin, AtomicFMax: FMax,
}

// Op returns the ALU op that computes the new value from the atomic's operand and the old value.
func (a Atomic) Op() Op { return atomicOps[a] }
