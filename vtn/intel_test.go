package vtn_test

import (
	"encoding/binary"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/spv2nir/spv2nir/internal/grammar"
	"github.com/spv2nir/spv2nir/internal/spvtest"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
	"github.com/spv2nir/spv2nir/vtn"
)

func TestImageBlocks(t *testing.T) {
	const rows = "2d 3x2x1 RGBA UNORM_INT8 v3u32:0x03020100,0x07060504,0x0b0a0908 v3u32:0x13121110,0x17161514,0x1b1a1918"
	for at, want := range map[string]string{
		"v2u32:2,0":   "v2u32:0x05040302,0x15141312 v2u32:0x09080706,0x19181716",
		"v2u32:8,1":   "v2u32:0x1b1a1918,0x1b1a1918 v2u32:0x1b1a1918,0x1b1a1918",
		"v2u32:-4,-1": "v2u32:0x03020100,0x03020100 v2u32:0x03020100,0x03020100",
	} {
		out := zerosLike(t, want+" "+want)
		launch := launchOf(4, imageOf(t, rows), exec.Value(bufferOf(t, at)), out)
		launch.SubgroupSize = 2 // both sub-groups read the same block
		compiledKernel{"images/extensions", "block_read"}.expect(t, launch, out, want+" "+want)
	}

	im := imageOf(t, "2d 12x2x1 R UNSIGNED_INT8")
	launch := launchOf(3, im, exec.Value(bufferOf(t, "v2u32:4,0")), bufferOf(t, "v2u32:1,2 v2u32:3,4 v2u32:5,6"))
	compiledKernel{"images/extensions", "block_write"}.expect(t, launch, im.Data, "v3u32:0,1,3 v3u32:0,2,4")
}

func intrinsicsOf(shader *nir.Shader, prefix string) (found []nir.Value) {
	for _, f := range shader.Funcs {
		for v := range f.Values() {
			if strings.HasPrefix(v.Op().String(), prefix) {
				found = append(found, v)
			}
		}
	}
	return found
}

func TestMotionEstimation(t *testing.T) {
	want := map[string]int{} // the number of operands, by the name in small letters
	for _, e := range grammar.Core {
		if name, ok := strings.CutPrefix(e.Name, "OpSubgroupAvc"); ok {
			want["avc"+strings.ToLower(strings.TrimSuffix(name, "INTEL"))] = len(e.Operands) - 2
		}
	}
	k, got := compiledKernel{"images/avc", "all"}, map[string]int{}
	shader := spvtest.Shader(t, k.module(t), vtn.Options{})
	for _, v := range intrinsicsOf(shader, "avc_") {
		got[strings.ReplaceAll(v.Op().String(), "_", "")] = v.NumSrcs()
	}
	if diff := cmp.Diff(want, got); diff != "" || len(want) != 104 {
		t.Errorf("of %d instructions (-want +got):\n%s", len(want), diff)
	}

	types := map[string]bool{}
	for _, f := range shader.Funcs {
		for _, v := range f.Locals() {
			if name := v.Type.Name(); strings.HasPrefix(name, "intel_sub_group_avc_") {
				types[name] = true
			}
		}
	}
	if len(types) != 12 || !types["intel_sub_group_avc_ime_payload_t"] {
		t.Errorf("the variables have the types %s", slices.Sorted(maps.Keys(types)))
	}
	k.fails(t, exec.Launch{}, nir.ErrUnsupported, "the intrinsic avc_")
}

func TestInlineAssembly(t *testing.T) {
	type call struct {
		Target, Text, Constraints string
		SideEffects               bool
		Args                      int
		Outputs                   []int
	}
	want := []call{
		{"spir", "split $0, $1, $2", "=r,=r,r", false, 1, []int{0, 1}},
		{"spir", "fence", "~{memory}", true, 0, nil},
		{"spir", "join $0, $1, $2", "=r,r,r", false, 2, []int{0}},
	}
	module := compiledKernel{"images/extensions", "assembly"}.module(t)
	spvtest.Stages(t, module, vtn.Options{Entry: "assembly"}, func(stage string, shader *nir.Shader) {
		var got []call
		for _, v := range intrinsicsOf(shader, "inline_asm") {
			if v.Op() == nir.InlineAsm {
				got = append(got, call{v.AsmTarget(), v.AsmText(), v.AsmConstraints(), v.AsmSideEffects(), v.NumSrcs(), nil})
			} else {
				got[len(got)-1].Outputs = append(got[len(got)-1].Outputs, v.Field())
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", stage, diff)
		}
		failsToRun(t, shader, exec.Launch{}, nir.ErrUnsupported, "the intrinsic inline_asm cannot be executed")
	})
}

func TestHardwareImageIntrinsics(t *testing.T) {
	const decls = `
		%Image = OpTypeImage %void 2D 0 0 0 0 Unknown ReadWrite
		%Sampler = OpTypeSampler
		%Both = OpTypeSampledImage %Image
		%image = OpUndef %Image`
	for _, c := range []struct {
		body, op  string
		constants []uint64 // the last sources
		shape     nir.Shape
	}{
		{"%x = OpConvertHandleToImageINTEL %Image u64:7", "bindless_image_intel", []uint64{7}, nir.ShapeOf(64, 1)},
		{"%x = OpConvertHandleToSamplerINTEL %Sampler u64:8", "bindless_sampler_intel", []uint64{8}, nir.ShapeOf(64, 1)},
		{"%x = OpConvertHandleToSampledImageINTEL %Both u64:9", "bindless_sampled_image_intel", []uint64{9}, nir.ShapeOf(64, 2)},
		{
			"%x = OpSubgroupImageMediaBlockReadINTEL %v4u16 %image v2u32:1,1 u32:16 u32:2",
			"image_media_block_read_intel", []uint64{1, 16, 2}, nir.ShapeOf(16, 4),
		},
		{
			"OpSubgroupImageMediaBlockWriteINTEL %image v2u32:1,1 u32:4 u32:2 u8:9",
			"image_media_block_write_intel", []uint64{1, 4, 2, 9}, nir.Shape{},
		},
	} {
		shader := spvtest.Shader(t, spvtest.Kernel{Decls: decls, Body: c.body}.Assemble(t), vtn.Options{})
		found := intrinsicsOf(shader, c.op)
		if len(found) != 1 || found[0].Shape() != c.shape {
			t.Fatalf("want one %s of %s bits in:\n%s", c.op, c.shape, shader)
		}
		for i, want := range c.constants {
			if src := found[0].Src(found[0].NumSrcs() - len(c.constants) + i); src.Op() != nir.Const || src.ConstLane(0) != want {
				t.Errorf("%s has lost the operand %d:\n%s", c.op, want, shader)
			}
		}
		failsToRun(t, shader, exec.Launch{}, nir.ErrUnsupported, "the intrinsic "+c.op+" cannot be executed")
	}
}

func TestKernelClock(t *testing.T) {
	for _, scope := range []string{"u32:1", "u32:2", "u32:3"} { // device, work-group, sub-group
		k := spvtest.Kernel{Body: `
			%first = OpReadClockKHR %u64 ` + scope + `
			%halves = OpReadClockKHR %v2u32 ` + scope + `
			%second = OpBitcast %u64 %halves
			%third = OpReadClockKHR %u64 ` + scope + `
			%r = OpCompositeConstruct %v3u64 %first %second %third`}
		spvtest.Stages(t, k.Assemble(t), vtn.Options{}, func(stage string, shader *nir.Shader) {
			out := make([]byte, 32)
			spvtest.Run(t, shader, launchOf(1, exec.Buffer(out)))
			if at := func(i int) uint64 { return binary.LittleEndian.Uint64(out[8*i:]) }; at(0) >= at(1) || at(1) >= at(2) {
				t.Errorf("%s, scope %s: the clock reads %d, %d, %d", stage, scope, at(0), at(1), at(2))
			}
		})
	}
}
