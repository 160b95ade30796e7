package exec_test

import (
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
	"github.com/spv2nir/spv2nir/nir/pass"
)

// A program is the text of a shader, in which $P stands for the size of a pointer and "; " for a new line.
type program string

// kernel returns a program whose kernel "k" has a buffer of ints and further arguments, and whose
// body starts with these values at hand:
//
//	%out     the buffer             %gid   the global id, as wide as a pointer
//	%mine    the buffer at %gid     %id    the local index
//	%c0...   32-bit constants       %p0... constants as wide as a pointer
func kernel(declarations, body string, args ...string) program {
	var constants strings.Builder
	for n := range 10 {
		fmt.Fprintf(&constants, "32 %%c%d = load_const (%d)\n$P %%p%d = load_const (%d)\n", n, n, n, n)
	}
	return program(`decl_var kernel_input ptr<global> out
` + declarations + `
entry k { arg ` + strings.Join(append([]string{"out"}, args...), "; arg ") + ` }
impl k () {
block start:
` + constants.String() + `
	%outVar = deref_var out
	%outAddress = load_deref %outVar
	%out = deref_cast %outAddress (global int)
	$Px3 %gids = load_global_invocation_id
	%gid = mov %gids.x
	%id = load_local_invocation_index
	%mine = deref_ptr_as_array %out[%gid]
` + body + "\n}")
}

// A form is one state that a shader may be in when it runs. All must give the same results.
type form struct {
	name      string
	bits      int
	lower     bool
	passes    []string
	addresses nir.AddressFormats
}

var (
	backEnd    = []string{"structurize", "explicit-io", "scalarize"}
	asWritten  = form{name: "as written", bits: 64}
	withDerefs = []form{asWritten, {name: "32 bits", bits: 32}, {name: "lowered", bits: 64, lower: true}}
	forms      = append(withDerefs[:3:3], []form{
		{name: "explicit", bits: 64, passes: []string{"explicit-io", "explicit-io"}},
		{name: "back end", bits: 64, lower: true, passes: backEnd},
		{name: "back end, 32 bits", bits: 32, lower: true, passes: backEnd},
		{name: "flat", bits: 64, passes: backEnd, addresses: allFlat(nir.AddressGlobal64)},
		{name: "flat in 32 of 64 bits", bits: 64, passes: backEnd, addresses: allFlat(nir.AddressGlobal32)},
		{name: "flat scratch", bits: 32, passes: backEnd, addresses: nir.AddressFormats{Global: nir.AddressGlobal64, Scratch: nir.AddressGlobal32}},
	}...)
)

func allFlat(f nir.AddressFormat) nir.AddressFormats {
	return nir.AddressFormats{Global: f, Shared: f, Scratch: f, Buffer: f, Generic: f}
}

func each(t *testing.T, forms []form, test func(*testing.T, form)) {
	for _, f := range forms {
		t.Run(f.name, func(t *testing.T) { test(t, f) })
	}
}

func (f form) shader(tb testing.TB, p program) *nir.Shader {
	tb.Helper()
	text := strings.ReplaceAll("nir 1 (pointer_bits=$P)\n"+string(p), "$P", strconv.Itoa(f.bits))
	s, err := nir.ParseText([]byte(strings.ReplaceAll(text, "; ", "\n")), nir.Limits{})
	must(tb, err)
	o := pass.Options{Validate: true, KeepBuiltins: true, Target: nir.Target{Addresses: f.addresses}}
	if f.lower {
		must(tb, pass.Lower(tb.Context(), s, o))
	}
	must(tb, pass.Run(tb.Context(), s, o, f.passes...))
	if len(f.passes) > 0 && strings.Contains(s.String(), "deref") {
		tb.Fatalf("a deref is left:\n%s", s)
	}
	return s
}

func (f form) load(tb testing.TB, p program) *exec.Kernel {
	tb.Helper()
	k, err := exec.Load(tb.Context(), f.shader(tb, p), "k", exec.Options{})
	must(tb, err)
	return k
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func ints(values ...int32) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, values)
	return data
}

func sequence(n int, value func(i int32) int32) []int32 {
	values := make([]int32, n)
	for i := range values {
		values[i] = value(int32(i))
	}
	return values
}

// oneGroup is a launch of a single work-group.
func oneGroup(size uint64, args ...exec.Arg) exec.Launch {
	return exec.Launch{Global: []uint64{size}, Local: []uint64{size}, Args: args}
}

// start runs k with a buffer of n zeros put before its arguments.
func start(tb testing.TB, k *exec.Kernel, l exec.Launch, n int) ([]byte, exec.Result, error) {
	out := make([]byte, 4*n)
	l.Args = append([]exec.Arg{exec.Buffer(out)}, l.Args...)
	result, err := k.Run(tb.Context(), l)
	return out, result, err
}

func equalInts(tb testing.TB, data []byte, want ...int32) {
	tb.Helper()
	got := make([]int32, len(data)/4)
	_, err := binary.Decode(data, binary.LittleEndian, got)
	must(tb, err)
	if diff := cmp.Diff(want, got); diff != "" {
		tb.Errorf("the buffer differs (-want +got):\n%s", diff)
	}
}

func expect(tb testing.TB, k *exec.Kernel, l exec.Launch, want ...int32) {
	tb.Helper()
	out, _, err := start(tb, k, l, len(want))
	must(tb, err)
	equalInts(tb, out, want...)
}

// gives checks what p leaves in its buffer, in every form.
func gives(t *testing.T, p program, l exec.Launch, want ...int32) {
	each(t, forms, func(t *testing.T, f form) { expect(t, f.load(t, p), l, want...) })
}
