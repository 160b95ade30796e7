package exec_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
)

func failsWith(tb testing.TB, err, kind error, text string) {
	tb.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), text) {
		tb.Errorf("the error is %v\nwant one of kind %q that has: %s", err, kind, text)
	}
}

func TestOutOfBounds(t *testing.T) {
	p := kernel("", "loc \"fill.cl\":7:3\nstore_deref %mine, %c1")
	each(t, forms, func(t *testing.T, f form) {
		k := f.load(t, p)
		for jobs := 1; jobs <= 8; jobs++ {
			_, _, err := start(t, k, exec.Launch{Global: []uint64{4000}, Local: []uint64{4}, Jobs: jobs}, 1001)
			failsWith(t, err, nir.ErrInvalid, `kernel "k", work-item (1001), at "fill.cl":7: `+
				`a write of 4 bytes at offset 4004 is outside argument 0 "out", which has 4004 bytes`)
		}
	})
}

func TestRobustAccess(t *testing.T) {
	l := oneGroup(1, exec.Buffer(ints(5)))
	l.Robust = true
	gives(t, kernel("decl_var kernel_input ptr<global> in", `
	%var = deref_var in
	%address = load_deref %var
	%in = deref_cast %address (global int2)
	%x = load_deref %in
	%y = iadd %x, %c1
	%pairs = deref_cast %out (global int2)
	store_deref %pairs, %y
	%second = deref_ptr_as_array %pairs[%p1]
	copy_deref %second, %in
	%third = deref_ptr_as_array %pairs[%p2]
	store_deref %third, %y
	%far = deref_ptr_as_array %out[%p9]
	%old = deref_atomic (%far, %c1) (atomic_op=iadd)`, "in"), l, 6, 1, 5, 0, 6)
}

const endless = "loop { store_deref (%mine, %c1) }"

func TestFaults(t *testing.T) {
	for name, c := range map[string]struct {
		declarations, body string
		kind               error
		want               string
	}{
		"before a buffer": {
			"", "%back = ineg %p2; %p = deref_ptr_as_array %out[%back]; store_deref %p, %c1",
			nir.ErrInvalid, `at offset -8 is outside argument 0 "out"`,
		},
		"into the next placed variable": {
			"decl_var global int[2] a (offset=0)\ndecl_var global int b (offset=8)",
			"%b = deref_var b; store_deref %b, %c1; %a = deref_var a; %p = deref_array %a[%gid]; %x = load_deref %p",
			nir.ErrInvalid, `work-item (2): a read of 4 bytes at offset 8 is outside the variable "a", which has 8 bytes`,
		},
		"a private array, by an integer": {
			"decl_var shader_temp int[2] own",
			"%a = deref_var own; %address = iadd %a, %p6; %p = deref_cast %address (shader_temp int); store_deref %p, %c1",
			nir.ErrInvalid, `at offset 6 is outside the variable "own"`,
		},
		"null":         {"", "%p = deref_cast %p0 (global int); %x = load_deref %p", nir.ErrInvalid, "null pointer"},
		"wild pointer": {"", "%far = inot %p7; %p = deref_cast %far (global int); %x = load_deref %p", nir.ErrInvalid, "there is no memory"},
		"constant": {
			"decl_var constant int c", "%c = deref_var c; %p = deref_cast %c (global int); store_deref %p, %c1",
			nir.ErrInvalid, `writes to the variable "c", which is read-only`,
		},
		"a long copy": {"", "%size = inot %p0; memcpy_deref %out, %mine, %size", nir.ErrInvalid, `is outside argument 0 "out"`},
		"barrier": {
			"", "%some = ult %id, %c3; if %some { barrier (execution_scope=workgroup) }",
			nir.ErrInvalid, "work-item (0): it waits at a barrier that work-item (3) never reaches",
		},
		"sub-group barrier": {
			"", "%some = ine %id, %c1; if %some { barrier (execution_scope=subgroup) }",
			nir.ErrInvalid, "sub-group barrier that work-item (1) never reaches",
		},
		"recursion": {
			"impl f () { call g () }\nimpl g () { call f () }", "call f ()", nir.ErrInvalid, `in "g": it calls "f" recursively`,
		},
		"recursion of the kernel": {"", "call k ()", nir.ErrInvalid, `it calls "k" recursively`},
		"no function":             {"", "call_indirect (%p4)", nir.ErrInvalid, "where there is no function"},
		"another signature": {
			functions, "%f = load_function_address (callee=twice); call_indirect (%f)",
			nir.ErrInvalid, `calls "twice" through a pointer of another type`,
		},
		"unreachable": {"", "unreachable", nir.ErrInvalid, "unreachable"},
		"steps":       {"", endless, nir.ErrLimit, "(Steps is 10000)"},
		"memory": {
			"decl_var shader_temp int[100000] big", "%big = deref_var big", nir.ErrLimit, "(Memory is 1000000)",
		},
	} {
		t.Run(name, func(t *testing.T) {
			each(t, withDerefs[:2], func(t *testing.T, f form) {
				l := oneGroup(4)
				l.Limits = exec.Limits{Steps: 10_000, Memory: 1_000_000}
				_, _, err := start(t, f.load(t, kernel(c.declarations, c.body)), l, 4)
				failsWith(t, err, c.kind, c.want)
			})
		})
	}
}

func TestUndefinedValuesDoNotTrap(t *testing.T) {
	expect(t, asWritten.load(t, kernel("", `
	32 %any = undefined
	%quotient = idiv %c6, %id
	%shifted = ishl %any, %any
	store_deref %mine, %quotient`)), oneGroup(3), 0, 6, 3)
}

func TestBadLaunches(t *testing.T) {
	k := asWritten.load(t, kernel("decl_var kernel_input int n\ndecl_var kernel_input ptr<shared> tile", "", "n", "tile"))
	n, tile := exec.Value(ints(1)), exec.Local(4)
	good := []exec.Arg{n, tile}
	for want, c := range map[string]struct {
		launch exec.Launch
		kind   error
	}{
		"it takes 3 arguments, not 2":               {exec.Launch{Args: good[:1]}, exec.ErrArgument},
		`1 "n" takes a value of type int (4 bytes)`: {exec.Launch{Args: []exec.Arg{n[:2], tile}}, exec.ErrArgument},
		"takes local memory, not a buffer":          {exec.Launch{Args: []exec.Arg{n, exec.Buffer{}}}, exec.ErrArgument},
		"not null":                                  {exec.Launch{Args: []exec.Arg{exec.Null{}, tile}}, exec.ErrArgument},
		"not nil":                                   {exec.Launch{Args: []exec.Arg{n, nil}}, exec.ErrArgument},
		"does not fit in the addresses":             {exec.Launch{Args: []exec.Arg{n, exec.Local(1 << 50)}}, nir.ErrLimit},
		"1 to 3 dimensions":                         {exec.Launch{Args: good, Global: []uint64{1, 1, 1, 1}}, nir.ErrInvalid},
		"is empty":                                  {exec.Launch{Args: good, Local: []uint64{0}}, nir.ErrInvalid},
		"more than 65536 work-items":                {exec.Launch{Args: good, Local: []uint64{1 << 40, 1 << 40}}, nir.ErrLimit},
		"WorkItems is":                              {exec.Launch{Args: good, Global: []uint64{1 << 40, 1 << 40}}, nir.ErrLimit},
		"1 to 128 work-items":                       {exec.Launch{Args: good, SubgroupSize: 256}, nir.ErrUnsupported},
	} {
		_, _, err := start(t, k, c.launch, 1)
		failsWith(t, err, c.kind, want)
	}
	_, err := asWritten.load(t, vulkan).Run(t.Context(), exec.Launch{
		Local: []uint64{1}, Resources: []exec.Resource{{Binding: 2, Arg: exec.Buffer{}}, {Set: 1, Binding: 2, Arg: exec.Buffer{}}},
	})
	failsWith(t, err, nir.ErrInvalid, "it requires work-groups of size (2, 1, 1), not (1)")
}

func TestEmptyRange(t *testing.T) {
	expect(t, asWritten.load(t, kernel("", "store_deref %mine, %c1")), exec.Launch{Global: []uint64{4, 0}}, 0)
}

func TestCancel(t *testing.T) {
	k := asWritten.load(t, kernel("", endless))
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	_, err := k.Run(ctx, exec.Launch{
		Global: []uint64{4}, Local: []uint64{1}, Args: []exec.Arg{exec.Buffer(ints(0, 0, 0, 0))}, Limits: exec.Limits{Steps: 1 << 62},
	})
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("the error is %v", err)
	}
}
