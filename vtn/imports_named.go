package vtn

import (
	"slices"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// A namedInstruction is a built-in whose arguments are the operands of one instruction.
type namedInstruction struct {
	name  string
	op    spirv.Op
	scope nir.Scope // the first operand, if the instruction has one
}

var namedInstructions = [...]namedInstruction{
	{"bit_reverse", spirv.OpBitReverse, nir.ScopeNone},
	{"bitfield_insert", spirv.OpBitFieldInsert, nir.ScopeNone},
	{"bitfield_extract_signed", spirv.OpBitFieldSExtract, nir.ScopeNone},
	{"bitfield_extract_unsigned", spirv.OpBitFieldUExtract, nir.ScopeNone},

	{"work_group_all", spirv.OpGroupAll, nir.ScopeWorkgroup},
	{"work_group_any", spirv.OpGroupAny, nir.ScopeWorkgroup},
	{"wait_group_events", spirv.OpGroupWaitEvents, nir.ScopeWorkgroup},
	{"sub_group_all", spirv.OpGroupAll, nir.ScopeSubgroup},
	{"sub_group_any", spirv.OpGroupAny, nir.ScopeSubgroup},
	{"sub_group_broadcast", spirv.OpGroupBroadcast, nir.ScopeSubgroup},
	{"sub_group_elect", spirv.OpGroupNonUniformElect, nir.ScopeSubgroup},
	{"sub_group_non_uniform_all", spirv.OpGroupNonUniformAll, nir.ScopeSubgroup},
	{"sub_group_non_uniform_any", spirv.OpGroupNonUniformAny, nir.ScopeSubgroup},
	{"sub_group_non_uniform_all_equal", spirv.OpGroupNonUniformAllEqual, nir.ScopeSubgroup},
	{"sub_group_non_uniform_broadcast", spirv.OpGroupNonUniformBroadcast, nir.ScopeSubgroup},
	{"sub_group_broadcast_first", spirv.OpGroupNonUniformBroadcastFirst, nir.ScopeSubgroup},
	{"sub_group_ballot", spirv.OpGroupNonUniformBallot, nir.ScopeSubgroup},
	{"sub_group_inverse_ballot", spirv.OpGroupNonUniformInverseBallot, nir.ScopeSubgroup},
	{"sub_group_ballot_bit_extract", spirv.OpGroupNonUniformBallotBitExtract, nir.ScopeSubgroup},
	{"sub_group_ballot_find_lsb", spirv.OpGroupNonUniformBallotFindLSB, nir.ScopeSubgroup},
	{"sub_group_ballot_find_msb", spirv.OpGroupNonUniformBallotFindMSB, nir.ScopeSubgroup},
	{"sub_group_shuffle", spirv.OpGroupNonUniformShuffle, nir.ScopeSubgroup},
	{"sub_group_shuffle_xor", spirv.OpGroupNonUniformShuffleXor, nir.ScopeSubgroup},
	{"sub_group_shuffle_up", spirv.OpGroupNonUniformShuffleUp, nir.ScopeSubgroup},
	{"sub_group_shuffle_down", spirv.OpGroupNonUniformShuffleDown, nir.ScopeSubgroup},
	{"sub_group_rotate", spirv.OpGroupNonUniformRotateKHR, nir.ScopeSubgroup},
	{"sub_group_clustered_rotate", spirv.OpGroupNonUniformRotateKHR, nir.ScopeSubgroup},

	{"intel_sub_group_broadcast", spirv.OpGroupBroadcast, nir.ScopeSubgroup},
	{"intel_sub_group_shuffle", spirv.OpSubgroupShuffleINTEL, nir.ScopeNone},
	{"intel_sub_group_shuffle_xor", spirv.OpSubgroupShuffleXorINTEL, nir.ScopeNone},
	{"intel_sub_group_shuffle_up", spirv.OpSubgroupShuffleUpINTEL, nir.ScopeNone},
	{"intel_sub_group_shuffle_down", spirv.OpSubgroupShuffleDownINTEL, nir.ScopeNone},

	{"get_image_num_mip_levels", spirv.OpImageQueryLevels, nir.ScopeNone},
	{"get_image_num_samples", spirv.OpImageQuerySamples, nir.ScopeNone},

	{"get_default_queue", spirv.OpGetDefaultQueue, nir.ScopeNone},
	{"enqueue_marker", spirv.OpEnqueueMarker, nir.ScopeNone},
	{"create_user_event", spirv.OpCreateUserEvent, nir.ScopeNone},
	{"retain_event", spirv.OpRetainEvent, nir.ScopeNone},
	{"release_event", spirv.OpReleaseEvent, nir.ScopeNone},
	{"is_valid_event", spirv.OpIsValidEvent, nir.ScopeNone},
	{"set_user_event_status", spirv.OpSetUserEventStatus, nir.ScopeNone},
	{"capture_event_profiling_info", spirv.OpCaptureEventProfilingInfo, nir.ScopeNone},

	// Clang adds the size and the alignment of a packet to the arguments of a pipe's functions.
	{"is_valid_reserve_id", spirv.OpIsValidReserveId, nir.ScopeNone},
	{"__read_pipe_2", spirv.OpReadPipe, nir.ScopeNone},
	{"__write_pipe_2", spirv.OpWritePipe, nir.ScopeNone},
	{"__read_pipe_4", spirv.OpReservedReadPipe, nir.ScopeNone},
	{"__write_pipe_4", spirv.OpReservedWritePipe, nir.ScopeNone},
	{"__reserve_read_pipe", spirv.OpReserveReadPipePackets, nir.ScopeNone},
	{"__reserve_write_pipe", spirv.OpReserveWritePipePackets, nir.ScopeNone},
	{"__commit_read_pipe", spirv.OpCommitReadPipe, nir.ScopeNone},
	{"__commit_write_pipe", spirv.OpCommitWritePipe, nir.ScopeNone},
	{"__get_pipe_num_packets_ro", spirv.OpGetNumPipePackets, nir.ScopeNone},
	{"__get_pipe_num_packets_wo", spirv.OpGetNumPipePackets, nir.ScopeNone},
	{"__get_pipe_max_packets_ro", spirv.OpGetMaxPipePackets, nir.ScopeNone},
	{"__get_pipe_max_packets_wo", spirv.OpGetMaxPipePackets, nir.ScopeNone},
	{"__work_group_reserve_read_pipe", spirv.OpGroupReserveReadPipePackets, nir.ScopeWorkgroup},
	{"__work_group_reserve_write_pipe", spirv.OpGroupReserveWritePipePackets, nir.ScopeWorkgroup},
	{"__work_group_commit_read_pipe", spirv.OpGroupCommitReadPipe, nir.ScopeWorkgroup},
	{"__work_group_commit_write_pipe", spirv.OpGroupCommitWritePipe, nir.ScopeWorkgroup},
	{"__sub_group_reserve_read_pipe", spirv.OpGroupReserveReadPipePackets, nir.ScopeSubgroup},
	{"__sub_group_reserve_write_pipe", spirv.OpGroupReserveWritePipePackets, nir.ScopeSubgroup},
	{"__sub_group_commit_read_pipe", spirv.OpGroupCommitReadPipe, nir.ScopeSubgroup},
	{"__sub_group_commit_write_pipe", spirv.OpGroupCommitWritePipe, nir.ScopeSubgroup},
}

func (c importedCall) named() bool {
	i := slices.IndexFunc(namedInstructions[:], func(row namedInstruction) bool { return row.name == c.Name })
	// A name that is neither mangled nor reserved belongs to the program.
	if i < 0 || !c.mangled && c.Name[0] != '_' {
		return false
	}
	row := namedInstructions[i]
	if row.scope == nir.ScopeNone {
		return c.translateAs(row.op, c.args...)
	}
	return c.translateInScope(row.scope, row.op, c.args...)
}
