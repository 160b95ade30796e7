package nir_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/internal/nirtest"
	"github.com/spv2nir/spv2nir/internal/testenv"
	"github.com/spv2nir/spv2nir/nir"
)

func samplePayload(tb testing.TB) []byte {
	tb.Helper()
	return nirtest.Payload(testenv.Read(tb, "testdata/sample-v1.bin"))
}

func wantBinaryRefusal(t *testing.T, data []byte, kind error, message string) {
	t.Helper()
	if _, err := nir.ParseBinary(data, nir.Limits{}); !errors.Is(err, kind) || !strings.Contains(err.Error(), message) {
		t.Fatalf("got %v, want an error that is %q and says %q", err, kind, message)
	}
}

func TestDamagedFilesAreRefused(t *testing.T) {
	data := nirtest.Frame(1, samplePayload(t))
	load(t, data)
	for i := range data {
		wantBinaryRefusal(t, data[:i], nir.ErrInvalid, "binary IR")
		kind := nir.ErrInvalid
		if 8 <= i && i < 12 { // the version
			kind = nir.ErrUnsupported
		}
		data[i] ^= 1 << (i % 8)
		wantBinaryRefusal(t, data, kind, "binary IR")
		data[i] ^= 1 << (i % 8)
	}
	wantBinaryRefusal(t, append(data, 0), nir.ErrInvalid, "was written with")
	wantBinaryRefusal(t, bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), nir.ErrInvalid, "line ends")
}

func TestFilesOfNewerReleasesAreRefused(t *testing.T) {
	wantBinaryRefusal(t, nirtest.Frame(3, samplePayload(t)), nir.ErrUnsupported, "version 3")
	for _, name := range []string{"bcsel", "umax", "nnan", "memory_scope", "vec_type_hint"} {
		other := name[:len(name)-1] + "q"
		wantBinaryRefusal(t, nirtest.Frame(1, bytes.Replace(samplePayload(t), []byte(name), []byte(other), 1)), nir.ErrUnsupported, other)
	}
}

func TestInvalidShadersAreNotStored(t *testing.T) {
	if _, err := (&nir.Shader{}).MarshalBinary(); !errors.Is(err, nir.ErrInvalid) {
		t.Errorf("got %v", err)
	}
}

func TestLoadedShaderKeepsNoInput(t *testing.T) {
	data := nirtest.Frame(1, samplePayload(t))
	s := load(t, data)
	want := s.String()
	clear(data)
	sameText(t, "after the input was overwritten", want, s.String())
}

// checkPayload takes the place of a writer that means harm, and so gets the checksum right.
func checkPayload(t *testing.T, payload []byte) {
	t.Helper()
	s, err := nir.ParseBinary(nirtest.Frame(1, payload), nir.Limits{})
	if err == nil {
		roundTrip(t, s)
	} else if !errors.Is(err, nir.ErrInvalid) && !errors.Is(err, nir.ErrUnsupported) && !errors.Is(err, nir.ErrLimit) {
		t.Fatalf("the error %q has no kind", err)
	}
}

func TestEveryByteOfAPayloadMayBeWrong(t *testing.T) {
	payload := samplePayload(t)
	for i, was := range payload {
		checkPayload(t, payload[:i])
		for _, wrong := range []byte{0, was + 1} {
			payload[i] = wrong
			checkPayload(t, payload)
		}
		payload[i] = was
	}
}

func TestHugeClaimsCostLittle(t *testing.T) {
	payload := samplePayload(t)
	var before, after runtime.MemStats
	for i := range payload {
		data := nirtest.Frame(1, slices.Concat(payload[:i], binary.AppendUvarint(nil, 1<<24), payload[i+1:]))
		runtime.ReadMemStats(&before)
		_, err := nir.ParseBinary(data, nir.Limits{})
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; used > 1<<20 {
			t.Fatalf("a claim at byte %d costs %d bytes, and gives %v", i, used, err)
		}
	}
}

func FuzzParseBinary(f *testing.F) {
	for _, text := range append(samples(f), readText(f, "by-hand.nir")) {
		f.Add(nirtest.Payload(marshal(f, nirtest.Parse(f, text))))
	}
	f.Fuzz(func(t *testing.T, payload []byte) {
		checkPayload(t, payload)
		if s, err := nir.ParseBinary(payload, nir.Limits{}); err == nil { // as a whole file
			roundTrip(t, s)
		}
	})
}
