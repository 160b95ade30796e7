package launch

import (
	"encoding/hex"
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/spv2nir/spv2nir/nir"
)

var sameType = cmp.Comparer(func(a, b Type) bool { return a == b })

const everyKind = `{
  "kernel": "k\u00e9", "global": [4, 2], "local": [2, 1], "offset": [0, 1], "subgroup_size": 4,
  "spec": {"7": {"type": "short", "data": [-2]}},
  "args": [
    {"kind": "value", "type": "float", "data": [2.5]},
    {"kind": "buffer", "size": 16, "set": 1, "binding": 2},
    {"kind": "buffer", "file": "in/a \"b\".bin"},
    {"kind": "local", "size": 64},
    {"kind": "null"},
    {"kind": "push", "hex": "01 0A"},
    {"kind": "image", "dim": "2d", "extent": [2, 3, 1], "order": "sRGBA", "channel": "UNORM_INT8"},
    {"kind": "sampler", "normalized": true, "addressing": "repeat", "filter": "linear"},
    {"kind": "pipe", "capacity": 8, "packet_size": 4}
  ]
}
`

func mustType(t *testing.T, name string) Type {
	t.Helper()
	typ, err := ParseType(name)
	if err != nil {
		t.Fatal(err)
	}
	return typ
}

func TestParse(t *testing.T) {
	want := []Launch{{
		Kernel: "ké", Global: []uint64{4, 2}, Local: []uint64{2, 1}, Offset: []uint64{0, 1}, SubgroupSize: 4,
		Spec: map[uint32][]byte{7: {0xfe, 0xff}},
		Args: []Arg{
			{Kind: Value, Type: mustType(t, "float"), Data: []byte{0, 0, 0x20, 0x40}},
			{Kind: Buffer, Size: 16, Bound: true, Set: 1, Binding: 2},
			{Kind: Buffer, Path: filepath.Join("dir", "in", `a "b".bin`)},
			{Kind: Local, Size: 64},
			{Kind: Null},
			{Kind: Push, Data: []byte{1, 10}},
			{Kind: Image, Dim: "2d", Extent: [3]uint64{2, 3, 1}, Order: "sRGBA", Channel: "UNORM_INT8"},
			{Kind: Sampler, Normalized: true, Addressing: "repeat", Filter: "linear"},
			{Kind: Pipe, Capacity: 8, PacketSize: 4},
		},
	}}
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(everyKind)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, text := range map[string]string{
		"plain":           everyKind,
		"list":            "[" + everyKind + "]",
		"byte-order mark": "\ufeff" + everyKind,
		"UTF-16":          string(wide),
		"CRLF and tabs":   strings.NewReplacer("\n", "\r\n", "  ", "\t").Replace(everyKind),
		"dense":           strings.NewReplacer("\n", "", ": ", ":", ", ", ",", "  ", "").Replace(everyKind),
		"letter case":     strings.NewReplacer("float", "Float", "short", "SHORT", "2d", "2D", "sRGBA", "srgba").Replace(everyKind),
	} {
		got, err := Parse([]byte(text), filepath.Join("dir", "launch.json"))
		if diff := cmp.Diff(want, got, sameType); diff != "" || err != nil {
			t.Errorf("%s: %v (-want +got):\n%s", name, err, diff)
		}
	}
}

// The bytes are those of Python's struct.pack.
func TestComponents(t *testing.T) {
	for contents, want := range map[string]string{
		`"ulong", "data": [18446744073709551615, 9007199254740993]`: "ffffffffffffffff0100000000002000",
		`"long", "data": [-9223372036854775808]`:                    "0000000000000080",
		`"char", "data": [-128, "0xff", "010", 3.0, 1e2]`:           "80ff0a0364",
		`"uchar3", "data": [1, 2, 3, 4, 5, 6]`:                      "0102030004050600",
		`"float", "data": ["nan", "-inf", "0x1.8p3", "0xff", -0.0]`: "0000c07f000080ff0000404100007f4300000080",
		`"half", "data": [1, 65504, "-inf", "nan", 0.1]`:            "003cff7b00fc007e662e",
		`"double", "data": [0.1, "NaN"]`:                            "9a9999999999b93f000000000000f87f",
		`"half", "data": [NaN, Infinity, -Infinity]`:                "007e007c00fc",
		`"bool", "data": [true, 0]`:                                 "0100",
		`"int", "data": []`:                                         "",
		`"float", "data": [1.00000005960464477539062500000000001]`:  "0100803f", // just above a tie, which a double would round to
	} {
		launches, err := Parse([]byte(`{"args": [{"kind": "buffer", "type": `+contents+`}]}`), "f")
		if err != nil || launches[0].Err != nil {
			t.Errorf("%s: %v %v", contents, err, launches)
		} else if got := hex.EncodeToString(launches[0].Args[0].Data); got != want {
			t.Errorf("%s: got %s, want %s", contents, got, want)
		}
	}
}

func TestEveryHalfSurvivesPrinting(t *testing.T) {
	typ := mustType(t, "half")
	for bits := uint64(0); bits <= 0x7c00; bits++ {
		if got, err := typ.Parse(typ.Format(bits)); got != bits || err != nil {
			t.Fatalf("%#x prints as %s, which reads as %#x, %v", bits, typ.Format(bits), got, err)
		}
	}
}

func TestFaults(t *testing.T) {
	arg := func(fields string) string { return "{\"args\": [\n{" + fields + "}]}" }
	for text, want := range map[string]string{
		" \n":                            "f:1:1: the launch file is empty",
		"{\n\t\"global\": [1,]}":         "f:2:15: this is not JSON: no comma may follow",
		`// saxpy`:                       "f:1:1: this is not JSON: it has no comments",
		`{global: 1}`:                    "f:1:2: this is not JSON: invalid character 'g'",
		`{"global": [1]`:                 "f:1:15: the JSON is cut off",
		"{}\n{}":                         "f:2:1: this is not JSON: several launches go in a list",
		"{\x00}\x00":                     "UTF-16 without a byte-order mark",
		`7`:                              `f:1:1: expected a launch or a list of them, found "7"`,
		`{"kernel": "é", "golbal": [1]}`: `f:1:17: a launch has no field "golbal"; did you mean "global"?`,
		`{"local": [1], "local": [2]}`:   `f:1:16: the field "local" is given twice`,
		`{"global": [1, 2, 3, 4]}`:       `"global" takes 1 to 3 numbers`,
		`{"global": [4, -1]}`:            `f:1:16: expected a whole number from 1`,
		`{"spec": {"n": {"hex": "01"}}}`: `f:1:11: expected a whole number from 0`,
		`{"spec": {"1": {"type": "char", "data": [1, 2]}}}`: "needs one scalar",

		arg(`"kind": "bufer"`):                                  `f:2:10: no kind is named "bufer"; did you mean "buffer"?`,
		arg(`"size": 4`):                                        `f:2:1: an argument needs the field "kind"`,
		arg(`"kind": "buffer"`):                                 `a buffer needs a "size" or contents`,
		arg(`"kind": "buffer", "size": 4, "hex": "00"`):         `takes its size from them`,
		arg(`"kind": "local", "hex": "00"`):                     `f:2:19: an argument of kind "local" takes no "hex"`,
		arg(`"kind": "value", "hex": "0"`):                      "two hexadecimal digits",
		arg(`"kind": "value", "hex": "00", "file": "x"`):        `give either "hex" or "file"`,
		arg(`"kind": "value", "data": [1]`):                     `"data" needs the field "type"`,
		arg(`"kind": "value", "type": "flaot4", "data": [1]`):   `did you mean "float4"?`,
		arg(`"kind": "value", "type": "int5", "data": [1]`):     `2, 3, 4, 8 or 16`,
		arg(`"kind": "value", "type": "int3", "data": [1]`):     `1 components do not make whole values of int3`,
		arg(`"kind": "value", "type": "uchar", "data": [256]`):  `f:2:45: 256 does not fit uchar`,
		arg(`"kind": "value", "type": "char", "data": [-129]`):  `-129 does not fit char`,
		arg(`"kind": "value", "type": "int", "data": [1.5]`):    `"1.5" is not a whole number`,
		arg(`"kind": "value", "type": "half", "data": [1e5]`):   `does not fit half`,
		arg(`"kind": "value", "type": "float", "data": [1e39]`): `does not fit float`,
		arg(`"kind": "value", "type": "int2", "data": [[1,2]]`): `a flat list, found a list`,
		arg(`"kind": "buffer", "of": 1`):                        `f:2:26: there is no argument 1: the launch has 1`,
		arg(`"kind": "buffer", "of": 0`):                        `argument 0 is itself a part`,
		arg(`"kind": "buffer", "of": 0, "hex": "00"`):           `no contents of its own`,
		arg(`"kind": "buffer", "size": 4, "offset": 1`):         `an "offset" needs "of"`,
		arg(`"kind": "value", "addresses": [{"of": 0}]`):        `argument 0 is of kind "value"`,
		arg(`"kind": "value", "addresses": [{"at": 0}]`):        `an address needs the field "of"`,
		arg(`"kind": "image", "dim": "2d"`):                     `an image needs the field "extent"`,
		arg(`"kind": "sampler", "normalized": "yes"`):           `expected true or false`,
	} {
		launches, err := Parse([]byte(text), "f")
		if err == nil {
			err = launches[0].Err
		}
		if !errors.Is(err, nir.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got error %v, want %q", text, err, want)
		}
	}
}

func TestFaultSparesOtherLaunches(t *testing.T) {
	launches, err := Parse([]byte("[{\"x\": 1},\n {\"kernel\": \"k\"}, {\"y\": 1}]"), "f")
	if err != nil || len(launches) != 3 || launches[0].Err == nil || launches[1].Err != nil ||
		!strings.HasPrefix(launches[2].Err.Error(), "f:2:20:") {
		t.Errorf("got %+v, %v", launches, err)
	}
}

func TestTooManyLaunches(t *testing.T) {
	if _, err := Parse([]byte("["+strings.Repeat("0,", maxLaunches)+"0]"), "f"); !errors.Is(err, nir.ErrLimit) {
		t.Errorf("got %v, want a limit", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(everyKind))
	f.Add([]byte(`[{"args": [{"kind": "value", "type": "half3", "data": ["-0x1p3", 1e2, "nan"]}]}, []]`))
	f.Fuzz(func(t *testing.T, text []byte) {
		launches, err := Parse(text, "f")
		for _, l := range launches {
			err = errors.Join(err, l.Err)
			for _, a := range l.Args {
				if len(a.Data) > 8*len(text) {
					t.Errorf("%d bytes of text gave %d of contents", len(text), len(a.Data))
				}
			}
		}
		if err != nil && !errors.Is(err, nir.ErrInvalid) && !errors.Is(err, nir.ErrLimit) {
			t.Errorf("the error has no kind: %v", err)
		}
	})
}
