package nir_test

import (
	"bytes"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/spv2nir/spv2nir/internal/nirtest"
	"github.com/spv2nir/spv2nir/internal/testenv"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/printf"
)

func marshal(tb testing.TB, s *nir.Shader) []byte {
	tb.Helper()
	data, err := s.MarshalBinary()
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func load(tb testing.TB, data []byte) *nir.Shader {
	tb.Helper()
	s, err := nir.ParseBinary(data, nir.Limits{})
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

func sameText(tb testing.TB, what, want, got string) {
	tb.Helper()
	if want != got {
		tb.Fatalf("%s (-want +got):\n%s", what, cmp.Diff(want, got))
	}
}

// roundTrip takes a valid shader through both forms.
func roundTrip(tb testing.TB, s *nir.Shader) {
	tb.Helper()
	text, data := s.String(), marshal(tb, s)
	sameText(tb, "after a trip through the text form", text, nirtest.Parse(tb, text).String())
	loaded := load(tb, data)
	sameText(tb, "after a trip through the binary form", text, loaded.String())
	if !bytes.Equal(marshal(tb, loaded), data) {
		tb.Error("the loaded shader is stored as other bytes")
	}
}

func readText(tb testing.TB, name string) string {
	tb.Helper()
	return string(testenv.Read(tb, filepath.Join("testdata", name)))
}

// samples returns the texts that are written just as the printer writes them.
func samples(tb testing.TB) (texts []string) {
	tb.Helper()
	paths, err := filepath.Glob("testdata/sample*.nir")
	if err != nil || len(paths) == 0 {
		tb.Fatalf("there are no samples (%v)", err)
	}
	for _, path := range paths {
		texts = append(texts, string(testenv.Read(tb, path)))
	}
	return texts
}

func TestSamplesSurviveBothForms(t *testing.T) {
	for _, text := range samples(t) {
		s := nirtest.Parse(t, text)
		current := strings.Replace(text, "nir 1", "nir 2", 1)
		sameText(t, "the sample prints otherwise than it is written", current, s.String())
		roundTrip(t, s)
	}
}

// The pair of version 1 stands for the files that users keep, so it is never written anew.
func TestVersion1StaysReadable(t *testing.T) {
	s := load(t, testenv.Read(t, "testdata/sample-v1.bin"))
	sameText(t, "the two samples differ", nirtest.Parse(t, readText(t, "sample-v1.nir")).String(), s.String())
}

// noteSetFields adds the exported fields that are not zero in v, and in all that they lead to.
func noteSetFields(v reflect.Value, set map[string]bool, seen map[uintptr]bool) {
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() && !seen[v.Pointer()] {
			seen[v.Pointer()] = true
			noteSetFields(v.Elem(), set, seen)
		}
	case reflect.Slice:
		for _, item := range v.Seq2() {
			noteSetFields(item, set, seen)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				name := v.Type().Name() + "." + field.Name
				set[name] = set[name] || !value.IsZero()
				noteSetFields(value, set, seen)
			}
		}
	}
}

// A field that some sample sets is carried, because the samples survive both forms.
func TestSamplesSetEveryField(t *testing.T) {
	set := map[string]bool{}
	note := func(v reflect.Value) { noteSetFields(v, set, map[uintptr]bool{}) }
	for _, text := range samples(t) {
		s := load(t, marshal(t, nirtest.Parse(t, text)))
		note(reflect.ValueOf(s))
		for _, v := range s.Vars {
			note(reflect.ValueOf(v.Type.Fields()))
			if elem := v.Type.Elem(); elem != nil {
				note(reflect.ValueOf(elem.Fields()))
			}
		}
		for _, f := range s.Funcs {
			note(reflect.ValueOf(f.Tree()))
			for v := range f.Values() {
				note(reflect.ValueOf(v.Pos()))
			}
		}
	}
	for name, isSet := range set {
		if !isSet {
			t.Errorf("no sample sets %s: give it a row in attrs.go, and use it in a testdata/sample-*.nir", name)
		}
	}
	for _, name := range []string{"Arg.Pointee", "Reloc.Addend", "Info.ArgSizes", "Field.Offset", "Node.Body", "Pos.Col"} {
		if _, ok := set[name]; !ok {
			t.Errorf("the search does not reach %s", name)
		}
	}
}

func TestLongStringsAreDeclaredOnce(t *testing.T) {
	long := strings.Repeat("long name ", 1000)
	callee, f := nir.NewFunc(long, 64), nir.NewFunc("f", 64)
	callee.Linkage = nir.Import
	b := nir.AtEnd(f.NewBlock())
	for i := range 100 {
		b.SetPos(nir.Pos{File: []string{long, "short"}[i%2], Line: 1})
		b.Call(callee)
	}
	b.Return()
	s := &nir.Shader{PointerBits: 64, Funcs: []*nir.Func{f, callee}}
	if n := strings.Count(s.String(), long); n != 1 {
		t.Errorf("the name is printed %d times", n)
	}
	roundTrip(t, s)
}

func TestSharedTypesStayShared(t *testing.T) {
	doubled := nir.StructType("", nil, false)
	for range 100 {
		doubled = nir.StructType("level", []nir.Field{{Type: doubled}, {Type: nir.ArrayType(doubled, 1, 0)}}, false)
	}
	s := &nir.Shader{PointerBits: 64, Vars: []*nir.Variable{{Mode: nir.ModeGlobal, Type: doubled}}}
	if n := strings.Count(s.String(), "{"); n != 101 {
		t.Errorf("%d structs are declared", n)
	}
	roundTrip(t, s)
}

func TestDeepTree(t *testing.T) {
	const depth = 3000
	s := nirtest.Parse(t, "nir 1\nimpl f {\n1 %c = undefined\n"+strings.Repeat("loop { if %c { break }\n", depth)+strings.Repeat("}\n", depth+1))
	for line := range s.Lines() {
		if len(line.Text) > 160 {
			t.Fatalf("a line has %d bytes", len(line.Text))
		}
	}
	roundTrip(t, s)
}

func TestManySources(t *testing.T) {
	const n = 1 << 16
	roundTrip(t, nirtest.Parse(t, "nir 1\nimpl f {\n64 %a = undefined\ncall_indirect %a"+strings.Repeat(", %a", n)+"\n}"))
}

func TestEveryHalfSurvives(t *testing.T) {
	var halves []byte
	for h := range 1 << 16 {
		halves = append(halves, byte(h), byte(h>>8))
	}
	v := &nir.Variable{Mode: nir.ModeConstant, Type: nir.ArrayType(nir.FloatType(16), 1<<16, 0), Init: &nir.Constant{Bytes: halves}}
	s := &nir.Shader{PointerBits: 64, Vars: []*nir.Variable{v}, Printfs: []*printf.Info{{}, {Strings: "\x00\x00"}}}
	got := nirtest.Parse(t, s.String())
	if !bytes.Equal(got.Vars[0].Init.Bytes, halves) {
		t.Error("the bytes have changed")
	}
	if diff := cmp.Diff(s.Printfs, got.Printfs); diff != "" {
		t.Error(diff)
	}
}

func TestFormsAreToldApart(t *testing.T) {
	binary := string(marshal(t, &nir.Shader{PointerBits: 64}))
	for content, want := range map[string]string{
		binary: "binary", binary[:5]: "binary",
		"nir 1": "text", "\ufeff\r\n// a comment\r\n/* more */ NIR 7": "text", "impl f {}": "text",
		"": "", "nirvana": "", "\x03\x02\x23\x07": "", "struct a { int b; };": "", "// nir 1\nkernel void f() {}": "",
	} {
		if isText, isBinary := nir.IsText([]byte(content)), nir.IsBinary([]byte(content)); isText != (want == "text") || isBinary != (want == "binary") {
			t.Errorf("%q is text: %v, binary: %v", content, isText, isBinary)
		}
	}
}

func TestAFormatListedTwice(t *testing.T) {
	s := nirtest.Parse(t, readText(t, "sample-v1.nir"))
	s.Printfs = append(s.Printfs, s.Printfs[0])
	roundTrip(t, s)
}
