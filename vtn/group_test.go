package vtn_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/internal/spvtest"
	"github.com/spv2nir/spv2nir/nir/exec"
	"github.com/spv2nir/spv2nir/vtn"
)

// expectGroups checks each line "INSTRUCTION => RESULTS" in a work-group of two sub-groups of four.
// The work-item's index is %i, and %x, %f and %odd are 3, -1, 4, 1, 5, 9, 2, 6 as integers, as floats
// and whether they are odd. After "SKIP; " the work-item of that index does not take part.
func expectGroups(t *testing.T, lines ...string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(strings.Join(lines, "\n"))) {
		line = strings.TrimSpace(line)
		t.Run(line, func(t *testing.T) {
			inst, want, _ := strings.Cut(line, " => ")
			skip, rest, ok := strings.Cut(inst, "; ")
			if !ok {
				skip, rest = "99", inst
			}
			op, operands, _ := strings.Cut(rest, " ")
			typ, _, _ := strings.Cut(strings.TrimPrefix(want, "v8"), ":")
			k := spvtest.Kernel{
				Notes: "OpDecorate %index BuiltIn LocalInvocationIndex",
				Decls: "%In = OpTypePointer Input %u32\n%index = OpVariable %In Input",
				Body: fmt.Sprintf(`
					%%i = OpLoad %%u32 %%index
					%%x = OpVectorExtractDynamic %%u32 v8u32:3,-1,4,1,5,9,2,6 %%i
					%%f = OpConvertSToF %%f32 %%x
					%%low = OpBitwiseAnd %%u32 %%x u32:1
					%%odd = OpIEqual %%bool %%low u32:1
					%%skip = OpIEqual %%bool %%i u32:%s
					OpBranchConditional %%skip %%end %%work
					%%work = OpLabel
					%%v = %s %%%s %s
					%%all = OpBitcast %%global_%[3]s %%out
					%%own = OpPtrAccessChain %%global_%[3]s %%all %%i
					OpStore %%own %%v
					OpBranch %%end
					%%end = OpLabel`, skip, op, typ, operands),
			}
			k.Expect(t, vtn.Options{}, exec.Launch{Global: []uint64{4, 2}, Local: []uint64{4, 2}, SubgroupSize: 4}, want)
		})
	}
}

// The scope u32:2 is the work-group, and u32:3 the sub-group.
func TestReductions(t *testing.T) {
	for _, c := range []struct{ ops, operand, want string }{
		{"OpGroupIAdd OpGroupNonUniformIAdd OpGroupIAddNonUniformAMD", "%x", "u32:0,3,2,6,0,5,14,16"},
		{"OpGroupFAdd OpGroupNonUniformFAdd OpGroupFAddNonUniformAMD", "%f", "f32:0,3,2,6,0,5,14,16"},
		{"OpGroupIMulKHR OpGroupNonUniformIMul", "%x", "u32:1,3,-3,-12,1,5,45,90"},
		{"OpGroupFMulKHR OpGroupNonUniformFMul", "%f", "f32:1,3,-3,-12,1,5,45,90"},
		{"OpGroupSMin OpGroupNonUniformSMin OpGroupSMinNonUniformAMD", "%x", "u32:0x7fffffff,3,-1,-1,0x7fffffff,5,5,2"},
		{"OpGroupUMin OpGroupNonUniformUMin OpGroupUMinNonUniformAMD", "%x", "u32:-1,3,3,3,-1,5,5,2"},
		{"OpGroupFMin OpGroupNonUniformFMin OpGroupFMinNonUniformAMD", "%f", "f32:inf,3,-1,-1,inf,5,5,2"},
		{"OpGroupSMax OpGroupNonUniformSMax OpGroupSMaxNonUniformAMD", "%x", "u32:0x80000000,3,3,4,0x80000000,5,9,9"},
		{"OpGroupUMax OpGroupNonUniformUMax OpGroupUMaxNonUniformAMD", "%x", "u32:0,3,-1,-1,0,5,9,9"},
		{"OpGroupFMax OpGroupNonUniformFMax OpGroupFMaxNonUniformAMD", "%f", "f32:-inf,3,3,4,-inf,5,9,9"},
		{"OpGroupBitwiseAndKHR OpGroupNonUniformBitwiseAnd", "%x", "u32:-1,3,3,0,-1,5,1,0"},
		{"OpGroupBitwiseOrKHR OpGroupNonUniformBitwiseOr", "%x", "u32:0,3,-1,-1,0,5,13,15"},
		{"OpGroupBitwiseXorKHR OpGroupNonUniformBitwiseXor", "%x", "u32:0,3,-4,-8,0,5,12,14"},
		{"OpGroupLogicalAndKHR OpGroupNonUniformLogicalAnd", "%odd", "bool:1,1,1,0,1,1,1,0"},
		{"OpGroupLogicalOrKHR OpGroupNonUniformLogicalOr", "%odd", "bool:0,1,1,1,0,1,1,1"},
		{"OpGroupLogicalXorKHR OpGroupNonUniformLogicalXor", "%odd", "bool:0,1,0,0,0,1,0,0"},
	} {
		for op := range strings.FieldsSeq(c.ops) {
			expectGroups(t, op+" u32:3 ExclusiveScan "+c.operand+" => v8"+c.want)
		}
	}
	expectGroups(t, `
		OpGroupIAdd u32:2 Reduce %x => v8u32:29,29,29,29,29,29,29,29
		OpGroupSMax u32:2 InclusiveScan %x => v8u32:3,3,4,4,5,9,9,9
		OpGroupNonUniformIAdd u32:3 ClusteredReduce %x u32:2 => v8u32:2,2,5,5,14,14,8,8
		0; OpGroupNonUniformIAdd u32:3 Reduce %x => v8u32:0,4,4,4,22,22,22,22
		5; OpGroupNonUniformIAdd u32:3 InclusiveScan %x => v8u32:3,2,6,7,5,0,7,13`)
}

func TestVotesAndBroadcasts(t *testing.T) {
	expectGroups(t, `
		OpGroupAll u32:2 %odd => v8bool:0,0,0,0,0,0,0,0
		OpGroupAny u32:2 %skip => v8bool:0,0,0,0,0,0,0,0
		OpGroupAny u32:2 %low => v8u32:1,1,1,1,1,1,1,1
		2; OpGroupNonUniformAll u32:3 %odd => v8bool:1,1,0,1,0,0,0,0
		2; OpSubgroupAllKHR %odd => v8bool:1,1,0,1,0,0,0,0
		2; OpGroupNonUniformQuadAllKHR %odd => v8bool:1,1,0,1,0,0,0,0
		OpGroupNonUniformAny u32:3 %odd => v8bool:1,1,1,1,1,1,1,1
		OpSubgroupAnyKHR %odd => v8bool:1,1,1,1,1,1,1,1
		OpGroupNonUniformQuadAnyKHR %odd => v8bool:1,1,1,1,1,1,1,1
		2; OpGroupNonUniformAllEqual u32:3 %low => v8bool:1,1,0,1,0,0,0,0
		OpSubgroupAllEqualKHR f32:nan => v8bool:0,0,0,0,0,0,0,0
		4; OpGroupNonUniformElect u32:3 => v8bool:1,0,0,0,0,1,0,0
		0; OpGroupNonUniformBroadcastFirst u32:3 %x => v8u32:0,-1,-1,-1,5,5,5,5
		OpSubgroupFirstInvocationKHR %x => v8u32:3,3,3,3,5,5,5,5
		OpGroupBroadcast u32:2 %x v2u64:1,1 => v8u32:9,9,9,9,9,9,9,9
		OpGroupNonUniformBroadcast u32:3 %f u32:2 => v8f32:4,4,4,4,2,2,2,2
		OpSubgroupReadInvocationKHR %x u32:3 => v8u32:1,1,1,1,6,6,6,6`)
}

func TestShufflesAndBallots(t *testing.T) {
	expectGroups(t, `
		OpGroupNonUniformShuffle u32:3 %x %low => v8u32:-1,-1,3,-1,9,9,5,5
		OpSubgroupShuffleINTEL %x %low => v8u32:-1,-1,3,-1,9,9,5,5
		OpGroupNonUniformShuffleXor u32:3 %x u32:3 => v8u32:1,4,-1,3,6,2,9,5
		OpSubgroupShuffleXorINTEL %x u32:1 => v8u32:-1,3,1,4,9,5,6,2
		OpGroupNonUniformShuffleUp u32:3 %x u32:1 => v8u32:0,3,-1,4,0,5,9,2
		OpGroupNonUniformShuffleDown u32:3 %x u32:1 => v8u32:-1,4,1,0,9,2,6,0
		OpSubgroupShuffleDownINTEL %x %i u32:3 => v8u32:1,0,1,2,6,4,5,6
		OpSubgroupShuffleUpINTEL %i %x u32:1 => v8u32:3,3,-1,4,7,5,9,2
		OpGroupNonUniformQuadBroadcast u32:3 %x u32:1 => v8u32:-1,-1,-1,-1,9,9,9,9
		OpGroupNonUniformQuadSwap u32:3 %x u32:1 => v8u32:4,1,3,-1,2,6,5,9
		OpGroupNonUniformRotateKHR u32:3 %x u32:1 => v8u32:-1,4,1,3,9,2,6,5
		OpGroupNonUniformRotateKHR u32:3 %x u32:3 u32:2 => v8u32:-1,3,1,4,9,5,6,2
		OpGroupNonUniformInverseBallot u32:3 v4u32:6,0,0,0 => v8bool:0,1,1,0,0,1,1,0
		OpGroupNonUniformBallotBitExtract u32:3 v4u32:2,0,0,0 %low => v8bool:1,1,0,1,1,1,0,0
		OpGroupNonUniformBallotBitCount u32:3 Reduce v4u32:0xfd,1,1,1 => v8u32:3,3,3,3,3,3,3,3
		OpGroupNonUniformBallotBitCount u32:3 InclusiveScan v4u32:13,0,0,0 => v8u32:1,1,2,3,1,1,2,3
		OpGroupNonUniformBallotBitCount u32:3 ExclusiveScan v4u32:13,0,0,0 => v8u32:0,1,1,2,0,1,1,2
		OpGroupNonUniformBallotFindLSB u32:3 v4u32:6,1,0,0 => v8u8:1,1,1,1,1,1,1,1
		OpGroupNonUniformBallotFindMSB u32:3 v4u32:0x16,1,0,0 => v8u8:2,2,2,2,2,2,2,2`,
		"0; OpGroupNonUniformBallot u32:3 %odd => v4u32:0,0,0,0"+strings.Repeat(" v4u32:10,0,0,0", 3)+strings.Repeat(" v4u32:3,0,0,0", 4),
		"OpSubgroupBallotKHR %odd =>"+strings.Repeat(" v4u32:11,0,0,0", 4)+strings.Repeat(" v4u32:3,0,0,0", 4))
}
