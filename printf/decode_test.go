package printf

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
)

func lanes(size int, values ...uint64) (data []byte) {
	for _, v := range values {
		data = append(data, binary.LittleEndian.AppendUint64(nil, v)[:size]...)
	}
	return data
}

func single(x float32) uint64 { return uint64(math.Float32bits(x)) }

func bufferOf(records []byte) []byte { return append(lanes(4, uint64(4+len(records))), records...) }

// decodeCall prints one call. Its format may be followed by a NUL and more strings.
func decodeCall(format string, args ...[]byte) (string, error) {
	info, record := &Info{Strings: format + "\x00"}, lanes(4, 1)
	for _, arg := range args {
		info.ArgSizes = append(info.ArgSizes, len(arg))
		record = append(append(record, arg...), make([]byte, -len(arg)&3)...)
	}
	var out strings.Builder
	err := Decode(&out, bufferOf(record), []*Info{info})
	return out.String(), err
}

func TestDecode(t *testing.T) {
	for _, test := range []struct {
		format, want string
		args         [][]byte
	}{
		// The two examples of the OpenCL C specification.
		{"f4 = %2.2v4hlf\n", "f4 = 1.00,2.00,3.00,4.00\n", [][]byte{lanes(4, single(1), single(2), single(3), single(4))}},
		{"uc = %#v4hhx\n", "uc = 0xfa,0xfb,0xfc,0xfd\n", [][]byte{{0xfa, 0xfb, 0xfc, 0xfd}}},

		{"%v2hhx", "fa,fb", [][]byte{{0xfa, 0xfb}}},
		{"%v2hhx", "fa,fb", [][]byte{{0xfa, 0xfb, 0, 0}}},
		{"%v3hhd|%d", "1,-2,3|4", [][]byte{{1, 0xfe, 3, 9}, lanes(4, 4)}},
		{"%4v2ld|", "  -1,   2|", [][]byte{lanes(8, math.MaxUint64, 2)}},
		{"%v2hf", "1.000000,-inf", [][]byte{lanes(2, 0x3c00, 0xfc00)}},
		{"%v2g", "0.5,2", [][]byte{lanes(4, single(0.5), single(2))}},
		{"%f %a", "0.100000 0x1.99999ap-4", [][]byte{lanes(4, single(0.1)), lanes(4, single(0.1))}},
		{"%hhd %zu %td", "44 4294967296 -1", [][]byte{lanes(4, 300), lanes(8, 1<<32), lanes(4, math.MaxUint32)}},
		{"%c%-3c|%3c", "ab  |  c", [][]byte{lanes(4, 'a'), lanes(4, 0x100+'b'), {'c'}}},
		{"%p %8p", "0x0   0xbeef", [][]byte{lanes(8, 0), lanes(4, 0xbeef)}},
		{"[%s|%5.2s]\x00hello", "[llo|   he]", [][]byte{lanes(8, 13), lanes(4, 11)}},
		{"100%% %%s%%%d", "100% %s%7", [][]byte{lanes(4, 7)}},
		{"%d and %d", "7 and %d", [][]byte{lanes(4, 7)}},
		{"none", "none", [][]byte{lanes(4, 7)}},
		{"%n %v5hld %v2hls %*d %d %", "%n %v5hld %v2hls %*d 7 %", [][]byte{lanes(4, 7)}},
	} {
		if got, err := decodeCall(test.format, test.args...); got != test.want || err != nil {
			t.Errorf("%q printed %q, %v; want %q", test.format, got, err, test.want)
		}
	}
}

func TestDecodeRefuses(t *testing.T) {
	table := []*Info{
		{Strings: "ok\x00"},
		{Strings: "%s\x00", ArgSizes: []int{4}},
		{Strings: "%99999999999999999999d\x00", ArgSizes: []int{4}},
		{Strings: "%v2hx\x00", ArgSizes: []int{8}},
		{Strings: "%s\x00", ArgSizes: []int{Copied}},
		{Strings: "%d\x00", ArgSizes: []int{Copied}},
	}
	for want, buffer := range map[string][]byte{
		"too short":                         {4},
		"counts 9 bytes in use, and has 4":  lanes(4, 9),
		"byte 8: the record names format 7": bufferOf(lanes(4, 1, 7)),
		"byte 8: the record is cut off":     bufferOf(lanes(4, 1, 5, 5, 0)),
		"byte 12: the record is cut off":    bufferOf(lanes(4, 1, 1, 5, math.MaxUint32)),
		"an argument of 4 bytes":            bufferOf(lanes(4, 6, 4, 0)),
		"byte 4: the record is cut off":     bufferOf(lanes(4, 2)),
		"offset 3 lies outside":             bufferOf(lanes(4, 2, 3)),
		"above 65536":                       bufferOf(lanes(4, 3, 0)),
		"an argument of 8 bytes":            bufferOf(lanes(4, 4, 0, 0)),
	} {
		if err := Decode(new(strings.Builder), buffer, table); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want %q", err, want)
		}
	}
}

// A boundedWriter takes so many bytes, and then fails.
type boundedWriter int

var errFull = errors.New("full")

func (w *boundedWriter) Write(p []byte) (int, error) {
	*w -= boundedWriter(len(p))
	if *w < 0 {
		return 0, errFull
	}
	return len(p), nil
}

func TestDecodeStopsWithItsWriter(t *testing.T) {
	table := []*Info{{Strings: "%65536d\x00", ArgSizes: []int{4}}}
	buffer := bufferOf(slices.Repeat(lanes(4, 1, 0), 1<<20)) // 64 GiB of text
	if err := Decode(new(boundedWriter(1<<20)), buffer, table); !errors.Is(err, errFull) {
		t.Errorf("got %v, want the writer's error", err)
	}
}

func FuzzFormat(f *testing.F) {
	f.Add("%-+8.3v4hlf %% %s %#llx %")
	f.Fuzz(func(t *testing.T, format string) {
		end := 0
		for c := range Conversions(format) {
			if c.Start < end || format[c.Start] != '%' || format[c.End-1] != c.Verb {
				t.Fatalf("%+v is out of place", c)
			}
			end = c.End
		}
		format, _, _ = strings.Cut(format, "\x00")
		if got, err := decodeCall(strings.ReplaceAll(format, "%", "%%"), lanes(4, 1)); got != format || err != nil {
			t.Errorf("escaped, it printed %q, %v", got, err)
		}
	})
}

func FuzzDecode(f *testing.F) {
	f.Add("%5.2a %s %v2hhd\x00x", []byte{8, 4, 2}, lanes(4, 1, 5, 6, 16, 7))
	f.Fuzz(func(t *testing.T, text string, sizes, records []byte) {
		info := &Info{Strings: text}
		recordSize := wordSize
		for _, size := range sizes {
			info.ArgSizes = append(info.ArgSizes, int(int8(size)))
			recordSize += padded(int(int8(size)))
		}
		err := Decode(new(boundedWriter(1<<20)), bufferOf(records), []*Info{info})
		if err == nil && len(records) > 0 && len(records)%recordSize != 0 {
			t.Errorf("%d bytes passed for records of %d", len(records), recordSize)
		}
	})
}
