package exec_test

import (
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/internal/spvtest"
)

// Six work-items make a sub-group of four and one of two. Each has %n, which is 3, 1, 4, 1, 5, 9,
// and %f, the same as a float. Scope 2 is the work-group and 3 the sub-group.
func TestGroupsWithAPartialSubgroup(t *testing.T) {
	const cases = `
		OpGroupIAdd %u32 u32:2 Reduce %n => v6u32:23,23,23,23,23,23
		OpGroupIAdd %u32 u32:2 ExclusiveScan %n => v6u32:0,3,4,8,9,14
		OpGroupNonUniformIAdd %u32 u32:3 InclusiveScan %n => v6u32:3,4,8,9,5,14
		OpGroupNonUniformIAdd %u32 u32:3 ClusteredReduce %n u32:2 => v6u32:4,4,5,5,14,14
		OpGroupNonUniformIMul %u32 u32:3 ExclusiveScan %n => v6u32:1,3,3,12,1,5
		OpGroupNonUniformUMin %u32 u32:3 ExclusiveScan %n => v6u32:-1,3,1,1,-1,5
		OpGroupNonUniformSMin %u32 u32:3 ExclusiveScan %n => v6u32:0x7fffffff,3,1,1,0x7fffffff,5
		OpGroupNonUniformSMax %u32 u32:3 ExclusiveScan %n => v6u32:0x80000000,3,3,4,0x80000000,5
		OpGroupNonUniformFMul %f32 u32:3 ExclusiveScan %f => v6f32:1,3,3,12,1,5
		OpGroupNonUniformFMin %f32 u32:3 ExclusiveScan %f => v6f32:inf,3,1,1,inf,5
		OpGroupNonUniformFMax %f32 u32:3 ExclusiveScan %f => v6f32:-inf,3,3,4,-inf,5
		OpGroupNonUniformBroadcastFirst %u32 u32:3 %n => v6u32:3,3,3,3,5,5
		OpGroupNonUniformShuffleXor %u32 u32:3 %n u32:1 => v6u32:1,3,1,4,9,5
		OpGroupBroadcast %u32 u32:2 %n u32:5 => v6u32:9,9,9,9,9,9
		OpSelect %u32 %elected %n u32:0 => v6u32:3,0,0,0,5,0
		OpCompositeExtract %u32 %ballot 0 => v6u32:5,5,5,5,3,3`
	launch := oneGroup(6)
	launch.SubgroupSize = 4
	for line := range strings.Lines(strings.TrimSpace(cases)) {
		inst, want, _ := strings.Cut(strings.TrimSpace(line), " => ")
		t.Run(inst, func(t *testing.T) {
			produces(t, withParams(t, spvtest.Kernel{Body: `
				%n = OpVectorExtractDynamic %u32 v8u32:3,1,4,1,5,9,0,0 %i
				%f = OpConvertUToF %f32 %n
				%large = OpUGreaterThan %bool %n u32:2
				%ballot = OpGroupNonUniformBallot %v4u32 u32:3 %large
				%elected = OpGroupNonUniformElect %bool u32:3
				%x = ` + inst + storeMine}), want, always(launch))
		})
	}
}

// The first sub-group runs first, so it can read what the second writes only by waiting for it.
func TestNamedBarrierPassesOnAWrite(t *testing.T) {
	launch := oneGroup(4)
	launch.SubgroupSize = 2
	produces(t, withParams(t, spvtest.Kernel{
		Decls: "%Named = OpTypeNamedBarrier\n%note = OpVariable %local_u32 Workgroup",
		Body: `%barrier = OpNamedBarrierInitialize %Named u32:2
			%reads = OpULessThan %bool %i u32:2
			OpBranchConditional %reads %reader %writer
			%reader = OpLabel
			OpMemoryNamedBarrier %barrier u32:2 u32:0x108
			%x = OpLoad %u32 %note` + storeMine + `
			OpReturn
			%writer = OpLabel
			%old = OpAtomicIAdd %u32 %note u32:2 u32:0 %i
			OpMemoryNamedBarrier %barrier u32:2 u32:0x108`,
	}), "v4u32:5,5,0,0", always(launch))
}

func TestClocksAdvance(t *testing.T) {
	for _, scope := range []string{"u32:1", "u32:3"} {
		produces(t, withParams(t, spvtest.Kernel{Body: `
			%before = OpReadClockKHR %u64 ` + scope + `
			%after = OpReadClockKHR %u64 ` + scope + `
			%later = OpULessThan %bool %before %after
			%x = OpSelect %u32 %later u32:1 u32:0` + storeMine}), "v2u32:1,1", always(oneGroup(2)))
	}
}
