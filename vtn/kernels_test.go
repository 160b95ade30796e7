package vtn_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/internal/spvtest"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
	"github.com/spv2nir/spv2nir/vtn"
)

// TestKernels runs the cases in testdata/kernels, which have these keys besides those of an spvtest.Case:
//
//	options, launch                 JSON for vtn.Options and exec.Launch
//	bits                            the one pointer size to use, rather than both
//	want                            the literals that the output begins with
//	dump, dump-not                  text that the dump has, or lacks
//	invalid, unsupported, limit     text of the error that refuses the module
func TestKernels(t *testing.T) {
	for _, c := range spvtest.ReadCases(t, "testdata/kernels/*.txtar") {
		t.Run(c.Name, func(t *testing.T) {
			for bits, text := range map[int]string{32: "32", 64: "64"} {
				c.PointerBits = bits
				if c.Key("bits") == "" || c.Key("bits") == text {
					checkCase(t, c)
				}
			}
		})
	}
}

func checkCase(t *testing.T, c spvtest.Case) {
	t.Helper()
	for key, kind := range map[string]error{"invalid": nir.ErrInvalid, "unsupported": nir.ErrUnsupported, "limit": nir.ErrLimit} {
		if text := c.Key(key); text != "" {
			spvtest.Refused(t, c.Assemble(t), kind, text)
			return
		}
	}
	if c.Key("want")+c.Key("dump") == "" {
		t.Fatal("the case expects nothing")
	}
	options, launch := decodeKey[vtn.Options](t, c.Key("options")), decodeKey[exec.Launch](t, c.Key("launch"))
	dump := spvtest.Shader(t, c.Assemble(t), options).String()
	for key, wanted := range map[string]bool{"dump": true, "dump-not": false} {
		for _, text := range c.Keys[key] {
			if strings.Contains(dump, text) != wanted {
				t.Errorf("%s: %s\n%s", key, text, dump)
			}
		}
	}
	if want := c.Key("want"); want != "" {
		c.Expect(t, options, launch, want)
	}
}

func decodeKey[T vtn.Options | exec.Launch](t *testing.T, text string) (value T) {
	t.Helper()
	if text != "" {
		if err := json.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(err)
		}
	}
	return value
}
