package nir_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/internal/nirtest"
	"github.com/spv2nir/spv2nir/internal/testenv"
	"github.com/spv2nir/spv2nir/nir"
)

func TestParseFillsInDefaults(t *testing.T) {
	s := nirtest.Parse(t, readText(t, "by-hand.nir"))
	testenv.Golden(t, "testdata/by-hand.golden.nir", s.String())
	roundTrip(t, s)
}

func TestParseTakesTextAsEditorsSaveIt(t *testing.T) {
	text := readText(t, "by-hand.golden.nir")
	for name, variant := range map[string]string{
		"byte-order mark":  "\ufeff" + text,
		"CRLF":             strings.ReplaceAll(text, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(text, "\n", "\r"),
		"tabs":             strings.ReplaceAll(text, "  ", "\t"),
		"no-break spaces":  strings.ReplaceAll(text, "  ", "\u00a0"),
		"trailing spaces":  strings.ReplaceAll(text, "\n", " \t\n\n"),
		"no final newline": strings.TrimSpace(text),
		"letter case":      strings.NewReplacer("float", "FLOAT", "struct ", "Struct ", "ptr<global>", "Ptr<GLOBAL>", "0x3f8", "0X3F8").Replace(text),
	} {
		t.Run(name, func(t *testing.T) { sameText(t, "the variant", text, nirtest.Parse(t, variant).String()) })
	}
}

func TestParseConstants(t *testing.T) {
	for text, want := range map[string]uint64{
		"8 %c = load_const (-128)": 0x80, "8 %c = load_const (255)": 0xff, "%c = load_const (010)": 10,
		"64 %c = load_const (-1)": 1<<64 - 1, "%c = load_const (true)": 1, "%c = load_const (0x1e5)": 0x1e5,
		"16 %c = load_const (1.5)": 0x3e00, "%c = load_const (-0.0)": 0x80000000, "%c = load_const (1e0)": 0x3f800000,
		"%c = load_const (0x1p-149)": 1, "%c = load_const (NaN)": 0x7fc00000, "64 %c = load_const (-inf)": 0xfff << 52,
		"%c = load_const (0xffc00001 = nan)": 0xffc00001, "32x4 %c = load_const (7)": 7,
		// Rounding to a double first would give the even neighbour.
		"%c = load_const (1.00000005960464477539062500001)": 0x3f800001,
	} {
		if got, ok := nirtest.Parse(t, "nir 1\nimpl f {\n"+text+"\n}").Funcs[0].Entry().First().Uint(); got != want || !ok {
			t.Errorf("%s gives %#x, want %#x", text, got, want)
		}
	}
}

// wantRefusal expects the error at the place that » marks.
func wantRefusal(t *testing.T, marked string, limits nir.Limits, kind error, message string) {
	t.Helper()
	before, after, _ := strings.Cut(marked, "»")
	lines := strings.Split(before, "\n")
	line, col := len(lines), len([]rune(lines[len(lines)-1]))+1
	_, err := nir.ParseText([]byte(before+after), limits)
	e, ok := errors.AsType[*nir.TextError](err)
	if !ok || !errors.Is(err, kind) || e.Line != line || e.Col != col || !strings.Contains(e.Message, message) {
		t.Errorf("%s\ngives %v\nwant  %d:%d: %s", marked, err, line, col, message)
	}
}

func TestParseErrorsOutsideFunctions(t *testing.T) {
	wantRefusal(t, "»", nir.Limits{}, nir.ErrInvalid, `expected "nir 2"`)
	wantRefusal(t, "\r\n»impl f {}", nir.Limits{}, nir.ErrInvalid, `expected "nir 2"`)
	wantRefusal(t, "nir »3", nir.Limits{}, nir.ErrUnsupported, "version 3")
	wantRefusal(t, "nir »1 (pointer_bits=16)", nir.Limits{}, nir.ErrInvalid, "32 or 64 bits")
	for text, message := range map[string]string{
		"»imp f {}":                                     `did you mean "impl"`,
		"»/* f":                                         "does not end",
		"decl_var »globl int x":                         `did you mean "global"`,
		"decl_var global »flaot x":                      `did you mean "float"`,
		"decl_var global »int17 x":                      "unknown type",
		"decl_var global vec2<»int2> x":                 "cannot hold",
		"decl_var global int \"é\" (»algin=4)":          `did you mean "align"`,
		"decl_var global int x (set=1, »set=1)":         "given twice",
		"decl_var global int x (set=»4294967296)":       "out of range",
		"decl_var global int x »y":                      "expected the end of the line",
		"decl_var global int »\"x":                      "does not end on its line",
		"decl_var global int »$1":                       "no decl_string",
		"decl_var global int x\ndecl_var ubo int »x":    "declared twice",
		"decl_var »global char x = {1, 2}":              "initializer is too long",
		"decl_var global char x = {»256}":               "fits in 8 bits",
		"decl_var global int x = »bool {1}":             "integers or floats",
		"decl_var global long x = {} relocs {0: &»y}":   `variable "y" is not declared`,
		"struct s { struct »s inner }":                  `no struct "s"`,
		"struct »s (size=4) { int }":                    "own layout",
		"struct »s (size=4, align=3) {}":                "alignment 3",
		"decl_printf »2 \"\"":                           "number 1",
		"entry »mian\nimpl main {}":                     `did you mean "main"`,
		"entry »f\nimpl f (int) {}":                     "no parameters",
		"entry f (workgroup_size=»[1, 2])\nimpl f {}":   "three sizes",
		"decl_function »f (linkage=export)":             "has a body unless",
		"impl f {\nloop {\n}»":                          `expected "}"`,
		"impl f {\nblock a:\ngoto a\n}\nimpl »f {\n}":   "declared twice",
		"decl_function g\nimpl f {\n»%x = call g ()\n}": "has no result",
	} {
		wantRefusal(t, "nir 1\n"+text, nir.Limits{}, nir.ErrInvalid, message)
	}
}

func TestParseErrorsInBodies(t *testing.T) {
	const before = "nir 1\nstruct s { int count }\nimpl f {\ndecl_var function_temp struct s v\n%p = deref_var v\n32 %one = undefined\n"
	for text, message := range map[string]string{
		"%x = »fad %one, %one":                `did you mean "fadd"`,
		"»lop {}":                             `did you mean "loop"`,
		"%x = ineg »%onw":                     `did you mean "%one"`,
		"%x = ineg.»nsx %one":                 "unknown flag",
		"%x = ineg %one.»xa":                  "a swizzle is",
		"»%one = ineg %one":                   "%one is defined twice",
		"»33 %x = undefined":                  "is no shape",
		"»%x = undefined":                     "does not follow from its sources",
		"»%x = return":                        "has no result",
		"32 %x = »f2f16 %one":                 "does not give 32 bits",
		"%x = »vec3 %one, %one":               "vec3 has 2 sources",
		"%x = load_const (0x3f800000 = »2.0)": "is 0x40000000, not 0x3f800000",
		"%x = load_const (1, 2) = (1, »3)":    "is 0x00000003, not 0x00000002",
		"32x3 %x = load_const »(1, 2)":        "one for each",
		"16 %x = load_const (»1e5)":           "fits in 16 bits",
		"»%x = deref_struct %p->cuont":        `did you mean "count"`,
		"»%x = deref_cast %p":                 "needs a mode and a type",
		"»%x = load_param":                    "no parameter 0",
		"%x = printf %p (fmt_idx=»1)":         "no decl_printf",
		"barrier (memory_scope=»devise)":      `did you mean "device"`,
		"decl_var »global int g":              "has the mode function_temp",
		"goto »nowhere":                       "nowhere is not defined",
		"return\n»return":                     "the block has ended",
		"»break":                              "inside a loop",
		"switch %one, default: a, »-1: a":     "without a sign",
		"»%x = ineg %late\n%late = ineg %one": "%late, does not dominate",
		"return\nblock »dead:\nreturn":        "unreachable",
		"1 %c = undefined\nif %c »%c {}":      `expected "{"`,
	} {
		wantRefusal(t, before+text+"\n}", nir.Limits{}, nir.ErrInvalid, message)
	}
}

func TestReadersKeepToLimits(t *testing.T) {
	for _, test := range []struct {
		text      string
		at, under nir.Limits
		field     string
	}{
		{"nir 1\ndecl_var global »int[1][1][1] x", nir.Limits{Nesting: 3}, nir.Limits{Nesting: 2}, "Nesting"},
		{"nir 1\nstruct »s { int[1] }\ndecl_var global struct s x", nir.Limits{Nesting: 2}, nir.Limits{Nesting: 1}, "Nesting"},
		{"nir 1\ndecl_var global »int[9] x", nir.Limits{VariableBytes: 36}, nir.Limits{VariableBytes: 35}, "VariableBytes"},
		{"nir 1\nimpl f { decl_var function_temp »long x }", nir.Limits{VariableBytes: 8}, nir.Limits{VariableBytes: 7}, "VariableBytes"},
		{"nir 1\ndecl_var global int x = {-1}\ndecl_var global int y = »{1}", nir.Limits{ConstantBytes: 5}, nir.Limits{ConstantBytes: 4}, "ConstantBytes"},
		{"»nir 1", nir.Limits{ModuleBytes: 100}, nir.Limits{ModuleBytes: 4}, "ModuleBytes"},
	} {
		wantRefusal(t, test.text, test.under, nir.ErrLimit, test.field)
		s, err := nir.ParseText([]byte(strings.ReplaceAll(test.text, "»", "")), test.at)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := nir.ParseBinary(marshal(t, s), test.at); err != nil {
			t.Error(err)
		}
		if _, err := nir.ParseBinary(marshal(t, s), test.under); !errors.Is(err, nir.ErrLimit) || !strings.Contains(err.Error(), test.field) {
			t.Errorf("the binary form of %q gives %v", test.text, err)
		}
	}
}

func FuzzParseText(f *testing.F) {
	for _, text := range append(samples(f), readText(f, "by-hand.nir")) {
		f.Add(text)
		for item := range strings.SplitSeq(text, "\n\n") {
			f.Add("nir 1\n" + item)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		s, err := nir.ParseText([]byte(text), nir.Limits{})
		if err == nil {
			roundTrip(t, s)
		} else if e, ok := errors.AsType[*nir.TextError](err); !ok || e.Line < 1 || e.Col < 1 || e.Kind == nil {
			t.Fatalf("the error %#v has no place or kind", err)
		}
	})
}

func TestTheManualsExample(t *testing.T) {
	manual := string(testenv.Read(t, "../docs/formats.md"))
	_, rest, _ := strings.Cut(manual, "```nir")
	written, rest, _ := strings.Cut(rest, "```")
	_, rest, _ = strings.Cut(rest, "```nir\n")
	printed, _, _ := strings.Cut(rest, "```")
	sameText(t, "the example", printed, nirtest.Parse(t, written).String())
}
