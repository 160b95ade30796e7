package nir

import "testing"

func TestDerefOpsAreAdjacent(t *testing.T) {
	for op := range Ops() {
		if want := ops[op].kind == kindDeref; op.IsDeref() != want {
			t.Errorf("%s is a deref: %v", op, want)
		}
	}
}
