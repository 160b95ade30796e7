package pass_test

import (
	"encoding/binary"
	"errors"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/spv2nir/spv2nir/internal/nirtest"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
	"github.com/spv2nir/spv2nir/nir/pass"
)

// printingKernel makes records of 16, 16 and 4 bytes, and stores what each printf returns.
const printingKernel = `nir 1
	struct none {}
	struct two { char a; long b }
	decl_printf 1 "%hhd %ld" (arg_sizes=[1, 8])
	decl_printf 2 "done"
	decl_var kernel_input ptr<global> out
	entry main { arg out }
	impl main {
		decl_var function_temp struct two two
		decl_var function_temp struct none none
		%two = deref_var two
		%a = deref_struct %two->a
		%b = deref_struct %two->b
		8 %five = load_const (5)
		64 %wide = load_const (0x0000000700000006)
		store_deref %a, %five
		store_deref %b, %wide
		%first = printf %two (fmt_idx=1)
		%second = printf %two (fmt_idx=1)
		%none = deref_var none
		%third = printf %none (fmt_idx=2)
		%results = vec3 %first, %second, %third
		%arg = deref_var out
		%address = load_deref %arg
		%out = deref_cast %address (global int3)
		store_deref %out, %results
	}`

func wordsOf(data []byte) (words []int32) {
	for word := range slices.Chunk(data, 4) {
		words = append(words, int32(binary.LittleEndian.Uint32(word)))
	}
	return words
}

func TestPrintfIntoAFullBuffer(t *testing.T) {
	s := nirtest.Parse(t, printingKernel)
	if err := pass.Lower(t.Context(), s, pass.Options{Validate: true}); err != nil {
		t.Fatal(err)
	}
	k, err := exec.Load(t.Context(), s, "", exec.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for size, want := range map[int]struct{ Results, Buffer []int32 }{
		40: {[]int32{0, 0, 0}, []int32{40, 1, 5, 6, 7, 1, 5, 6, 7, 2}},
		36: {[]int32{0, 0, -1}, []int32{36, 1, 5, 6, 7, 1, 5, 6, 7}},
		32: {[]int32{0, -1, 0}, []int32{24, 1, 5, 6, 7, 2}},
		4:  {[]int32{-1, -1, -1}, []int32{4}},
	} {
		out := make([]byte, 12)
		result, err := k.Run(t.Context(), exec.Launch{Args: []exec.Arg{exec.Buffer(out)}, PrintfBytes: size})
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want.Results, wordsOf(out)) + cmp.Diff(want.Buffer, wordsOf(result.Printf)); diff != "" {
			t.Errorf("with %d bytes (-want +got):\n%s", size, diff)
		}
	}
}

func TestPrintfCountsTowardTheLimit(t *testing.T) {
	o := pass.Options{Limits: nir.Limits{Instructions: 50}}
	if err := pass.Run(t.Context(), nirtest.Parse(t, printingKernel), o, "printf"); !errors.Is(err, nir.ErrLimit) {
		t.Errorf("got %v, want an error about the limit", err)
	}
}
