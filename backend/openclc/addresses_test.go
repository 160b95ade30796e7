package openclc_test

import (
	"encoding/binary"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/backend/openclc"
	"github.com/spv2nir/spv2nir/internal/nirtest"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
)

// pointerTables reads numbers[1] through a global table, and numbers[0] through a constant one.
const pointerTables = `nir 2
decl_var global int[2] numbers = { 30, 4 }
decl_var global ptr<global>[2] changing = { 0 } relocs { 0: &numbers (addend=4); 8: &numbers }
decl_var constant ptr<global>[2] fixed = { 0 } relocs { 0: &numbers; 8: &numbers (addend=4) }
decl_var kernel_input ptr<global> out (offset=0)
entry k {
	arg out
}
impl k () {
	64x3 %ids = load_global_invocation_id
	%id = mov %ids.x
	%changing = deref_var changing
	%fixed = deref_var fixed
	%pAt = deref_array %changing[%id]
	%qAt = deref_array %fixed[%id]
	%p = load_deref %pAt
	%q = load_deref %qAt
	%xAt = deref_cast %p (global int)
	%yAt = deref_cast %q (global int)
	%x = load_deref %xAt
	%y = load_deref %yAt
	%difference = isub %y, %x
	%outSlot = deref_var out
	%a = load_deref %outSlot
	%out = deref_cast %a (global int)
	store_deref %out, %difference
	return
}
`

func TestAddressKernel(t *testing.T) {
	s := nirtest.Parse(t, pointerTables)
	source, err := openclc.Generate(t.Context(), s, openclc.Options{Device: devices["full"], AddressKernel: true})
	if err != nil {
		t.Fatal(err)
	}
	data, _, _ := strings.Cut(source.Text, "kernel void")
	if len(source.Kernels) != 1 || source.AddressKernel == "" || strings.Contains(data, "&") {
		t.Fatalf("the kernels are %v and %q, in\n%s", source.Kernels, source.AddressKernel, source.Text)
	}

	// Generate has left the IR that it wrote.
	out := make(exec.Buffer, 4)
	launch := exec.Launch{Global: []uint64{1}, Device: new(exec.Device), Globals: new(exec.Globals)}
	run := func(e *nir.Entry, args ...exec.Arg) {
		launch.Args = args
		kernel, err := exec.Load(t.Context(), s, e.Name, exec.Options{})
		if err == nil {
			_, err = kernel.Run(t.Context(), launch)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	run(s.Entries[1])
	run(s.Entries[0], out)
	if got := binary.LittleEndian.Uint32(out); got != 30-4 {
		t.Errorf("got %d", got)
	}
}
