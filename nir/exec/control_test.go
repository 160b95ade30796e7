package exec_test

import (
	"testing"

	"github.com/spv2nir/spv2nir/nir/exec"
)

func TestPhisSwapAtOnce(t *testing.T) {
	gives(t, kernel("", `
	goto top
block top:
	32 %a = phi start: %c1, top: %b
	32 %b = phi start: %c2, top: %a
	32 %n = phi start: %c0, top: %next
	%next = iadd %n, %c1
	%again = ult %n, %id
	goto_if %again, top, end
block end:
	store_deref %mine, %a`), oneGroup(4), 1, 2, 1, 2)
}

func TestSwitch(t *testing.T) {
	gives(t, kernel("", `
	switch %id, default: end, 1: one, 3: one, 4: four
block one:
	goto end
block four:
	goto end
block end:
	%x = phi start: %c9, one: %c1, four: %c4
	store_deref %mine, %x`), oneGroup(6), 9, 1, 9, 1, 4, 9)
}

const functions = `
impl twice (int x) -> int {
	%x = load_param
	%sum = iadd %x, %x
	return %sum
}
impl square (int x) -> int {
	%x = load_param
	%product = imul %x, %x
	return %product
}`

func TestCallsReturnToTheirSites(t *testing.T) {
	gives(t, kernel(functions, `
	%kept = iadd %id, %c1
	%low = ult %id, %c2
	goto_if %low, left, right
block left:
	%a = call twice (%id)
	%b = call twice (%a)
	goto end
block right:
	%c = call twice (%c5)
	goto end
block end:
	%x = phi left: %b, right: %c
	%y = iadd %x, %kept
	store_deref %mine, %y`), oneGroup(4), 1, 6, 13, 14)
}

func TestIndirectCalls(t *testing.T) {
	gives(t, kernel(functions+`
decl_var constant ptr<code> chosen = { } relocs { 0: function square }`, `
	%var = deref_var chosen
	%stored = load_deref %var
	%direct = load_function_address (callee=twice)
	%low = ult %id, %c4
	%target = bcsel %low, %stored, %direct
	32 %x = call_indirect (%target, %id)
	store_deref %mine, %x`), oneGroup(6), 0, 1, 4, 9, 8, 10)
}

// ticket takes a number from a counter. Work-items that run together take theirs in order, so the
// numbers show who has waited for whom.
const (
	counter = "decl_var shared int counter\n"
	ticket  = `
	%counter = deref_var counter
	%ticket = deref_atomic (%counter, %c1) (atomic_op=iadd)
	store_deref %mine, %ticket`
)

func TestReconvergesAfterIrreducibleLoop(t *testing.T) {
	gives(t, kernel(counter, `
	%laps = isub %c9, %id
	%bit = iand %id, %c1
	%odd = ine %bit, %c0
	goto_if %odd, a, b
block a:
	32 %i = phi start: %laps, b: %j1
	%i1 = isub %i, %c1
	%aDone = ilt %i1, %c1
	goto_if %aDone, end, b
block b:
	32 %j = phi start: %laps, a: %i1
	%j1 = isub %j, %c1
	%bDone = ilt %j1, %c1
	goto_if %bDone, end, a
block end:`+ticket), oneGroup(8), 0, 1, 2, 3, 4, 5, 6, 7)
}

// Those who continue early must not start the next iteration alone: the barrier would then be
// reached in different iterations, and the tickets of the last one would be out of order.
func TestContinueWaitsForTheIteration(t *testing.T) {
	gives(t, kernel(counter, `
	goto top
block top:
	32 %n = phi start: %c0, body: %next, slow: %next
	%next = iadd %n, %c1
	%more = ult %n, %c3
	goto_if %more, body, end
block body:
	%counter = deref_var counter
	%before = load_deref %counter
	store_deref %mine, %before
	%early = ult %id, %c2
	goto_if %early, top, slow
block slow:
	store_deref %counter, %next
	goto top
block end:`), oneGroup(4), 2, 2, 2, 2)
}

const lock = `
impl lock (ptr<global> flag) {
block start:
	%address = load_param
	%flag = deref_cast %address (global int)
	%zero = load_const (0)
	%one = load_const (1)
	goto spin
block spin:
	%old = deref_atomic_swap (%flag, %zero, %one) (memory_scope=device)
	%taken = ine %old, %zero
	goto_if %taken, spin, done
block done:
}`

func TestSpinLock(t *testing.T) {
	gives(t, kernel(lock, `
	call lock (%out)
	%total = deref_ptr_as_array %out[%p1]
	%old = load_deref %total
	%new = iadd %old, %c1
	store_deref %total, %new
	deref_atomic_store (%out, %c0) (memory_scope=device)`),
		exec.Launch{Global: []uint64{200}, Local: []uint64{50}, Jobs: 4}, 0, 200)
}

func TestWaitingOnAVolatileFlag(t *testing.T) {
	gives(t, kernel("", `
	%last = ieq %id, %c3
	%others = inot %last
	goto_if %others, spin, set
block spin:
	%seen = load_deref %out (access=volatile)
	%unset = ieq %seen, %c0
	goto_if %unset, spin, end
block set:
	store_deref (%out, %c7) (access=volatile)
	goto end
block end:
	%x = load_deref %out
	store_deref %mine, %x`), oneGroup(4), 7, 7, 7, 7)
}

func TestAtomicsAcrossWorkers(t *testing.T) {
	gives(t, kernel("", `
	%a = deref_atomic (%out, %c3) (atomic_op=iadd, memory_scope=device)
	%most = deref_ptr_as_array %out[%p1]
	%b = deref_atomic (%most, %id) (atomic_op=umax, memory_scope=device)`),
		exec.Launch{Global: []uint64{6000}, Local: []uint64{3}, Jobs: 4}, 18000, 2)
}

// Each group reverses its ids through local memory, and the last group is smaller.
func TestBarrierInUnevenGroups(t *testing.T) {
	gives(t, kernel(`decl_var kernel_input ptr<shared> tile
impl wait () { barrier (execution_scope=workgroup) }`, `
	%var = deref_var tile
	%address = load_deref %var
	%tile = deref_cast %address (shared int)
	$Px3 %ids = load_local_invocation_id
	$Px3 %sizes = load_workgroup_size
	%at = mov %ids.x
	%slot = deref_ptr_as_array %tile[%at]
	store_deref %slot, %id
	call wait ()
	%last = isub %sizes.x, %p1
	%mirror = isub %last, %at
	%other = deref_ptr_as_array %tile[%mirror]
	%x = load_deref %other
	store_deref %mine, %x`, "tile"),
		exec.Launch{Global: []uint64{7}, Local: []uint64{4}, Args: []exec.Arg{exec.Local(16)}}, 3, 2, 1, 0, 2, 1, 0)
}

func TestSubgroupBarrierNeedsOnlyItsSubgroup(t *testing.T) {
	l := oneGroup(6)
	l.SubgroupSize = 4
	gives(t, kernel("", `
	%second = uge %id, %c4
	if %second {
		barrier (execution_scope=subgroup)
		store_deref %mine, %c1
	}`), l, 0, 0, 0, 0, 1, 1)
}

func TestWorkItemValues(t *testing.T) {
	l := exec.Launch{Global: []uint64{3, 3}, Local: []uint64{2, 3}, Offset: []uint64{10, 20}, SubgroupSize: 4}
	for load, want := range map[string][]int32{
		"32x3 %v = load_global_invocation_id; %x = iadd %v.x, %v.y":         {30, 31, 32, 31, 32, 33, 32, 33, 34},
		"32x3 %v = load_base_global_invocation_id; %x = mov %v.y":           {20, 20, 20, 20, 20, 20, 20, 20, 20},
		"32x3 %v = load_global_size; %x = iadd %v.x, %v.z":                  {4, 4, 4, 4, 4, 4, 4, 4, 4},
		"32x3 %v = load_local_invocation_id; %x = iadd %v.x, %v.y":          {0, 1, 0, 1, 2, 1, 2, 3, 2},
		"32x3 %v = load_workgroup_id; %x = mov %v.x":                        {0, 0, 1, 0, 0, 1, 0, 0, 1},
		"32x3 %v = load_workgroup_size; %x = mov %v.x":                      {2, 2, 1, 2, 2, 1, 2, 2, 1},
		"32x3 %v = load_enqueued_workgroup_size; %x = mov %v.x":             {2, 2, 2, 2, 2, 2, 2, 2, 2},
		"32x3 %v = load_num_workgroups; %x = iadd %v.x, %v.y":               {3, 3, 3, 3, 3, 3, 3, 3, 3},
		"%x = load_local_invocation_index":                                  {0, 1, 0, 2, 3, 1, 4, 5, 2},
		"%x = load_subgroup_id":                                             {0, 0, 0, 0, 0, 0, 1, 1, 0},
		"%x = load_subgroup_invocation":                                     {0, 1, 0, 2, 3, 1, 0, 1, 2},
		"%x = load_subgroup_size":                                           {4, 4, 3, 4, 4, 3, 2, 2, 3},
		"%x = load_num_subgroups":                                           {2, 2, 1, 2, 2, 1, 2, 2, 1},
		"%x = load_num_enqueued_subgroups":                                  {2, 2, 2, 2, 2, 2, 2, 2, 2},
		"%a = load_work_dim; %b = load_subgroup_max_size; %x = iadd %a, %b": {6, 6, 6, 6, 6, 6, 6, 6, 6},
	} {
		t.Run(load, func(t *testing.T) {
			expect(t, asWritten.load(t, kernel("", load+`
	$P %index = load_global_invocation_index
	%slot = deref_ptr_as_array %out[%index]
	store_deref %slot, %x`)), l, want...)
		})
	}
}

func TestChosenGroupSize(t *testing.T) {
	const size = "32x3 %v = load_enqueued_workgroup_size; %x = mov %v.x; store_deref %mine, %x\n"
	l := exec.Launch{Global: []uint64{300}}
	expect(t, asWritten.load(t, kernel("", size)), l, sequence(300, func(int32) int32 { return 150 })...)
	unsynchronized := kernel(counter, size+"%counter = deref_var counter; store_deref %counter, %id")
	expect(t, asWritten.load(t, unsynchronized), l, sequence(300, func(int32) int32 { return 1 })...)
}
