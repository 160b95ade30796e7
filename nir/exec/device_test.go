package exec_test

import (
	"encoding/binary"
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
)

// withOther returns a kernel that has a second buffer of ints, %other at %otherAddress.
func withOther(body string) program {
	return kernel("decl_var kernel_input ptr<global> other", `
	%otherVar = deref_var other
	%otherAddress = load_deref %otherVar
	%other = deref_cast %otherAddress (global int)
`+body, "other")
}

var (
	// distance stores by how many bytes its second argument lies past its first, and then 7 in the second.
	distance = withOther(`
	%bytes = isub %otherAddress, %outAddress
	%narrow = u2u32 %bytes
	store_deref %out, %narrow
	store_deref %other, %c7`)

	// remember stores its second argument in its first, and follow adds 1 to what that points to.
	remember = withOther(`
	%slot = deref_cast %outAddress (global ptr<global>)
	store_deref %slot, %otherAddress`)
	follow = kernel("", `
	%slot = deref_cast %outAddress (global ptr<global>)
	%address = load_deref %slot
	%target = deref_cast %address (global int)
	%old = load_deref %target
	%new = iadd %old, %c1
	store_deref %target, %new`)

	increment = kernel("", "%old = deref_atomic (%out, %c1) (atomic_op=iadd, memory_scope=device)")
)

func mapped(tb testing.TB, d *exec.Device, data []byte) exec.Memory {
	tb.Helper()
	m, err := d.Map("some memory", data)
	must(tb, err)
	return m
}

func slice(tb testing.TB, m exec.Memory, offset, size int) exec.Memory {
	tb.Helper()
	part, err := m.Slice(offset, size)
	must(tb, err)
	return part
}

func runOn(tb testing.TB, d *exec.Device, k *exec.Kernel, args ...exec.Arg) error {
	_, err := k.Run(tb.Context(), exec.Launch{Device: d, Args: args})
	return err
}

func refused(tb testing.TB, err, kind error, text string) {
	tb.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), text) {
		tb.Errorf("got the error %v, want one that is %v and says %q", err, kind, text)
	}
}

func TestOverlappingArgumentsAlias(t *testing.T) {
	each(t, forms, func(t *testing.T, f form) {
		k := f.load(t, distance)
		data := make(exec.Buffer, 20)
		must(t, runOn(t, nil, k, data[:12:12], data[8:]))
		equalInts(t, data, 8, 0, 7, 0, 0)
		must(t, runOn(t, nil, k, data[12:16], data[4:]))
		equalInts(t, data, 8, 7, 7, -8, 0)

		d := &exec.Device{AddressBits: k.AddressBits()}
		m := mapped(t, d, make([]byte, 16))
		must(t, runOn(t, d, k, m, slice(t, m, 12, 4)))
		equalInts(t, m.Bytes(), 12, 0, 0, 7)
	})
}

func TestAPartHasItsOwnBoundsAndAPointerHasNot(t *testing.T) {
	k := asWritten.load(t, withOther(`
	%second = deref_ptr_as_array %other[%p1]
	store_deref %second, %c7`))
	var d exec.Device
	m := mapped(t, &d, make([]byte, 12))
	const message = `offset 4 is outside argument 1 "other", which has 4 bytes`
	refused(t, runOn(t, &d, k, m, slice(t, m, 0, 4)), nir.ErrInvalid, message)
	refused(t, runOn(t, nil, k, exec.Buffer(m.Bytes()), exec.Buffer(m.Bytes()[:4])), nir.ErrInvalid, message)
	must(t, runOn(t, &d, k, exec.Null{}, exec.Pointer(m.Address()+4)))
	equalInts(t, m.Bytes(), 0, 0, 7)
	refused(t, runOn(t, &d, k, exec.Null{}, exec.Pointer(m.Address()+8)), nir.ErrInvalid, "offset 12 is outside some memory")
}

func TestStoredPointersStayValid(t *testing.T) {
	each(t, forms, func(t *testing.T, f form) {
		first, second := f.load(t, remember), f.load(t, follow)
		d := &exec.Device{AddressBits: first.AddressBits()}
		numbers := mapped(t, d, ints(10, 20))
		slot := make(exec.Buffer, 8)
		must(t, runOn(t, d, first, slot, slice(t, numbers, 4, 4)))
		if got := binary.LittleEndian.Uint64(slot); got != numbers.Address()+4 {
			t.Errorf("the kernel stored %#x, and the host has %#x", got, numbers.Address()+4)
		}
		must(t, runOn(t, d, second, slot))
		must(t, runOn(t, d, second, slot))
		equalInts(t, numbers.Bytes(), 10, 22)

		d.Unmap(numbers)
		refused(t, runOn(t, d, second, slot), nir.ErrInvalid, "a read of 4 bytes")
		refused(t, runOn(t, d, second, numbers), exec.ErrArgument, "has been unmapped")
	})
}

func TestConcurrentLaunchesLoseNoAtomics(t *testing.T) {
	const launches, workItems = 4, 1 << 16
	k := asWritten.load(t, increment)
	var device exec.Device
	onDevice, onHost := mapped(t, &device, ints(0)), exec.Buffer(ints(0))
	var globals exec.Globals
	var running sync.WaitGroup
	for range launches {
		for d, counter := range map[*exec.Device]exec.Arg{&device: onDevice, nil: onHost} {
			running.Go(func() {
				l := exec.Launch{Device: d, Globals: &globals, Global: []uint64{workItems}, Args: []exec.Arg{counter}}
				if _, err := k.Run(t.Context(), l); err != nil {
					t.Error(err)
				}
			})
		}
	}
	running.Wait()
	equalInts(t, onDevice.Bytes(), launches*workItems)
	equalInts(t, onHost, launches*workItems)
}

// Far more than 32 bits hold is mapped in turn, while some of it stays.
func TestAddressesAreUsedAgain(t *testing.T) {
	k := form{bits: 32}.load(t, increment)
	d := &exec.Device{AddressBits: 32}
	large := make([]byte, 8<<20)
	var kept []exec.Memory
	for i := range 1000 {
		m := mapped(t, d, large)
		if i%25 == 0 {
			kept = append(kept, mapped(t, d, ints(0)))
		}
		must(t, runOn(t, d, k, exec.Pointer(kept[i/25].Address())))
		if m.Address()+uint64(len(large)) > 1<<30 {
			t.Fatalf("round %d has the address %#x", i, m.Address())
		}
		d.Unmap(m)
	}
	for _, m := range kept {
		equalInts(t, m.Bytes(), 25)
	}
	var err error
	for i := 0; err == nil && i < 128; i++ {
		_, err = d.Map("too much", large)
	}
	refused(t, err, nir.ErrLimit, "too much, of 8388608 bytes, does not fit")
}

func TestMisusedDevice(t *testing.T) {
	k := asWritten.load(t, increment)
	var d exec.Device
	m := mapped(t, &d, ints(0))
	refused(t, runOn(t, nil, k, m), exec.ErrArgument, "not memory of the launch's device")
	refused(t, runOn(t, &d, k, exec.Memory{}), exec.ErrArgument, "not memory of the launch's device")
	refused(t, runOn(t, &exec.Device{AddressBits: 32}, k, exec.Null{}), nir.ErrInvalid, "those of the device have 32")
	refused(t, runOn(t, nil, form{bits: 32}.load(t, increment), exec.Pointer(1<<32)), exec.ErrArgument, "too few for the address")
	_, err := (&exec.Device{AddressBits: 16}).Map("m", nil)
	refused(t, err, nir.ErrInvalid, "not 16")
	_, err = m.Slice(2, 3)
	refused(t, err, exec.ErrArgument, "3 bytes at offset 2")
}
