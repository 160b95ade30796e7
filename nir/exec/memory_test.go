package exec_test

import (
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
	"github.com/spv2nir/spv2nir/printf"
)

// Each work-item picks another space, or null. The pointer goes through memory, and is then
// written, updated and asked where it points.
func TestGenericPointers(t *testing.T) {
	gives(t, kernel(`
decl_var shared int tile
decl_var global int device
decl_var shader_temp int own
decl_var global ptr<generic>[4] saved`, `
	%a = deref_var tile
	%b = deref_var device
	%c = deref_var own
	%d = deref_cast %p0 (shared int)
	%ga = deref_convert %a (generic int)
	%gb = deref_convert %b (generic int)
	%gc = deref_convert %c (generic int)
	%gd = deref_convert %d (generic int)
	%is0 = ieq %id, %c0
	%is1 = ieq %id, %c1
	%is2 = ieq %id, %c2
	%cd = bcsel %is2, %gc, %gd
	%bcd = bcsel %is1, %gb, %cd
	%chosen = bcsel %is0, %ga, %bcd
	%table = deref_var saved
	%slot = deref_array %table[%gid]
	store_deref (%slot, %chosen) (access=volatile)
	%bits = load_deref %slot (access=volatile)
	%set = ine %bits, %p0
	if %set {
		%p = deref_cast %bits (generic int)
		store_deref %p, %c1
		%old = deref_atomic (%p, %c2) (atomic_op=iadd)
		%swapped = deref_atomic_swap (%p, %c3, %c4)
		%shared = deref_mode_is %p (mode=shared)
		%global = deref_mode_is %p (mode=global)
		%private = deref_mode_is %p (mode=function_temp)
		%x = bcsel %shared, %c1, %c0
		%y = bcsel %global, %c2, %c0
		%z = bcsel %private, %c4, %c0
		%xy = ior %x, %y
		%xyz = ior %xy, %z
		%high = ishl %xyz, %c4
		32 %value = deref_atomic_load (%p)
		%result = ior %high, %value
		store_deref %mine, %result
	}`), oneGroup(4), 0x14, 0x24, 0x44, 0)
}

func TestRelocations(t *testing.T) {
	gives(t, kernel(`
decl_var constant char pad = { 1 }
decl_var constant int[2] numbers = { 1, 123 }
decl_var constant ptr<constant> inner = { } relocs { 0: &numbers (addend=4) }
decl_var global ptr<constant> outer (offset=16) = { } relocs { 0: &inner }`, `
	%var = deref_var outer
	%first = load_deref %var
	%middle = deref_cast %first (constant ptr<constant>)
	%second = load_deref %middle
	%p = deref_cast %second (constant int)
	%x = load_deref %p
	store_deref %mine, %x`), oneGroup(1), 123)
}

func TestPrivateAndLocalInitializers(t *testing.T) {
	gives(t, kernel(`
decl_var shader_temp int[2] own = { 5, 6 }
decl_var shared int[3] tile = { 0, 0, 30 }`, `
	%own = deref_var own
	%second = deref_array %own[%p1]
	%old = load_deref %second
	%new = iadd %old, %id
	store_deref %second, %new
	%tile = deref_var tile
	%third = deref_array %tile[%p2]
	%x = load_deref %third
	%y = load_deref %second (access=volatile)
	%sum = iadd %x, %y
	store_deref %mine, %sum`), exec.Launch{Global: []uint64{4}, Local: []uint64{2}, Jobs: 1}, 36, 37, 36, 37)
}

func TestCopies(t *testing.T) {
	const n = 41 // a loop and a tail
	numbers := sequence(n, func(i int32) int32 { return i*i + 1 })
	l := oneGroup(1, exec.Value(ints(numbers...)), exec.Value(ints(10)))
	const args = "decl_var kernel_input int[41] in\ndecl_var kernel_input int size\ndecl_var shader_temp int[41] own"
	const start = `
	%in = deref_var in
	%own = deref_var own
	copy_deref %own, %in
	%all = deref_cast %out (global int[41])
`
	gives(t, kernel(args, start+"copy_deref %all, %own", "in", "size"), l, numbers...)
	gives(t, kernel(args, start+`
	%var = deref_var size
	%size = load_deref %var
	%bytes = u2u$P %size
	memcpy_deref %all, %own, %bytes`, "in", "size"), l, 1, 2, 5, 0)
}

func TestThreeVectorsAndBools(t *testing.T) {
	gives(t, kernel("decl_var shared bool flag", `
	%fourth = deref_ptr_as_array %out[%p3]
	store_deref %fourth, %c9
	%flag = deref_var flag
	%true = ieq %id, %c0
	store_deref (%flag, %true) (access=volatile)
	%back = load_deref %flag (access=volatile)
	%one = b2i32 %back
	%v = vec3 %one, %c2, %c3
	%three = deref_cast %out (global int3)
	store_deref %three, %v`), oneGroup(1), 1, 2, 3, 9)
}

func TestOneBufferPassedTwice(t *testing.T) {
	out := ints(0)
	_, err := asWritten.load(t, kernel("decl_var kernel_input ptr<global> same", `
	%var = deref_var same
	%same = load_deref %var
	%equal = ieq %same, %outAddress
	%x = b2i32 %equal
	store_deref %mine, %x`, "same")).Run(t.Context(), oneGroup(1, exec.Buffer(out), exec.Buffer(out)))
	must(t, err)
	equalInts(t, out, 1)
}

// The reader does not name the counter at all: it finds it through a pointer that the writer left.
func TestGlobalsOutliveAKernel(t *testing.T) {
	const pointer = "decl_var global ptr<global> pointer (offset=8)\n"
	writer := kernel(pointer+"decl_var global int count (offset=0) = { 40 }", `
	%count = deref_var count
	%old = deref_atomic (%count, %c1) (atomic_op=iadd)
	%pointer = deref_var pointer
	store_deref %pointer, %count
	store_deref %mine, %old`)
	reader := kernel(pointer, `
	%pointer = deref_var pointer
	%address = load_deref %pointer
	%count = deref_cast %address (global int)
	%x = load_deref %count
	store_deref %mine, %x`)
	each(t, forms, func(t *testing.T, f form) {
		shared := exec.Launch{Globals: new(exec.Globals)}
		expect(t, f.load(t, writer), shared, 40)
		expect(t, f.load(t, writer), shared, 41)
		expect(t, f.load(t, reader), shared, 42)
		expect(t, f.load(t, writer), exec.Launch{}, 40)
	})
}

const vulkan = program(`
struct results { int count; int[0] values }
decl_var ssbo struct results results (set=1, binding=2)
decl_var ubo int[2] factors (set=0, binding=2)
decl_var push_const int[2] push
entry k (vulkan, workgroup_size=[2, 1, 1])
impl k () {
	$P %one = load_const (1)
	$Px3 %gids = load_global_invocation_id
	%gid = mov %gids.x
	%results = deref_var results
	%values = deref_struct %results->values
	%count = deref_struct %results->count
	%length = deref_buffer_array_length %values
	%old = deref_atomic (%count, %length) (atomic_op=iadd)
	%factors = deref_var factors
	%factor = deref_array %factors[%gid]
	%x = load_deref %factor
	%push = deref_var push
	%second = deref_array %push[%one]
	%y = load_deref %second
	%product = imul %x, %y
	%mine = deref_array %values[%gid]
	store_deref %mine, %product
}`)

func TestVulkanResources(t *testing.T) {
	each(t, forms, func(t *testing.T, f form) {
		out := ints(0, 0, 0, 0)
		l := exec.Launch{Global: []uint64{2}, Push: ints(0, 10), Resources: []exec.Resource{
			{Set: 0, Binding: 2, Arg: exec.Buffer(ints(3, 4))}, {Set: 1, Binding: 2, Arg: exec.Buffer(out)},
		}}
		k := f.load(t, vulkan)
		_, err := k.Run(t.Context(), l)
		must(t, err)
		equalInts(t, out, 6, 30, 40, 0)

		l.Resources = l.Resources[:1]
		_, err = k.Run(t.Context(), l)
		failsWith(t, err, exec.ErrArgument, `nothing is bound to set 1, binding 2 "results"`)
	})
}

func TestPointerIntoAVulkanBuffer(t *testing.T) {
	const p = `
decl_var ssbo int[0] a (binding=0)
decl_var ssbo int[0] b (binding=1)
entry k (vulkan)
impl k () {
	$P %one = load_const (1)
	%id = load_local_invocation_index
	%zero = load_const (0)
	%first = ieq %id, %zero
	%a = deref_var a
	%b = deref_var b
	%inB = deref_array %b[%one]
	%chosen = bcsel %first, %a, %inB
	%p = deref_cast %chosen (ssbo int)
	%seven = load_const (7)
	store_deref %p, %seven
}`
	each(t, []form{asWritten, {name: "explicit", bits: 64, passes: backEnd}}, func(t *testing.T, f form) {
		a := ints(0, 0)
		b := ints(0, 0)
		l := oneGroup(2)
		l.Resources = []exec.Resource{{Binding: 0, Arg: exec.Buffer(a)}, {Binding: 1, Arg: exec.Buffer(b)}}
		_, err := f.load(t, p).Run(t.Context(), l)
		must(t, err)
		equalInts(t, append(a, b...), 7, 0, 0, 7)
	})
}

var printing = kernel(`
decl_printf 1 "a%d " (arg_sizes=[4])
decl_printf 2 "b%d " (arg_sizes=[4])
decl_printf 3 "c%d " (arg_sizes=[4])
struct args { int id }
decl_var shader_temp struct args args`, `
	%args = deref_var args
	%field = deref_struct %args->id
	%number = u2u32 %gid
	store_deref %field, %number
	%a = printf (%args) (fmt_idx=1)
	%b = printf (%args) (fmt_idx=2)
	barrier (execution_scope=workgroup)
	%c = printf (%args) (fmt_idx=3)
	store_deref %mine, %c`)

func TestPrintf(t *testing.T) {
	each(t, forms, func(t *testing.T, f form) {
		s := f.shader(t, printing)
		k, err := exec.Load(t.Context(), s, "", exec.Options{})
		must(t, err)
		prints := func(size int, want string, results ...int32) {
			t.Helper()
			out, result, err := start(t, k, exec.Launch{Global: []uint64{4}, Local: []uint64{2}, PrintfBytes: size, Jobs: 2}, 4)
			must(t, err)
			var text strings.Builder
			must(t, printf.Decode(&text, result.Printf, s.Printfs))
			equalInts(t, out, results...)
			if text.String() != want {
				t.Errorf("it prints %q, want %q", &text, want)
			}
		}
		prints(0, "a0 b0 a1 b1 c0 c1 a2 b2 a3 b3 c2 c3 ", 0, 0, 0, 0)
		prints(4+5*8+7, "a0 b0 a1 b1 c0 ", 0, -1, -1, -1)
	})
}

func TestSuppliedBuiltins(t *testing.T) {
	p := kernel(`
decl_function _Z5frexpDv2_fPDv2_i (float2, ptr<function_temp>) -> float2 (linkage=import)
decl_function _Z6lengthDv2_f (float2) -> float (linkage=import)
impl compute (ptr<global> out) {
	decl_var function_temp int2 exponents
	%exponents = deref_var exponents
	%x = load_const (3.0, 4.0)
	%fractions = call _Z5frexpDv2_fPDv2_i (%x, %exponents)
	%length = call _Z6lengthDv2_f (%x)
	%e = load_deref %exponents
	%all = vec4 %fractions.x, %e.x, %e.y, %length
	%address = load_param
	%out = deref_cast %address (global int4)
	store_deref %out, %all
}`, "call compute (%out)")
	each(t, forms, func(t *testing.T, f form) {
		k, err := exec.Load(t.Context(), f.shader(t, p), "k", exec.Options{Builtins: true})
		must(t, err)
		expect(t, k, exec.Launch{}, 0x3f400000, 2, 3, 0x40a00000) // 0.75 and 5.0
		if got := strings.Join(k.Builtins(), " "); got != "_Z5frexpDv2_fPDv2_i _Z6lengthDv2_f" {
			t.Errorf("the supplied functions are %s", got)
		}
		_, err = exec.Load(t.Context(), f.shader(t, p), "k", exec.Options{})
		failsWith(t, err, nir.ErrInvalid, `it calls "frexp(float2, private int2*)", which nothing defines`)
	})
}
