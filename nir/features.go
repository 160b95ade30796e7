package nir

import "strings"

// Features returns what a kernel with an argument of type t needs of a device.
func (t *Type) Features() Features {
	switch name := t.Name(); {
	case t.Kind() != KindOpaque:
	case strings.HasPrefix(name, "image") || strings.HasPrefix(name, "sampler"):
		return FeatureImages
	case strings.HasPrefix(name, "pipe"):
		return FeaturePipes
	case strings.HasPrefix(name, "queue"):
		return FeatureDeviceEnqueue
	}
	return 0
}

// Features returns what op needs of a device, whatever its operands.
func (op Op) Features() Features { return ops[op].features }

// Features returns what v needs of a device, given its sizes, modes and scopes.
func (v Value) Features() Features {
	op := v.Op()
	if op.IsALU() {
		return arithmeticFeatures(op, v.Src(0).Bits(), v.Bits())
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

func arithmeticFeatures(op Op, srcBits, bits int) Features {
	features := numberFeatures(op.ResultClass(), bits) | numberFeatures(op.SrcClass(0), srcBits)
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
