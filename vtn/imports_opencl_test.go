package vtn_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/internal/spvtest"
	"github.com/spv2nir/spv2nir/nir/exec"
	"github.com/spv2nir/spv2nir/vtn"
)

// expectCalls runs lines like "min ii u32:1 u32:2 => u32:1": a name, its mangled parameters, the arguments and the result.
func expectCalls(t *testing.T, lines string, run func(t *testing.T, symbol, result, arguments, want string)) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		t.Run(strings.TrimSpace(line), func(t *testing.T) {
			call, want, _ := strings.Cut(strings.TrimSpace(line), " => ")
			words := strings.Fields(call)
			result, _, _ := strings.Cut(want, ":")
			run(t, fmt.Sprint("_Z", len(words[0]), words[0], words[1]), result, strings.Join(words[2:], " "), want)
		})
	}
}

func expectResult(t *testing.T, symbol, result, arguments, want string) {
	t.Helper()
	callOfImport(symbol, result, arguments, "%r").Expect(t, vtn.Options{}, exec.Launch{}, want)
}

func TestImportedOpenCLC(t *testing.T) {
	expectCalls(t, `
		convert_double i u32:-3 => f64:-3
		convert_double j u32:-3 => f64:4294967293
		convert_double_rtp l u64:0x20000000000001 => f64:0x1.0000000000001p53
		convert_half2_rtn Dv2_f v2f32:2049,-2049 => v2f16:2048,-2050
		convert_half_rtz i u32:70000 => f16:65504
		convert_int f f32:-1.5 => u32:-1
		convert_uchar_sat_rtp f f32:300 => u8:255
		convert_long_rtz c u8:-1 => u64:-1
		convert_long h u8:-1 => u64:255
		convert_uchar2_sat Dv2_i v2u32:-1,256 => v2u8:0,255
		convert_char_sat j u32:-1 => u8:127
		convert_char_sat i u32:-200 => u8:-128
		max ii u32:-1 u32:1 => u32:1
		max Dv2_jj v2u32:-1,0 u32:1 => v2u32:-1,1
		min ff f32:2 f32:-1 => f32:-1
		clamp Dv2_fff v2f32:-5,5 f32:0 f32:1 => v2f32:0,1
		step fDv2_f f32:1 v2f32:0,2 => v2f32:0,1
		fabs Dh f16:-2 => f16:2
		abs c u8:-128 => u8:128
		rotate hh u8:0x81 u8:1 => u8:3
		upsample ch u8:-1 u8:0x80 => u16:0xff80
		select Dv2_fS_Dv2_i v2f32:1,1 v2f32:2,2 v2u32:1,-1 => v2f32:1,2
		isless ff f32:1 f32:2 => u32:1
		isgreater Dv2_dS_ v2f64:3,nan v2f64:2,2 => v2u64:-1,0
		isnotequal ff f32:nan f32:nan => u32:1
		islessgreater ff f32:nan f32:1 => u32:0
		signbit Dv2_Dh v2f16:-0,0 => v2u16:-1,0
		any Dv2_i v2u32:1,-1 => u32:1
		all Dv2_i v2u32:1,-1 => u32:0
		dot Dv2_fS_ v2f32:1,2 v2f32:3,4 => f32:11
		dot Dv4_hDv4_c v4u8:255,0,0,1 v4u8:-1,0,0,2 => u32:-253
		dot_acc_sat Dv4_hS_j v4u8:1,1,1,1 v4u8:1,1,1,1 u32:-2 => u32:-1
		bitfield_extract_signed jjj u32:0xf0 u32:4 u32:4 => u32:-1
		intel_convert_bfloat16_as_ushort f f32:1 => u16:0x3f80
		get_work_dim v => u32:1
		get_local_size j u32:7 => u64:1`, expectResult)
}

func TestImportedSPIRVFunctions(t *testing.T) {
	expectCalls(t, `
		__spirv_BitReverse h u8:1 => u8:0x80
		__spirv_IsNan f f32:nan => bool:1
		__spirv_ConvertFToU_Ruchar_sat_rtp f f32:1.25 => u8:2
		__spirv_SConvert_Rchar_sat i u32:1000 => u8:127
		__spirv_ocl_fmax_Rfloat ff f32:1 f32:2 => f32:2
		__spirv_BuiltInGlobalSize i u32:5 => u64:1
		__spirv_WorkgroupSize_y v => u64:1
		__spirv_BuiltInNumSubgroups v => u32:1
		__spirv_GroupIAdd N5__spv5Scope4FlagEjj u32:2 u32:1 u32:5 => u32:5
		__spirv_GroupIAdd N5__spv5Scope4FlagEjj u32:2 u32:2 u32:5 => u32:0`, expectResult)
}

// Each of four work-items passes its id, as %p_u32, and stores the result.
func TestImportedGroupFunctions(t *testing.T) {
	expectCalls(t, `
		get_local_id j u32:0 => u32:0 u32:1 u32:2 u32:3
		get_global_size j %p_u32 => u32:4 u32:1 u32:1 u32:1
		get_sub_group_local_id v => u32:0 u32:1 u32:0 u32:1
		work_group_reduce_add i %p_u32 => u32:6 u32:6 u32:6 u32:6
		work_group_scan_exclusive_min j %p_u32 => u32:-1 u32:0 u32:0 u32:0
		work_group_scan_exclusive_min i %p_u32 => u32:0x7fffffff u32:0 u32:0 u32:0
		work_group_broadcast jmm %p_u32 u64:2 u64:0 => u32:2 u32:2 u32:2 u32:2
		work_group_all i %p_u32 => u32:0 u32:0 u32:0 u32:0
		sub_group_all i %p_u32 => u32:0 u32:0 u32:1 u32:1
		sub_group_scan_inclusive_add j %p_u32 => u32:0 u32:1 u32:2 u32:5
		sub_group_non_uniform_reduce_logical_xor i %p_u32 => u32:1 u32:1 u32:0 u32:0
		sub_group_clustered_reduce_max jj %p_u32 u32:1 => u32:0 u32:1 u32:2 u32:3
		sub_group_shuffle_xor jj %p_u32 u32:1 => u32:1 u32:0 u32:3 u32:2
		sub_group_ballot_exclusive_scan Dv4_j v4u32:3,0,0,0 => u32:0 u32:1 u32:0 u32:1`,
		func(t *testing.T, symbol, result, arguments, want string) {
			t.Helper()
			k := spvtest.Kernel{
				// The variable has no decoration but its name.
				Notes: "OpDecorate %index LinkageAttributes \"__spirv_BuiltInLocalInvocationIndex\" Import\n",
				Decls: "%input = OpTypePointer Input %u32\n%index = OpVariable %input Input\n",
				Body: "%p_u32 = OpLoad %u32 %index\n%x = OpFunctionCall %u32 %f " + arguments + `
					%words = OpBitcast %global_u32 %out
					%own = OpPtrAccessChain %global_u32 %words %p_u32
					OpStore %own %x`,
			}
			launch := exec.Launch{Global: []uint64{4}, Local: []uint64{4}, SubgroupSize: 2}
			withImport(k, symbol, result, arguments).Expect(t, vtn.Options{}, launch, want)
		})
}

// The output starts as the halves 1 to 4. After the arrow come the call's result, if it has one, and the output.
func TestImportedMemoryFunctions(t *testing.T) {
	expectCalls(t, `
		vload2 mPU3AS1KDh u64:1 %p_global_u8 => v2f16:3,4 v2f16:3,4
		vload_half mPU3AS1KDh u64:2 %p_global_u8 => f32:3 v2f16:3,4
		__spirv_ocl_vloadn_Rhalf2 mPU3AS1Dhi u64:1 %p_global_u8 u32:2 => v2f16:3,4 v2f16:3,4
		vstore_half_rtp fmPU3AS1Dh f32:2049 u64:1 %p_global_u8 => void: v4f16:1,2050,3,4
		vstorea_half2 Dv2_fmPU3AS1Dh v2f32:7,8 u64:1 %p_global_u8 => void: v4f16:1,2,7,8
		modf DhPU3AS1Dh f16:1.5 %p_global_u8 => f16:0.5 v3f16:2,3,4
		__spirv_AtomicStore PU3AS1tiit %p_global_u8 u32:1 u32:0 u16:0 => void: v4f16:0,2,3,4`,
		func(t *testing.T, symbol, result, arguments, want string) {
			t.Helper()
			id := "%r"
			if result == "void" {
				id, want = "%nothing", strings.TrimPrefix(want, "void:")
			}
			k := callOfImport(symbol, result, arguments, id)
			k.Body = "OpStore %out v4f16:1,2,3,4\n" + k.Body
			k.Expect(t, vtn.Options{}, exec.Launch{}, want)
		})
}

func TestImportedAsyncCopy(t *testing.T) {
	k := spvtest.Kernel{
		Decls: `%event = OpTypeEvent
			%A = OpTypeArray %u16 u32:2
			%shared = OpVariable %local_A Workgroup
			`,
		Body: `OpStore %out v4u16:1,2,3,4
			%p_local_u8 = OpBitcast %local_u8 %shared
			%p_global_u8 = OpCopyObject %global_u8 %out
			%p_event = OpUndef %event
			%done = OpFunctionCall %event %f %p_local_u8 %p_global_u8 u64:2 u64:2 %p_event
			%r = OpLoad %A %shared`,
	}
	const symbol = "_Z29async_work_group_strided_copyPU3AS3tPU3AS1Ktmm9ocl_event"
	withImport(k, symbol, "event", "%p_local_u8 %p_global_u8 u64:2 u64:2 %p_event").Expect(t, vtn.Options{}, exec.Launch{}, "v4u16:1,3,3,4")
}

func TestImportedImageFunctions(t *testing.T) {
	const image = "20ocl_image2d_array_rw"
	for _, c := range []struct{ symbol, result, arguments, want string }{
		{"_Z11read_imagei" + image + "Dv4_i", "v4u32", "v4u32:0,0,0,0", "texel=signed"},
		{"_Z11read_imagef" + image + "11ocl_samplerDv4_fDv2_fS1_", "v4f32", "%p_sampler v4f32:0,0,0,0 v2f32:1,0 v2f32:0,1", "@image_sample_grad"},
		{"_Z13write_imageui" + image + "Dv4_iiDv4_j", "void", "v4u32:0,0,0,0 u32:1 v4u32:1,2,3,4", "texel=unsigned"},
		{"_Z20get_image_array_size" + image, "u32", "", ".z"},
		{"_Z27get_image_channel_data_type" + image, "u32", "", "0x000010d0"},
	} {
		k := spvtest.Kernel{
			Decls: "%image = OpTypeImage %void 2D 0 1 0 0 Unknown ReadWrite\n%sampler = OpTypeSampler\n",
			Body: "%p_image = OpUndef %image\n%p_sampler = OpUndef %sampler\n" +
				"%x = OpFunctionCall %" + c.result + " %f %p_image " + c.arguments,
		}
		if c.result != "void" {
			k.Body += "\nOpStore %out %x"
		}
		k = withImport(k, c.symbol, c.result, "%p_image "+c.arguments)
		if dump := spvtest.Shader(t, k.Assemble(t), vtn.Options{}).String(); !strings.Contains(dump, c.want) {
			t.Errorf("%s: the dump lacks %q:\n%s", c.symbol, c.want, dump)
		}
	}
}

// After the arrow is only the type of the result.
func TestOwnOverloadsStayCalls(t *testing.T) {
	expectCall := func(t *testing.T, module []byte, options vtn.Options) {
		t.Helper()
		if shader := spvtest.Shader(t, module, options); len(shader.Entries[0].Func.Callees()) != 1 {
			t.Errorf("the call is gone:\n%s", shader)
		}
	}
	expectCalls(t, `
		rotate ff f32:1 f32:1 => f32:
		sign i u32:1 => u32:
		abs f f32:1 => f32:
		pow fi f32:1 u32:1 => f32:
		min iii u32:1 u32:1 u32:1 => u32:
		cross Dv2_fS_ v2f32:1,1 v2f32:1,1 => f32:
		fclamp fff f32:1 f32:1 f32:1 => f32:
		convert_float2 i u32:1 => v2f32:
		convert_float_sat i u32:1 => f32:
		isnan i u32:1 => u32:
		dot ii u32:1 u32:1 => u32:
		get_local_id f f32:1 => u32:
		__spirv_ReturnValue i u32:1 => u32:`,
		func(t *testing.T, symbol, result, arguments, _ string) {
			t.Helper()
			expectCall(t, callOfImport(symbol, result, arguments, "%r").Assemble(t), vtn.Options{})
		})
	expectCall(t, callOfImport("bit_reverse", "u32", "u32:1", "%r").Assemble(t), vtn.Options{})

	const symbol = "_Z6rotateii"
	expectCall(t, callOfImport(symbol, "u32", "u32:1 u32:1", "%r").Assemble(t), vtn.Options{Linked: map[string]bool{symbol: true}})
}
