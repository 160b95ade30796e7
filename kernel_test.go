package spv2nir

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/spv2nir/spv2nir/nir"
)

// The expectations follow from histogram.cl and OpenCL C's layout rules.
func TestMetadata(t *testing.T) {
	k := mustCompile(t, openSample(t, "histogram"), "histogram", Options{})
	want := []Arg{
		{Name: "in", Kind: ArgBuffer, TypeName: "uint*", Qualifiers: "const", Space: nir.ModeGlobal, Offset: 0, Size: 8, Align: 8},
		{Name: "b", Kind: ArgValue, TypeName: "binning", Offset: 8, Size: 8, Align: 4},
		{Name: "bins", Kind: ArgLocal, TypeName: "uint*", Space: nir.ModeShared, Offset: 16, Size: 8, Align: 8},
		{Name: "out", Kind: ArgBuffer, TypeName: "uint*", Qualifiers: "volatile", Space: nir.ModeGlobal, Offset: 24, Size: 8, Align: 8},
	}
	if diff := cmp.Diff(want, k.Args, cmpopts.IgnoreFields(Arg{}, "Type", "Access")); diff != "" {
		t.Errorf("arguments (-want +got):\n%s", diff)
	}
	if k.ArgsSize != 32 || k.LocalMemSize != 16 || k.LocalMemAlign != 4 || k.PrivateMemSize != 0 || k.Entry.VecTypeHint != "int4" || k.Imports != nil {
		t.Errorf("got %+v, %+v", *k, *k.Entry)
	}
}

func TestMemorySizesSurviveExplicitIO(t *testing.T) {
	p := openSample(t, "histogram")
	k := mustCompile(t, p, "histogram", Options{Passes: []string{"explicit-io"}})
	if k.ArgsSize != 32 || k.LocalMemSize != 16 || k.LocalMemAlign != 4 || k.PrivateMemSize != 0 {
		t.Errorf("got %+v", *k)
	}
}

func TestDataIsTheSameForEachKernel(t *testing.T) {
	p := openSample(t, "histogram")
	kernels, err := p.Describe(t.Context(), Options{NoLower: true})
	if err != nil {
		t.Fatal(err)
	}
	data := kernels[0].Data
	offsetOf := func(name string) int64 {
		return data.Vars[slices.IndexFunc(data.Vars, func(v DataVar) bool { return v.Name == name })].Offset
	}
	for _, name := range p.Kernels() {
		k := mustCompile(t, p, name, Options{})
		if diff := cmp.Diff(data, k.Data, cmp.AllowUnexported(Data{})); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
		for _, v := range k.Shader.Vars {
			if isData(v) && (!v.Placed || v.Offset != offsetOf(v.Name)) {
				t.Errorf("%s has %s at %d, and the block at %d", name, v.Name, v.Offset, offsetOf(v.Name))
			}
		}
	}

	const address = 0x7000_0000_0000
	memory := slices.Repeat([]byte{0xff}, int(data.Size))
	if err := data.Fill(memory, address); err != nil {
		t.Fatal(err)
	}
	heaviest := binary.LittleEndian.Uint64(memory[offsetOf("heaviest"):]) - address
	if heaviest != uint64(offsetOf("weights")+12) || binary.LittleEndian.Uint32(memory[heaviest:]) != 1000 ||
		binary.LittleEndian.Uint64(memory[offsetOf("launches"):]) != 0 {
		t.Errorf("the block is % x, for %+v", memory, data)
	}
	wantError(t, data.Fill(memory[1:], address), nir.ErrInvalid, "needs")
}

func TestLackingFeatures(t *testing.T) {
	p, o := openSample(t, "histogram"), Options{Target: nir.Target{Lacks: nir.FeatureFP64}}
	mustCompile(t, p, "weigh", o) // though its module declares Float64
	_, err := p.Compile(t.Context(), "halve", o)
	wantError(t, err, nir.ErrUnsupported, `kernel "halve" needs fp64`, "histogram.cl:26")
}

func TestFeatures(t *testing.T) {
	o := Options{Libclc: &Libclc{Path: "none"}}
	p := openSample(t, "features")
	const optional = ^nir.FeatureInt64 // which pointer arithmetic may use
	for name, want := range map[string]nir.Features{
		"plain":      0,
		"half_io":    0,
		"dead_code":  0,
		"half_math":  nir.FeatureFP16,
		"wide_count": nir.FeatureInt64Atomics,
		"count":      0,
		"picture":    nir.FeatureImages,
		"lane_sum":   nir.FeatureSubgroups,
		"group_sum":  nir.FeatureWorkgroupCollectives,
		"wide_sum":   nir.FeatureWorkgroupCollectives | nir.FeatureFP64,
		"drain":      nir.FeaturePipes,
		"mark":       nir.FeatureDeviceEnqueue | nir.FeatureGenericPointers,
		"lanes":      nir.FeatureSubgroups,
		"copy":       0,
		"either":     nir.FeatureGenericPointers,
	} {
		t.Run(name, func(t *testing.T) {
			if got := mustCompile(t, p, name, o).Features & optional; got != want {
				t.Errorf("got %v, want %v", got, want)
			}
			lacking := o
			lacking.Target.Lacks = optional &^ want & (nir.FeatureFunctionPointers<<1 - 1)
			mustCompile(t, p, name, lacking)
			for rest := want; rest != 0; rest &= rest - 1 {
				lacking.Target.Lacks = rest & -rest
				_, err := p.Compile(t.Context(), name, lacking)
				wantError(t, err, nir.ErrUnsupported, name, lacking.Target.Lacks.String())
			}
		})
	}
}
