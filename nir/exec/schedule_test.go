package exec_test

import (
	"testing"

	"github.com/spv2nir/spv2nir/nir/exec"
)

// active stores which work-items of the sub-group run it together.
const active = `
	%always = ieq %c0, %c0
	%ballot = ballot (%always) (execution_scope=subgroup)
	%bits = mov %ballot.x
	store_deref %mine, %bits`

func subgroupsOf(size int, items uint64) exec.Launch {
	l := oneGroup(items)
	l.SubgroupSize = size
	return l
}

// Each work-item gets past the lock at another time, and yet all meet again after it.
func TestReconvergesAfterASpinLock(t *testing.T) {
	gives(t, kernel(lock+"\ndecl_var global int flag", `
	%flag = deref_var flag
	call lock (%flag)
	deref_atomic_store (%flag, %c0) (memory_scope=device)`+active), subgroupsOf(4, 6), 15, 15, 15, 15, 3, 3)
}

// The first sub-group waits for a flag that the second sets only after a sub-group operation.
func TestSubgroupsMakeProgressApart(t *testing.T) {
	gives(t, kernel("decl_var shared int flag", `
	%flag = deref_var flag
	%first = ult %id, %c2
	goto_if %first, spin, set
block spin:
	32 %seen = deref_atomic_load (%flag)
	%unset = ieq %seen, %c0
	goto_if %unset, spin, end
block set:`+active+`
	deref_atomic_store (%flag, %c1)
	goto end
block end:`), subgroupsOf(2, 4), 0, 0, 3, 3)
}

func TestCallsFromTwoBranchesStayApart(t *testing.T) {
	gives(t, kernel(`
impl who (ptr<global> out) {
	%address = load_param
	%mine = deref_cast %address (global int)
	%c0 = load_const (0)`+active+"\n}", `
	%first = ult %id, %c1
	if %first {
		call who (%mine)
	} else {
		call who (%mine)
	}`), subgroupsOf(4, 4), 1, 14, 14, 14)
}

// Work-items leave in pairs. With the merge declared, each pair runs the breaking block in its own iteration.
func TestBreakBelongsToItsIteration(t *testing.T) {
	gives(t, kernel("", `
	%pair = ushr %id, %c1
	goto top
block top (merge=end, continue=next):
	32 %n = phi start: %c0, next: %n1
	%leaves = ieq %n, %pair
	goto_if %leaves, leave, next
block leave:`+active+`
	goto end
block next:
	%n1 = iadd %n, %c1
	goto top
block end:`), subgroupsOf(8, 6), 3, 3, 12, 12, 48, 48)
}

func TestUndeclaredBreakComesAfterTheLoop(t *testing.T) {
	gives(t, kernel("", `
	goto top
block top:
	32 %n = phi start: %c0, next: %n1
	%leaves = ieq %n, %id
	goto_if %leaves, leave, next
block next:
	%n1 = iadd %n, %c1
	%more = ult %n1, %c3
	goto_if %more, top, end
block leave:`+active+`
	goto end
block end:`), subgroupsOf(4, 4), 7, 7, 7, 0)
}
