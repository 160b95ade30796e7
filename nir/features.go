package nir

// Features returns what op needs of a device, whatever its operands.
func (op Op) Features() Features { return ops[op].features }

// Features returns what v needs of a device, given its sizes, modes and scopes.
func (v Value) Features() Features {
	op := v.Op()
	if op.IsALU() {
		return arithmeticFeatures(v)
	}
	features := op.Features()
	switch {
	case op.IsDeref() && v.Mode() == ModeGeneric:
		return features | FeatureGenericPointers
	case !op.IsIntrinsic():
	case v.ExecScope() != ScopeNone:
		return features | groupFeatures(v)
	case v.MemoryScope() != ScopeNone && op != Barrier:
		return features | atomicFeatures(v)
	}
	return features
}

func groupFeatures(v Value) (features Features) {
	if combine := v.Reduction(); combine != 0 {
		features = numberFeatures(combine.ResultClass(), v.Bits())
	}
	switch op := v.Op(); {
	case v.ExecScope() == ScopeSubgroup:
		return features | FeatureSubgroups
	case op == Barrier || op == NamedBarrier || op == NamedBarrierInit:
		return features
	}
	return features | FeatureWorkgroupCollectives
}

func arithmeticFeatures(v Value) Features {
	op := v.Op()
	features := numberFeatures(op.ResultClass(), v.Bits())
	for i, src := range v.Srcs() {
		features |= numberFeatures(op.SrcClass(i), src.Bits())
	}
	switch op {
	case F2F: // which is how any device loads and stores half
		features &^= FeatureFP16
	case Pack64, Unpack64Low, Unpack64High: // which only move bits
		features &^= FeatureInt64
	}
	return features
}

func numberFeatures(class Class, bits int) Features {
	switch {
	case class == ClassFloat && bits == 16:
		return FeatureFP16
	case class == ClassFloat && bits == 64:
		return FeatureFP64
	case class == ClassInt && bits == 64:
		return FeatureInt64
	}
	return 0
}

func atomicFeatures(v Value) (features Features) {
	switch v.Atomic() {
	case AtomicFAdd, AtomicFMin, AtomicFMax:
		features = FeatureFloatAtomics
	}
	bits := v.Bits()
	if bits == 0 && v.NumSrcs() > 0 { // a store
		bits = v.Src(v.NumSrcs() - 1).Bits()
	}
	if bits == 64 {
		features |= FeatureInt64Atomics
	}
	return features
}
