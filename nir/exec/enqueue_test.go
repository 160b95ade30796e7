package exec_test

import (
	"testing"

	"github.com/spv2nir/spv2nir/internal/spvtest"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
)

// parentKernel has the argument %queue, a place %e for an event, a range %three, and a block
// %literal. With that, each work-item of %count adds 1 to the first word of the output, and %square
// squares it by way of local memory.
func parentKernel(tb testing.TB, body string) []byte {
	tb.Helper()
	return withParams(tb, spvtest.Kernel{
		Decls: `%Queue = OpTypeQueue
			%Event = OpTypeDeviceEvent
			%Sizes = OpTypeArray %u64 u32:3
			%Range = OpTypeStruct %u32 %Sizes %Sizes %Sizes
			%Block = OpTypeStruct %global_u32
			%Plain = OpTypeFunction %void %generic_Block
			%WithLocal = OpTypeFunction %void %generic_Block %local_u32
			%null = OpConstantNull %generic_Event
			%noQueue = OpConstantNull %Queue`,
		Funcs: `%count = OpFunction %void None %Plain
			%block1 = OpFunctionParameter %generic_Block
			%start1 = OpLabel
			%captured1 = OpLoad %Block %block1
			%word1 = OpCompositeExtract %global_u32 %captured1 0
			%old = OpAtomicIIncrement %u32 %word1 u32:1 u32:0
			OpReturn
			OpFunctionEnd
			%square = OpFunction %void None %WithLocal
			%block2 = OpFunctionParameter %generic_Block
			%scratch = OpFunctionParameter %local_u32
			%start2 = OpLabel
			%captured2 = OpLoad %Block %block2
			%word2 = OpCompositeExtract %global_u32 %captured2 0
			OpCopyMemory %scratch %word2
			%n = OpLoad %u32 %scratch Volatile
			%product = OpIMul %u32 %n %n
			OpStore %word2 %product
			OpReturn
			OpFunctionEnd`,
		Body: `%literal = OpVariable %private_Block Function
			%events = OpVariable %private_Event Function
			%e = OpPtrCastToGeneric %generic_Event %events
			%first = OpBitcast %global_u32 %out
			%captures = OpCompositeConstruct %Block %first
			OpStore %literal %captures
			%one = OpBuildNDRange %Range u64:1 u64:0 u64:0
			%three = OpBuildNDRange %Range u64:3 u64:0 u64:0
			` + body,
	}, "Queue")
}

// gated enqueues the squaring behind a user event %gate, and only then the counting.
const gated = `
	%gate = OpCreateUserEvent %Event
	OpStore %events %gate
	%marked = OpEnqueueMarker %u32 %queue u32:1 %e %e
	%squared = OpEnqueueKernel %u32 %queue u32:0 %one u32:1 %e %null %square %literal u32:8 u32:8 u32:4
	%default = OpGetDefaultQueue %Queue
	%counted = OpEnqueueKernel %u32 %default u32:0 %three u32:0 %null %null %count %literal u32:8 u32:8
`

func TestEventsOrderChildren(t *testing.T) {
	launch := always(oneGroup(1, exec.Queue{}))
	produces(t, parentKernel(t, `
		%counted = OpEnqueueKernel %u32 %queue u32:0 %three u32:0 %null %e %count %literal u32:8 u32:8
		%squared = OpEnqueueKernel %u32 %queue u32:0 %one u32:1 %e %null %square %literal u32:8 u32:8 u32:4`), "u32:9", launch)
	produces(t, parentKernel(t, gated+"OpSetUserEventStatus %gate u32:0"), "u32:9", launch)
	// A negative status ends the commands that wait for it.
	produces(t, parentKernel(t, gated+"OpSetUserEventStatus %gate u32:-1"), "u32:3", launch)
}

// The codes are CLK_INVALID_QUEUE, CLK_INVALID_NDRANGE, CLK_INVALID_EVENT_WAIT_LIST and CLK_INVALID_ARG_SIZE.
func TestRefusedCommands(t *testing.T) {
	produces(t, parentKernel(t, `
		%huge = OpBuildNDRange %Range u64:0x100000 u64:0x100000 u64:0
		%a = OpEnqueueKernel %u32 %noQueue u32:0 %one u32:0 %null %null %count %literal u32:8 u32:8
		%b = OpEnqueueKernel %u32 %queue u32:0 %huge u32:0 %null %null %count %literal u32:8 u32:8
		%c = OpEnqueueKernel %u32 %queue u32:0 %one u32:1 %null %null %count %literal u32:8 u32:8
		%d = OpEnqueueKernel %u32 %queue u32:0 %one u32:0 %null %null %square %literal u32:8 u32:8 u32:0
		%r = OpCompositeConstruct %v4u32 %a %b %c %d`), "v4u32:-102,-160,-57,-51", always(oneGroup(1, exec.Queue{})))
}

func TestEventsAreCounted(t *testing.T) {
	produces(t, parentKernel(t, `
		%user = OpCreateUserEvent %Event
		OpStore %events %user
		OpRetainEvent %user
		OpReleaseEvent %user
		%kept = OpIsValidEvent %bool %user
		OpReleaseEvent %user
		%gone = OpIsValidEvent %bool %user
		%both = OpCompositeConstruct %v2bool %kept %gone
		%valid = OpSelect %v2u32 %both v2u32:1,1 v2u32:0,0
		%status = OpEnqueueMarker %u32 %queue u32:1 %e %e
		%r = OpCompositeConstruct %v3u32 %valid %status`), "v3u32:1,0,-57", always(oneGroup(1, exec.Queue{})))
}

func TestMisusedEvents(t *testing.T) {
	const settled = gated + "OpSetUserEventStatus %gate u32:0\n"
	for body, text := range map[string]string{
		gated: "2 enqueued commands wait for an event that never completes",
		settled + "OpSetUserEventStatus %gate u32:0":          "not a user event, or has one",
		settled + "OpReleaseEvent %gate\nOpRetainEvent %gate": "has been released",
	} {
		failsWith(t, errorOf(t, parentKernel(t, body), exec.Queue{}), nir.ErrInvalid, text)
	}
	failsWith(t, errorOf(t, parentKernel(t, ""), new(exec.Pipe)), exec.ErrArgument, "not a pipe")
}
