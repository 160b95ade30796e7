package exec_test

import (
	"testing"

	"github.com/spv2nir/spv2nir/internal/spvtest"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
)

func sampleAt(tb testing.TB, coordinate string) []byte {
	tb.Helper()
	return withParams(tb, spvtest.Kernel{
		Decls: "%Image = OpTypeImage %void 2D 0 1 0 0 Unknown ReadOnly\n%Sampler = OpTypeSampler\n%Both = OpTypeSampledImage %Image",
		Body: `%both = OpSampledImage %Both %image %sampler
			%color = OpImageSampleExplicitLod %v4f32 %both v4f32:` + coordinate + `,0 Lod f32:0
			%r = OpCompositeExtract %f32 %color 0`,
	}, "Image", "Sampler")
}

// The values follow from the formulas in OpenCL's "Image Addressing and Filtering".
func TestSamplersOnLayers(t *testing.T) {
	image := exec.Image{
		Dim: "2d_array", Extent: [3]uint64{2, 2, 2}, Order: "R", Channel: "FLOAT",
		Data: spvtest.Bytes(t, "v4f32:8,16,32,64 v4f32:1,2,3,4"),
	}
	linear := func(normalized bool, addressing nir.Addressing) exec.Sampler {
		return exec.Sampler{Normalized: normalized, Addressing: addressing, Filter: nir.FilterLinear}
	}
	for _, c := range []struct {
		sampler  exec.Sampler
		at, want string
	}{
		{exec.Sampler{}, "1.9,0.1,0", "16"},
		{exec.Sampler{}, "0,1,0.5", "32"}, // the layer is rounded to even
		{exec.Sampler{}, "0,1,7", "3"},    // and clamped
		{exec.Sampler{Addressing: nir.AddressingClamp}, "2,0,0", "0"},
		{exec.Sampler{Addressing: nir.AddressingClampToEdge}, "-5,9,0", "32"},
		{exec.Sampler{Normalized: true, Addressing: nir.AddressingRepeat}, "-0.25,2.25,0", "16"},
		{exec.Sampler{Normalized: true, Addressing: nir.AddressingMirroredRepeat}, "-0.25,1.25,0", "32"},
		{linear(false, nir.AddressingClampToEdge), "1,1,0", "30"},
		{linear(false, nir.AddressingClampToEdge), "0.75,0.5,0", "10"},
		{linear(false, nir.AddressingClamp), "0,0,0", "2"},
		{linear(true, nir.AddressingRepeat), "0,0.25,0", "12"},
		{linear(true, nir.AddressingMirroredRepeat), "0,0.25,0", "8"},
	} {
		produces(t, sampleAt(t, c.at), "f32:"+c.want, always(oneGroup(1, image, c.sampler)))
	}
	module := sampleAt(t, "0,0,0")
	failsWith(t, errorOf(t, module, image, exec.Null{}), nir.ErrInvalid, "no sampler")
	failsWith(t, errorOf(t, module, exec.Null{}, exec.Sampler{}), nir.ErrInvalid, "no image")
	failsWith(t, errorOf(t, module, exec.Sampler{}, exec.Sampler{}), exec.ErrArgument, "not a sampler")
	failsWith(t, errorOf(t, module, image, exec.Sampler{Filter: 9}), exec.ErrArgument, "unknown addressing mode or filter")
}
