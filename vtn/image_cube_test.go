package vtn_test

import (
	"bytes"
	"testing"

	"github.com/spv2nir/spv2nir/internal/spvtest"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
	"github.com/spv2nir/spv2nir/vtn"
)

// twoCubes has faces of 2 by 2 texels, and each texel holds its own number.
func twoCubes() exec.Image {
	data := make([]byte, 2*6*4)
	for i := range data {
		data[i] = byte(i)
	}
	return exec.Image{Dim: "2d_array", Extent: [3]uint64{2, 2, 12}, Order: "R", Channel: "UNSIGNED_INT8", Data: data}
}

// imageShader has the image at binding 1, with a sampler if its type is %Sampled, and stores the color %r.
func imageShader(image, handle, color, body string) spvtest.Kernel {
	return spvtest.Kernel{
		Invocations: 1,
		Notes:       "OpDecorate %variable DescriptorSet 0\nOpDecorate %variable Binding 1",
		Decls: "%Image = OpTypeImage " + image + "\n%Sampled = OpTypeSampledImage %Image\n" +
			"%variable = OpVariable %constant_" + handle + " UniformConstant",
		Body: "%handle = OpLoad %" + handle + " %variable\n" + body + "\n%q = OpBitcast %buffer_" + color + " %own\nOpStore %q %r",
	}
}

// The expected texels follow from the table "Cube Map Face and Coordinate Selection" of the Vulkan specification.
func TestCubeArray(t *testing.T) {
	const sample, gather = "%r = OpImageSampleExplicitLod %v4u32 %handle v4f32:", "%r = OpImageGather %v4u32 %handle v4f32:"
	for name, c := range map[string]struct{ body, want string }{
		"+x":               {sample + "1,0.5,-0.5,0 Lod f32:0", "u32:1,0,0,1"},
		"-x":               {sample + "-1,0.5,-0.5,0 Lod f32:0", "u32:4,0,0,1"},
		"+y":               {sample + "0.5,1,-0.5,0 Lod f32:0", "u32:9,0,0,1"},
		"-y":               {sample + "0.5,-1,-0.5,0 Lod f32:0", "u32:15,0,0,1"},
		"+z wins a tie":    {sample + "3,-3,3,0 Lod f32:0", "u32:19,0,0,1"},
		"-z, second cube":  {sample + "0.5,-0.5,-1,7 Lod f32:0", "u32:46,0,0,1"},
		"across an edge":   {gather + "0.9,0,1,0 u32:0", "u32:19,2,0,17"},
		"around a corner":  {gather + "0.9,0.9,1,0 u32:0", "u32:17,0,9,11"},
		"the size of both": {"%image = OpImage %Image %handle\n%s = OpImageQuerySizeLod %v3u32 %image u32:0\n%r = OpCompositeConstruct %v4u32 %s u32:0", "u32:2,2,2,0"},
	} {
		t.Run(name, func(t *testing.T) {
			module := imageShader("%u32 Cube 0 1 0 1 Unknown", "Sampled", "v4u32", c.body).Assemble(t)
			spvtest.Stages(t, module, vtn.Options{}, func(stage string, shader *nir.Shader) {
				out := make([]byte, 16)
				spvtest.Run(t, shader, exec.Launch{Resources: []exec.Resource{
					{Arg: exec.Buffer(out)}, {Binding: 1, Arg: twoCubes()}, {Binding: 1, Arg: exec.Sampler{Normalized: true}},
				}})
				if !bytes.Equal(out, spvtest.Bytes(t, c.want)) {
					t.Fatalf("%s: got % x, want %s", stage, out, c.want)
				}
			})
		})
	}
}

// Vulkan clamps to -1 before it scales, so it never stores the least integer.
func TestVulkanStoresSignedNormalized(t *testing.T) {
	const body = "OpImageWrite %handle v3u32:0,0,5 v4f32:-2,-1,0.5,2\n%r = OpImageRead %v4f32 %handle v3u32:0,0,5"
	for channel, want := range map[string]string{"SNORM_INT8": "u8:-127,-127,64,127", "SNORM_INT16": "u16:-32767,-32767,16384,32767"} {
		texel := spvtest.Bytes(t, want)
		image := exec.Image{Dim: "2d_array", Extent: [3]uint64{1, 1, 6}, Order: "RGBA", Channel: channel, Data: make([]byte, 6*len(texel))}
		shader := spvtest.Shader(t, imageShader("%f32 Cube 0 0 0 2 Unknown", "Image", "v4f32", body).Assemble(t), vtn.Options{})
		spvtest.Run(t, shader, exec.Launch{Resources: []exec.Resource{{Arg: make(exec.Buffer, 16)}, {Binding: 1, Arg: image}}})
		if got := image.Data[5*len(texel):]; !bytes.Equal(got, texel) {
			t.Errorf("%s: the last face is % x, want %s", channel, got, want)
		}
	}
}
