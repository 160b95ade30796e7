package nir

import "fmt"

func (v Value) checkGroup() error {
	if scope := v.ExecScope(); scope != ScopeSubgroup && (scope != ScopeWorkgroup || v.Op() == Ballot) {
		return fmt.Errorf("%s cannot have the scope %s", v.Op(), scope)
	}
	return nil
}

func (v Value) checkReduction() error {
	switch op := v.Reduction(); op {
	case IAdd, IMul, IMin, IMax, UMin, UMax, IAnd, IOr, IXor, FAdd, FMul, FMin, FMax:
		if !op.ResultClass().admits(v.Shape().bits) {
			return fmt.Errorf("%s cannot combine %s bits", op, v.Shape())
		}
	default:
		return fmt.Errorf("%s is no reduction", op)
	}
	if n := v.ClusterSize(); n < 0 || n&(n-1) != 0 {
		return fmt.Errorf("the cluster size %d is not a power of two", n)
	}
	return v.checkGroup()
}
