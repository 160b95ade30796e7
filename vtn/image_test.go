package vtn_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/internal/spvtest"
	"github.com/spv2nir/spv2nir/internal/testenv"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
	"github.com/spv2nir/spv2nir/vtn"
)

// The expected values are worked out from the formulas in the OpenCL SPIR-V Environment specification.

// A compiledKernel is an entry point of a module in testdata.
type compiledKernel struct{ file, entry string }

func (k compiledKernel) module(t *testing.T) []byte {
	t.Helper()
	return testenv.Read(t, testenv.Testdata(t, k.file+".spv"))
}

// expect runs k at each stage, and checks that out, which the launch holds, comes to have the literals in want.
func (k compiledKernel) expect(t *testing.T, launch exec.Launch, out []byte, want string) {
	t.Helper()
	expected, initial := spvtest.Bytes(t, want), bytes.Clone(out)
	spvtest.Stages(t, k.module(t), vtn.Options{Entry: k.entry}, func(stage string, shader *nir.Shader) {
		t.Helper()
		copy(out, initial)
		spvtest.Run(t, shader, launch)
		if !bytes.Equal(out, expected) {
			t.Errorf("%s of %s, %s:\n got % x\nwant % x (%s)", k.entry, k.file, stage, out, expected, want)
		}
	})
	copy(out, initial)
}

// fails checks that loading or running k is an error of the given kind that contains text.
func (k compiledKernel) fails(t *testing.T, launch exec.Launch, kind error, text string) {
	t.Helper()
	failsToRun(t, spvtest.Shader(t, k.module(t), vtn.Options{Entry: k.entry}), launch, kind, text)
}

func failsToRun(t *testing.T, shader *nir.Shader, launch exec.Launch, kind error, text string) {
	t.Helper()
	kernel, err := spvtest.Load(t, shader, exec.Options{})
	if err == nil {
		_, err = kernel.Run(t.Context(), launch)
	}
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want one that is %v and says %q", err, kind, text)
	}
}

// expectOfBoth is expect for a kernel of opencl.cl, as each of two compilers builds it.
func expectOfBoth(t *testing.T, entry string, launch exec.Launch, out []byte, want string) {
	t.Helper()
	for _, file := range []string{"images/opencl", "images/opencl-backend"} {
		compiledKernel{file, entry}.expect(t, launch, out, want)
	}
}

// imageOf reads "DIM WxHxD ORDER TYPE LITERALS...". Without literals, the image has zeros.
func imageOf(t *testing.T, text string) exec.Image {
	t.Helper()
	fields := strings.Fields(text)
	im := exec.Image{Dim: fields[0], Order: fields[2], Channel: fields[3], Data: spvtest.Bytes(t, strings.Join(fields[4:], " "))}
	if _, err := fmt.Sscanf(fields[1], "%dx%dx%d", &im.Extent[0], &im.Extent[1], &im.Extent[2]); err != nil {
		t.Fatal(err)
	}
	if size, err := im.Size(); err == nil && im.Data == nil {
		im.Data = make([]byte, size)
	}
	return im
}

func bufferOf(t *testing.T, literals string) exec.Buffer {
	t.Helper()
	return spvtest.Bytes(t, literals)
}

func zerosLike(t *testing.T, literals string) exec.Buffer {
	t.Helper()
	return make([]byte, len(spvtest.Bytes(t, literals)))
}

func launchOf(items int, args ...exec.Arg) exec.Launch {
	return exec.Launch{Global: []uint64{uint64(items)}, Args: args}
}

// vectorsOf pads each of the lists of numbers that spaces separate to a literal of four, by the given rest.
func vectorsOf(scalar, lists string, rest ...string) (literals string, n int) {
	for list := range strings.FieldsSeq(lists) {
		lanes := strings.Split(list, ",")
		literals += " v4" + scalar + ":" + strings.Join(append(lanes, rest[len(lanes)-1:]...), ",")
		n++
	}
	return literals, n
}

func expectRead(t *testing.T, entry, image string, sampler exec.Sampler, coords, want string) {
	t.Helper()
	at, n := vectorsOf("f32", coords, "0", "0", "0")
	out := zerosLike(t, want)
	expectOfBoth(t, entry, launchOf(n, imageOf(t, image), sampler, bufferOf(t, at), out), out, want)
}

func TestImageAddressing(t *testing.T) {
	const nearest, linear = nir.FilterNearest, nir.FilterLinear
	for _, c := range []struct {
		normalized   bool
		addressing   nir.Addressing
		filter       nir.Filter
		coords, reds string
	}{
		{false, nir.AddressingNone, nearest, "0 0.99 1 3.5", "10 10 20 80"},
		{false, nir.AddressingClampToEdge, nearest, "-1e30 -0.1 4 1e30", "10 10 80 80"},
		{false, nir.AddressingClamp, nearest, "-0.1 0 3.9 4", "0 10 80 0"},
		{true, nir.AddressingClamp, nearest, "0.25 0.99 1", "20 80 0"},
		{true, nir.AddressingRepeat, nearest, "-0.125 1 2.5 -1e-10", "80 10 40 10"},
		{true, nir.AddressingMirroredRepeat, nearest, "-0.125 1 1.25 1.875 2.375", "10 80 80 10 20"},
		{false, nir.AddressingNone, linear, "0.5 1 1.75 3.5", "10 15 25 80"},
		{false, nir.AddressingClampToEdge, linear, "-5 0.25 3.75", "10 10 80"},
		{false, nir.AddressingClamp, linear, "-0.5 0 4.25", "0 5 20"},
		{true, nir.AddressingRepeat, linear, "0 -0.0625 1.25", "45 62.5 15"},
		{true, nir.AddressingMirroredRepeat, linear, "0 1 1.25 -0.3125", "10 80 60 17.5"},
	} {
		t.Run(fmt.Sprint(c.normalized, c.addressing, c.filter), func(t *testing.T) {
			want, _ := vectorsOf("f32", c.reds, "0", "0", "1")
			sampler := exec.Sampler{Normalized: c.normalized, Addressing: c.addressing, Filter: c.filter}
			expectRead(t, "sample_1d", "1d 4x1x1 R FLOAT v4f32:10,20,40,80", sampler, c.coords, want)
		})
	}
}

func TestImageDimensions(t *testing.T) {
	const eight = " R FLOAT v8f32:1,2,4,8,16,32,64,128"
	linear := exec.Sampler{Addressing: nir.AddressingClampToEdge, Filter: nir.FilterLinear}
	for _, c := range [][4]string{
		{"sample_2d", "2d 2x4x1", "1,1 1.5,2.75 9,-9", "3.75 56 2"},
		{"sample_3d", "3d 2x2x2", "1,1,1 0.5,1.5,1.25", "31.875 49"},
		// A layer is rounded to even and clamped, and never blended.
		{"sample_1d_array", "1d_array 2x1x4", "1,0.5 1,1.5 0.5,9 0.5,-1", "1.5 24 64 1"},
		{"sample_2d_array", "2d_array 2x2x2", "1,1,0.49 1,1,0.51 1,0.5,7", "3.75 60 24"},
	} {
		want, _ := vectorsOf("f32", c[3], "0", "0", "1")
		expectRead(t, c[0], c[1]+eight, linear, c[2], want)
	}
	linear.Normalized = true // which the layer is not
	expectRead(t, "sample_1d_array", "1d_array 2x1x4"+eight, linear, "0.5,1", "v4f32:6,0,0,1")
	expectRead(t, "read_depth", "2d_array 2x2x2 DEPTH FLOAT v8f32:1,2,4,8,16,32,64,128", linear, "1,0,1", "f32:32")
	expectRead(t, "read_uint", "1d_buffer 2x1x1 RG UNSIGNED_INT32 v4u32:1,2,-3,4", linear, "1", "v4u32:-3,4,0,1")
}

func TestImageChannelOrders(t *testing.T) {
	for _, c := range [][4]string{ // the channels in memory, their color, and the border's alpha
		{"R", "2", "2,0,0,1", "1"}, {"A", "2", "0,0,0,2", "0"}, {"RG", "2,3", "2,3,0,1", "1"}, {"RA", "2,3", "2,0,0,3", "0"},
		{"RGB", "2,3,4", "2,3,4,1", "1"}, {"RGBA", "2,3,4,5", "2,3,4,5", "0"}, {"BGRA", "2,3,4,5", "4,3,2,5", "0"},
		{"ARGB", "2,3,4,5", "3,4,5,2", "0"}, {"ABGR", "2,3,4,5", "5,4,3,2", "0"},
		{"INTENSITY", "2", "2,2,2,2", "0"}, {"LUMINANCE", "2", "2,2,2,1", "1"},
		{"Rx", "2,0", "2,0,0,1", "0"}, {"RGx", "2,3,0", "2,3,0,1", "0"}, {"RGBx", "2,3,4,0", "2,3,4,1", "0"},
	} {
		t.Run(c[0], func(t *testing.T) {
			format := "2d 1x1x1 " + c[0] + " HALF_FLOAT "
			texel := "f16:" + c[1]
			color := "v4f32:" + c[2]
			expectRead(t, "sample_2d", format+texel, exec.Sampler{Addressing: nir.AddressingClamp}, "0,0 1,0", color+" v4f32:0,0,0,"+c[3])
			expectWrite(t, "write_float", format, "0,0", color, texel)
		})
	}
}

func expectWrite(t *testing.T, entry, image, coords, colors, want string) {
	t.Helper()
	at, n := vectorsOf("u32", coords, "0", "0", "0")
	im := imageOf(t, image)
	expectOfBoth(t, entry, launchOf(n, im, bufferOf(t, at), bufferOf(t, colors)), im.Data, want)
}

func TestImageReadConversions(t *testing.T) {
	for _, c := range [][3]string{
		{"read_float", "RGBA UNORM_INT8 v4u8:0,51,128,255", "v4f32:0,0.2,0.50196078431,1"},
		{"read_float", "RG UNORM_INT16 v2u16:13107,65535", "v4f32:0.2,1,0,1"},
		{"read_float", "RGBA SNORM_INT8 v4u8:-128,-127,1,127", "v4f32:-1,-1,0.007874015748,1"},
		{"read_float", "RG SNORM_INT16 v2u16:-32768,4681", "v4f32:-1,0.142857142857,0,1"},
		{"read_float", "RGB UNORM_SHORT_565 u16:0b11111_001001_00000", "v4f32:1,0.142857142857,0,1"},
		{"read_float", "RGBx UNORM_SHORT_555 u16:0b1_00000_11111_00001", "v4f32:0,1,0.032258064516,1"},
		{"read_float", "RGB UNORM_INT_101010 u32:0b11_0000000000_0101010101_1111111111", "v4f32:0,0.333333333333,1,1"},
		{"read_float", "RGBA UNORM_INT_101010_2 u32:0b1111111111_0000000000_0101010101_10", "v4f32:1,0,0.333333333333,0.666666666667"},
		{"read_float", "DEPTH_STENCIL UNORM_INT24 u32:0x333333_7f", "v4f32:0.2,0,0,1"},
		{"read_float", "RG FLOAT v2f32:-0,0x1p-149", "v4f32:-0,0x1p-149,0,1"},
		{"read_float", "sBGRA UNORM_INT8 v4u8:255,128,10,51", "v4f32:0.003035269835,0.215860500114,1,0.2"},
		{"read_half", "RG UNORM_INT8 v2u8:51,255", "v4f16:0.2,1,0,1"},
		{"sample_half", "RG HALF_FLOAT v2f16:65504,0x1p-24", "v4f16:65504,0x1p-24,0,1"},
		{"sample_int", "RG SIGNED_INT8 v2u8:-128,127", "v4u32:-128,127,0,1"},
		{"sample_int", "A SIGNED_INT16 u16:-2", "v4u32:0,0,0,-2"},
		{"sample_int", "RG SIGNED_INT32 v2u32:-0x80000000,0x7fffffff", "v4u32:-0x80000000,0x7fffffff,0,1"},
	} {
		t.Run(c[1], func(t *testing.T) { expectRead(t, c[0], "2d 1x1x1 "+c[1], exec.Sampler{}, "0,0", c[2]) })
	}
}

func TestImageWriteConversions(t *testing.T) {
	for _, c := range [][5]string{
		{"write_float", "2d 1x1x1 RGBA UNORM_INT8", "0", "v4f32:-1,0.5,2,nan", "v4u8:0,128,255,0"},
		{"write_float", "2d 1x1x1 RGBA SNORM_INT8", "0", "v4f32:-2,-1,0.5,inf", "v4u8:-128,-127,64,127"},
		{"write_float", "2d 1x2x1 R UNORM_INT16", "0,1", "v4f32:0.25,0,0,0", "v2u16:0,16384"},
		{"write_float", "2d 1x1x1 RGB UNORM_SHORT_565", "0", "v4f32:0.5,1,0.1,0", "u16:0b10000_111111_00011"},
		{"write_float", "2d 1x1x1 RGBA UNORM_INT_101010_2", "0", "v4f32:0,1,0,0.4", "u32:0b1111111111_0000000000_01"},
		{"write_float", "2d 1x1x1 sRGBA UNORM_INT8", "0", "v4f32:0.001,0.5,-1,0.5", "v4u8:3,188,0,128"},
		{"write_float", "2d 1x1x1 RG HALF_FLOAT", "0", "v4f32:2049,1e9,0,0", "v2f16:2048,inf"},
		{"write_half", "1d 2x1x1 R FLOAT", "1", "v4f16:1.5,0,0,0", "v2f32:0,1.5"},
		{"write_depth", "2d 1x1x1 DEPTH UNORM_INT16", "0", "f32:0.2", "u16:13107"},
		{"write_int", "1d_array 1x1x2 RG SIGNED_INT8", "0,1", "v4u32:-200,200,0,0", "v4u8:0,0,-128,127"},
		{"write_int", "1d_array 1x1x1 RG SIGNED_INT16", "0", "v4u32:-5,40000,0,0", "v2u16:-5,32767"},
		{"write_uint", "3d 2x1x2 R UNSIGNED_INT8", "0,0,1 1,0,0", "v4u32:-1,0,0,0 v4u32:7,0,0,0", "v4u8:0,7,255,0"},
		{"write_uint", "3d 1x1x1 RG UNSIGNED_INT16", "0", "v4u32:65536,9,0,0", "v2u16:65535,9"},
	} {
		t.Run(c[1], func(t *testing.T) { expectWrite(t, c[0], c[1], c[2], c[3], c[4]) })
	}
}

func TestImageKernels(t *testing.T) {
	out := zerosLike(t, "v2f32:0,0")
	expectOfBoth(t, "constant_samplers", launchOf(1, imageOf(t, "1d 2x1x1 R FLOAT v2f32:4,8"), out), out, "v2f32:8,3")

	const answers = "v3u32:2,3,4 v2u32:5,6 u32:7 u32:0x10b6" // CL_BGRA
	out = zerosLike(t, answers)
	box := imageOf(t, "3d 2x3x4 BGRA UNORM_INT8")
	rows := imageOf(t, "1d_array 5x1x6 R FLOAT")
	line := imageOf(t, "1d_buffer 7x1x1 R FLOAT")
	expectOfBoth(t, "queries", launchOf(1, box, rows, line, out), out, answers)

	both := imageOf(t, "2d 2x1x1 R SIGNED_INT32 v2u32:-5,0")
	expectOfBoth(t, "in_place", launchOf(1, both), both.Data, "v2u32:-8,-4")
}

func TestImageOfOneLevelAndSample(t *testing.T) {
	from, to := imageOf(t, "2d 2x1x1 R FLOAT v2f32:4,8"), imageOf(t, "2d 2x1x1 R FLOAT")
	out := zerosLike(t, "v4f32:0,0,0,0")
	levels, launch := compiledKernel{"images/extensions", "levels"}, launchOf(1, from, exec.Sampler{Normalized: true}, to, out)
	levels.expect(t, launch, to.Data, "v2f32:0,7")
	clear(out)
	levels.expect(t, launch, out, "v4f32:8,4,1,1")
	compiledKernel{"images/extensions", "samples"}.expect(t, launchOf(1, from, out[:8]), out[:8], "v2f32:8,1")
}

func TestImageLaunchErrors(t *testing.T) {
	write := compiledKernel{"images/opencl", "write_float"}
	at := bufferOf(t, "v4u32:0,-1,0,0")
	color := bufferOf(t, "v4f32:0,0,0,0")
	for image, text := range map[string]string{
		"2d_array 1x1x1 R FLOAT":                "takes an object of type image2d_wo_t, not a 2d_array image",
		"4d 1x1x1 R FLOAT":                      `no image has the dimension "4d"`,
		"2d 1x1x2 R FLOAT":                      "a 2d image cannot have the extent (1, 1, 2)",
		"2d 0x1x1 R FLOAT":                      "cannot have the extent",
		"2d 2147483647x2147483647x1 RGBA FLOAT": "cannot have the extent",
		"2d 1x1x1 RGBW FLOAT":                   `no image has the channel order "RGBW"`,
		"2d 1x1x1 R DOUBLE":                     `no image has the channel type "DOUBLE"`,
		"2d 1x1x1 RGBA UNORM_SHORT_565":         "does not go with",
		"2d 1x1x1 sRGBA FLOAT":                  "does not go with",
		"2d 2x1x1 R FLOAT f32:1":                "an image of 8 bytes, but 4 are given",
	} {
		write.fails(t, launchOf(1, imageOf(t, image), at, color), exec.ErrArgument, text)
	}
	write.fails(t, launchOf(1, exec.Sampler{}, at, color), exec.ErrArgument, "not a sampler")
	write.fails(t, launchOf(1, exec.Null{}, at, color), nir.ErrInvalid, "a handle that is no image")
	write.fails(t, launchOf(1, imageOf(t, "2d 2x1x1 R FLOAT"), at, color), nir.ErrInvalid, "a write to the texel [0 -1] is outside argument 0")

	read, im := compiledKernel{"images/opencl", "sample_2d"}, imageOf(t, "2d 1x1x1 R FLOAT")
	read.fails(t, launchOf(1, im, exec.Null{}, at, color), nir.ErrInvalid, "a handle that is no sampler")
	read.fails(t, launchOf(1, im, exec.Sampler{Filter: 2}, at, color), exec.ErrArgument, "unknown addressing mode or filter")
}

// resourcesOf binds args to one set, from binding 0 on. Those in one list share a binding.
func resourcesOf(set uint32, bindings ...[]exec.Arg) (launch exec.Launch) {
	for binding, args := range bindings {
		for _, arg := range args {
			launch.Resources = append(launch.Resources, exec.Resource{Set: set, Binding: uint32(binding), Arg: arg})
		}
	}
	return launch
}

func TestVulkanStorageImages(t *testing.T) {
	k := compiledKernel{"images/storage", "main"}
	bind := func(colors string) (launch exec.Launch, scaled, counters exec.Image) {
		scaled, counters = imageOf(t, "1d_array 2x1x2 RG SIGNED_INT16"), imageOf(t, "2d 2x2x1 R UNSIGNED_INT32 v4u32:100,2,5,0")
		unused := imageOf(t, "1d_array 1x1x1 RG SIGNED_INT16")
		launch = resourcesOf(1, []exec.Arg{imageOf(t, colors)}, []exec.Arg{unused, scaled}, []exec.Arg{counters})
		launch.Global = []uint64{4}
		return launch, scaled, counters
	}
	const colors = "2d 3x1x1 RGBA UNORM_INT8 v4u8:1,2,3,4 v4u8:5,255,7,8 v4u8:9,9,9,9"
	launch, scaled, _ := bind(colors)
	k.expect(t, launch, scaled.Data, "v4u16:0,0,0,0 v4u16:-200,-400,-1000,-32768")
	launch, _, counters := bind(colors)
	k.expect(t, launch, counters.Data, "v4u32:112,3,50,55")
	launch, _, _ = bind("2d 3x1x1 RGBA FLOAT")
	k.fails(t, launch, exec.ErrArgument, `"colors" is declared rgba8, which is RGBA and UNORM_INT8, but is given as RGBA and FLOAT`)

	cells := imageOf(t, "1d_buffer 3x1x1 R SIGNED_INT32 v3u32:7,0,1")
	compiledKernel{"images/texel-atomics", "main"}.expect(t, resourcesOf(0, []exec.Arg{cells}), cells.Data, "v3u32:7,6,-7")

	dump := spvtest.Shader(t, k.module(t), vtn.Options{}).String()
	if lines := strings.Split(dump, "\n"); strings.Contains(dump, "deref_atomic") ||
		!slices.ContainsFunc(lines, func(l string) bool { return strings.Contains(l, "image_atomic") && strings.Contains(l, "r32ui") }) {
		t.Errorf("the atomics are not on the image:\n%s", dump)
	}
}

func TestImagesThatAreOnlyTranslated(t *testing.T) {
	for declaration, text := range map[string]string{
		"3D 0 0 0 2 Rgb10A2": "image_load cannot be executed on an image of the format rgb10_a2",
	} {
		k := spvtest.Kernel{
			Decls: "%Image = OpTypeImage %f32 " + declaration,
			Body:  "%image = OpUndef %Image\n%r = OpImageRead %v4f32 %image v3u32:0,0,0",
		}
		failsToRun(t, spvtest.Shader(t, k.Assemble(t), vtn.Options{}), exec.Launch{}, nir.ErrUnsupported, text)
	}
}

func TestVulkanTextures(t *testing.T) {
	const want = "v4f32:4,8,2,1 f32:8 f32:4 f32:3.75 f32:4 f32:2 f32:6"
	im, out := imageOf(t, "2d 2x2x1 R FLOAT v4f32:1,2,4,8"), zerosLike(t, want)
	linear, mirrored := exec.Sampler{Normalized: true, Filter: nir.FilterLinear}, exec.Sampler{Normalized: true, Addressing: nir.AddressingMirroredRepeat}
	line := imageOf(t, "1d_buffer 2x1x1 R FLOAT v2f32:5,6")
	launch := resourcesOf(0, []exec.Arg{im, linear}, []exec.Arg{im}, []exec.Arg{mirrored}, []exec.Arg{line}, []exec.Arg{out})
	compiledKernel{"images/textures", "main"}.expect(t, launch, out, want)
}
