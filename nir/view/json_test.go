package view

import (
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/internal/nirtest"
	"github.com/spv2nir/spv2nir/internal/testenv"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/printf"
)

func sample(tb testing.TB) *nir.Shader {
	tb.Helper()
	return nirtest.Parse(tb, string(testenv.Read(tb, "../testdata/sample-v1.nir")))
}

func written(tb testing.TB, write func(io.Writer, *nir.Shader) error, s *nir.Shader) string {
	tb.Helper()
	var out strings.Builder
	if err := write(&out, s); err != nil {
		tb.Fatal(err)
	}
	return out.String()
}

func TestJSON(t *testing.T) {
	testenv.Golden(t, "testdata/sample.json", written(t, WriteJSON, sample(t)))
}

func TestJSONHasEveryField(t *testing.T) {
	schemas := map[reflect.Type]reflect.Type{
		reflect.TypeFor[nir.Shader]():         reflect.TypeFor[jsonShader](),
		reflect.TypeFor[nir.AddressFormats](): reflect.TypeFor[jsonAddresses](),
		reflect.TypeFor[nir.Entry]():          reflect.TypeFor[jsonEntry](),
		reflect.TypeFor[nir.Arg]():            reflect.TypeFor[jsonArg](),
		reflect.TypeFor[nir.Variable]():       reflect.TypeFor[jsonVariable](),
		reflect.TypeFor[nir.Constant]():       reflect.TypeFor[jsonConstant](),
		reflect.TypeFor[nir.Reloc]():          reflect.TypeFor[jsonReloc](),
		reflect.TypeFor[nir.Func]():           reflect.TypeFor[jsonFunc](),
		reflect.TypeFor[nir.Param]():          reflect.TypeFor[jsonParam](),
		reflect.TypeFor[nir.Field]():          reflect.TypeFor[jsonField](),
		reflect.TypeFor[printf.Info]():        reflect.TypeFor[jsonPrintf](),
	}
	for from, to := range schemas {
		for field := range from.Fields() {
			// Whether a variable is placed shows in its having an offset.
			if _, ok := to.FieldByName(field.Name); !ok && field.IsExported() && field.Name != "Placed" {
				t.Errorf("%s lacks the field %s of %s", to, field.Name, from)
			}
		}
	}
}

func TestJSONKeepsNames(t *testing.T) {
	const name = "</script>\"\\\n\x00é"
	s := nirtest.Parse(t, "nir 1\nimpl f {}")
	s.Funcs[0].Name = name
	text := written(t, WriteJSON, s)
	var got jsonShader
	if err := json.Unmarshal([]byte(text), &got); err != nil || got.Funcs[0].Name != name || strings.Contains(text, "null") {
		t.Errorf("%v in:\n%s", err, text)
	}
}

type brokenWriter struct{}

func (brokenWriter) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

func TestErrorsAreReturned(t *testing.T) {
	for _, write := range []func(io.Writer, *nir.Shader) error{WriteJSON, WriteDot} {
		if err := write(io.Discard, &nir.Shader{}); !errors.Is(err, nir.ErrInvalid) {
			t.Errorf("an invalid shader gives %v", err)
		}
		if err := write(brokenWriter{}, sample(t)); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("a broken writer gives %v", err)
		}
	}
	if err := new(Trace).WriteHTML(brokenWriter{}, ""); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("a broken writer gives %v", err)
	}
}
