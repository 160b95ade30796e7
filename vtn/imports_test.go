package vtn_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/internal/spvtest"
	"github.com/spv2nir/spv2nir/nir/exec"
	"github.com/spv2nir/spv2nir/vtn"
)

// withImport adds to k an imported function %f that the body calls with the given arguments:
// literals, or ids that have the name of their type, like %p_global_u8.
func withImport(k spvtest.Kernel, symbol, result, arguments string) spvtest.Kernel {
	k.Notes += fmt.Sprintf("OpDecorate %%f LinkageAttributes %q Import\n", symbol)
	k.Decls += "%f_type = OpTypeFunction %" + result
	k.Funcs += "%f = OpFunction %" + result + " None %f_type\n"
	for i, argument := range strings.Fields(arguments) {
		typ, _, _ := strings.Cut(strings.TrimSuffix(strings.TrimPrefix(argument, "%p_"), "_2"), ":")
		k.Decls += " %" + typ
		k.Funcs += fmt.Sprintf("%%param%d = OpFunctionParameter %%%s\n", i, typ)
	}
	k.Funcs += "OpFunctionEnd\n"
	return k
}

// Each line gives the object before, the symbol, the arguments after the object's address, and
// then the object after and the result, if there is one.
func TestImportedAtomics(t *testing.T) {
	const (
		relaxed = "12memory_order"
		scoped  = relaxed + "12memory_scope"
	)
	for line := range strings.Lines(strings.TrimSpace(`
		u32:5 _Z10atomic_minPU3AS1Vii u32:-1 => u32:-1 u32:5
		u32:5 _Z10atomic_minPU3AS1Vjj u32:-1 => u32:5 u32:5
		u64:5 _Z8atom_maxPU3AS1Vll u64:-1 => u64:5 u64:5
		u64:5 _Z8atom_maxPU3AS1Vmm u64:-1 => u64:-1 u64:5
		u32:5 _Z8atom_incPU3AS1Vi => u32:6 u32:5
		u32:0 _Z10atomic_decPU3AS1Vj => u32:-1 u32:0
		f32:1 _Z11atomic_xchgPU3AS1Vff f32:2 => f32:2 f32:1
		u32:5 _Z12atom_cmpxchgPU3AS1Viii u32:5 u32:7 => u32:7 u32:5
		u32:5 _Z16atomic_fetch_subPU3AS1VU7_Atomicii u32:7 => u32:-2 u32:5
		u32:6 _Z16atomic_fetch_xorPU3AS1VU7_Atomicjj u32:3 => u32:5 u32:6
		f32:1 _Z16atomic_fetch_subPU3AS1VU7_Atomicff f32:3 => f32:-2 f32:1
		f16:-1 _Z25atomic_fetch_max_explicitPU3AS1VU7_AtomicDhDh` + scoped + ` f16:-2 u32:0 u32:1 => f16:-1 f16:-1
		u32:5 _Z20atomic_load_explicitPU3AS1VU7_Atomici` + relaxed + ` u32:2 => u32:5 u32:5
		u32:5 _Z12atomic_storePU3AS1VU7_Atomicii u32:6 => u32:6
		u32:5 _Z11atomic_initPU3AS1VU7_Atomicii u32:6 => u32:6
		u32:1 _Z17atomic_flag_clearPU3AS1VU7_Atomici => u32:0
		u32:1 _Z24atomic_flag_test_and_setPU3AS1VU7_Atomici => u32:1 bool:1
		u32:5 _Z30atomic_compare_exchange_strongPU3AS1VU7_AtomiciPU3AS1ii %p_global_u8_2 u32:7 => u32:5 bool:0 v3u8:0,0,0 u32:5
		u32:0 _Z28atomic_compare_exchange_weakPU3AS1VU7_AtomiciPU3AS1ii %p_global_u8_2 u32:7 => u32:7 bool:1`)) {
		t.Run(strings.TrimSpace(line), func(t *testing.T) {
			call, want, _ := strings.Cut(line, " => ")
			words, results := strings.Fields(call), strings.Fields(want)
			arguments, result := "%p_global_u8 "+strings.Join(words[2:], " "), "void"
			if len(results) > 1 {
				result, _, _ = strings.Cut(results[1], ":")
			}
			body := fmt.Sprintf(`%%p_global_u8 = OpCopyObject %%global_u8 %%out
				%%p_global_u8_2 = OpPtrAccessChain %%global_u8 %%out u32:8
				%%after = OpPtrAccessChain %%global_u8 %%out u32:%d
				OpStore %%out %s
				%%old = OpFunctionCall %%%s %%f %s`, len(spvtest.Bytes(t, words[0])), words[0], result, arguments)
			if result != "void" {
				body += "\nOpStore %after %old"
			}
			withImport(spvtest.Kernel{Body: body}, words[1], result, arguments).Expect(t, vtn.Options{}, exec.Launch{}, want)
		})
	}
}

const genericPointers = `%p_global_u8 = OpCopyObject %global_u8 %out
	%p_generic_u8 = OpPtrCastToGeneric %generic_u8 %out
	%p_generic_u8_2 = OpPtrCastToGeneric %generic_u8 %shared
	`

func callOfImport(symbol, result, arguments, id string) spvtest.Kernel {
	k := spvtest.Kernel{Decls: "%shared = OpVariable %local_u8 Workgroup\n"}
	k.Body = genericPointers + id + " = OpFunctionCall %" + result + " %f " + arguments
	return withImport(k, symbol, result, arguments)
}

// The values follow from the formulas in cl_amd_media_ops and cl_amd_media_ops2.
func TestImportedFunctions(t *testing.T) {
	for line := range strings.Lines(strings.TrimSpace(`
		_Z9get_fencePU3AS4v %p_generic_u8 => u32:2
		_Z9get_fencePU3AS4Kv %p_generic_u8_2 => u32:1
		_Z17__spirv_ocl_s_maxii u32:-1 u32:1 => u32:1
		_Z8amd_packDv4_f v4f32:1.9,2,259,4 => u32:0x04030201
		_Z11amd_unpack2j u32:0x01fe0304 => f32:254
		_Z12amd_bitalignDv2_jS_S_ v2u32:0xab,0xab v2u32:0x12345678,0x12345678 v2u32:32,4 => v2u32:0x12345678,0xb1234567
		_Z13amd_bytealignjjj u32:0xab u32:0x12345678 u32:5 => u32:0xab123456
		_Z7amd_bfmjj u32:35 u32:4 => u32:0x70
		_Z7amd_bfeDv3_jS_S_ v3u32:0xf0,-1,0x80000000 v3u32:5,3,28 v3u32:2,32,8 => v3u32:3,0,8
		_Z7amd_bfeDv2_iDv2_jS0_ v2u32:0xf0,0x80000000 v2u32:5,28 v2u32:2,8 => v2u32:-1,-8
		_Z8amd_lerpjjj u32:0xff010100 u32:0xff020204 u32:0x01010001 => u32:0xff020102
		_Z7amd_sadjjj u32:0x01020309 u32:0x04020100 u32:100 => u32:114
		_Z8amd_msadjjj u32:0x01020309 u32:0x04020100 u32:100 => u32:105
		_Z9amd_sadhijjj u32:3 u32:1 u32:7 => u32:0x20007
		_Z8amd_sadwjjj u32:0x00010100 u32:0x00030001 u32:1 => u32:258
		_Z8amd_saddjjj u32:1 u32:0x10001 u32:1 => u32:0x10001
		_Z8amd_sad4Dv4_jS_j v4u32:1,2,3,4 v4u32:0,0,0,0x100 u32:1 => u32:12
		_Z8amd_qsadmjm u64:0x0807060504030201 u32:1 u64:0x000000000000ffff => u64:0x00150011000d0008
		_Z9amd_mqsadmjm u64:0x0807060504030201 u32:1 u64:0 => u64:0x0003000200010000
		_Z8amd_min3iii u32:1 u32:-1 u32:0 => u32:-1
		_Z8amd_max3jjj u32:1 u32:-1 u32:0 => u32:-1
		_Z11amd_median3fff f32:3 f32:-1 f32:-2 => f32:-1`)) {
		t.Run(strings.TrimSpace(line), func(t *testing.T) {
			call, want, _ := strings.Cut(strings.TrimSpace(line), " => ")
			symbol, arguments, _ := strings.Cut(call, " ")
			result, _, _ := strings.Cut(want, ":")
			callOfImport(symbol, result, arguments, "%r").Expect(t, vtn.Options{}, exec.Launch{}, want)
		})
	}
}

func TestImportedCasts(t *testing.T) {
	for _, c := range []struct{ symbol, result, want string }{
		{"__to_global", "global_u8", "bool:1"}, {"__to_local", "local_u8", "bool:0"}, {"__to_private", "private_u8", "bool:0"},
	} {
		k := callOfImport(c.symbol, c.result, "%p_generic_u8", "%cast")
		k.Body += "\n%address = OpConvertPtrToU %u64 %cast\n%r = OpINotEqual %bool %address u64:0"
		k.Expect(t, vtn.Options{}, exec.Launch{}, c.want)
	}
}

func TestImportedOrdering(t *testing.T) {
	for _, c := range []struct{ symbol, result, arguments, want string }{
		{"_Z9mem_fencej", "void", "u32:1", "memory_scope=workgroup, memory_semantics=acquire|release, memory_modes=shared)"},
		{"_Z14read_mem_fencej", "void", "u32:2", "memory_semantics=acquire, memory_modes=global)"},
		{"_Z7barrierj", "void", "u32:3", "execution_scope=workgroup"},
		{"_Z17sub_group_barrierj12memory_scope", "void", "u32:4 u32:2", "execution_scope=subgroup, memory_scope=device"},
		{"_Z22atomic_work_item_fencej12memory_order12memory_scope", "void", "u32:2 u32:3 u32:4", "memory_scope=subgroup, memory_semantics=release,"},
		{"_Z16atomic_fetch_minPU3AS1VU7_Atomicii", "u32", "%p_global_u8 u32:1", "memory_scope=device, memory_semantics=acquire|release|seq_cst"},
		// A program's own overloads are not built-ins.
		{"_Z9mem_fencef", "void", "f32:1", "call"},
		{"_Z10atomic_minff", "f32", "f32:1 f32:1", "call"},
		{"_Z10atomic_xorPU3AS1Vff", "f32", "%p_global_u8 f32:1", "call"},
	} {
		dump := spvtest.Shader(t, callOfImport(c.symbol, c.result, c.arguments, "%x").Assemble(t), vtn.Options{}).String()
		if !strings.Contains(dump, c.want) {
			t.Errorf("%s: the dump lacks %q:\n%s", c.symbol, c.want, dump)
		}
	}
}

func TestImportedPrintf(t *testing.T) {
	for _, symbol := range []string{"printf", "_Z6printfPU3AS2Kcz", "_Z18__spirv_ocl_printfPU3AS2Kcz"} {
		k := withImport(printfKernel("", `%r = OpFunctionCall %u32 %f "%d %s" u32:7 "up"`), symbol, "u32", "%p_constant_u8")
		if got := printed(t, spvtest.Shader(t, k.Assemble(t), vtn.Options{})); got != "7 up=0" {
			t.Errorf("%s: got %q", symbol, got)
		}
	}
}
