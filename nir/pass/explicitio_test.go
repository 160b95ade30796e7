package pass_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/internal/nirtest"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass"
)

// The executor's tests run their kernels through explicit-io too, in each address format.
func TestExplicitIOKeepsResults(t *testing.T) {
	formats := []nir.AddressFormats{{}, {Global: nir.AddressGlobal32}, {Shared: nir.AddressGlobal64, Scratch: nir.AddressGlobal64}}
	for seed := range uint64(60) {
		nirtest.CheckRandom(t, seed, nirtest.RandomOptions{PointerBits: 32 << (seed % 2)}, func(s *nir.Shader) {
			o := pass.Options{Validate: true, Target: nir.Target{Addresses: formats[seed%3]}}
			if err := pass.Run(t.Context(), s, o, "structurize", "explicit-io"); err != nil {
				t.Fatal(err)
			}
			for _, f := range s.Funcs {
				if f.Tree() == nil || strings.Contains(f.String(), "deref") {
					t.Fatalf("seed %d: the function has no tree, or still has a deref:\n%s", seed, f)
				}
			}
		})
	}
}

func TestExplicitIORefuses(t *testing.T) {
	const kernel = "\nentry k\nimpl k () {\n%v = deref_var v\n"
	for want, c := range map[string]struct {
		text    string
		formats nir.AddressFormats
		kind    error
	}{
		"global addresses cannot have the format offset32": {"", nir.AddressFormats{Global: nir.AddressOffset32}, nir.ErrUnsupported},
		"need flat shared and scratch":                     {"", nir.AddressFormats{Generic: nir.AddressGlobal64}, nir.ErrUnsupported},
		"recursion":                                        {text: "impl f () { call f () }", kind: nir.ErrInvalid},
		"ubo memory is read-only":                          {text: "decl_var ubo int v" + kernel + "store_deref %v, %v }", kind: nir.ErrInvalid},
		"cannot hold an index and an offset":               {text: "decl_var ssbo int v" + kernel + "store_deref %v, %v }", kind: nir.ErrUnsupported},
		`variables of "k" take more than`:                  {text: "decl_var shared int[500000000] v" + kernel + "}", kind: nir.ErrLimit},
	} {
		s := nirtest.Parse(t, "nir 1 (pointer_bits=32)\n"+c.text)
		err := pass.Run(t.Context(), s, pass.Options{Target: nir.Target{Addresses: c.formats}}, "explicit-io")
		if !errors.Is(err, c.kind) || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want one of kind %q that has: %s", err, c.kind, want)
		}
	}
}
