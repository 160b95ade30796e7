package exec_test

import (
	"testing"

	"github.com/spv2nir/spv2nir/internal/spvtest"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
)

// pipeKernel has the pipes %from and %to, and a private packet of 4 bytes at %p.
func pipeKernel(tb testing.TB, body string) []byte {
	tb.Helper()
	return withParams(tb, spvtest.Kernel{
		Decls: "%From = OpTypePipe ReadOnly\n%To = OpTypePipe WriteOnly\n%Id = OpTypeReserveId",
		Body:  "%packet = OpVariable %private_u32 Function\n%p = OpPtrCastToGeneric %generic_u32 %packet\n" + body,
	}, "From", "To")
}

// Four work-items each try to pass a packet on. The fourth finds none, and only two fit.
func TestPipesOfTheHost(t *testing.T) {
	module := pipeKernel(t, `
		%read = OpReadPipe %u32 %from %p u32:4 u32:4
		%written = OpWritePipe %u32 %to %p u32:4 u32:4
		%x = OpIAdd %u32 %read %written`+storeMine)
	var from, to exec.Pipe
	produces(t, module, "v4u32:0,0,-1,-2", func() exec.Launch {
		from = exec.Pipe{Packets: ints(5, 6, 7)}
		to = exec.Pipe{Capacity: 3, Packets: ints(4)}
		return oneGroup(4, &from, &to)
	})
	equalInts(t, to.Packets, 4, 5, 6)
	if len(from.Packets) != 0 || from.Capacity != 3 || from.PacketSize != 4 {
		t.Errorf("the emptied pipe is %+v", from)
	}
}

func TestReservationsOnBothEndsOfAPipe(t *testing.T) {
	module := pipeKernel(t, `
		%two = OpReserveReadPipePackets %Id %from u32:2 u32:4 u32:4
		%second = OpReservedReadPipe %u32 %from %two u32:1 %p u32:4 u32:4
		%beyond = OpReservedReadPipe %u32 %from %two u32:2 %p u32:4 u32:4
		%early = OpReserveWritePipePackets %Id %to u32:1 u32:4 u32:4
		%hadRoom = OpIsValidReserveId %bool %early
		%unreserved = OpReservedWritePipe %u32 %to %early u32:0 %p u32:4 u32:4
		OpCommitReadPipe %from %two u32:4 u32:4
		%one = OpReserveWritePipePackets %Id %to u32:1 u32:4 u32:4
		%written = OpReservedWritePipe %u32 %to %one u32:0 %p u32:4 u32:4
		%before = OpGetNumPipePackets %u32 %from u32:4 u32:4
		OpCommitWritePipe %to %one u32:4 u32:4
		%after = OpGetNumPipePackets %u32 %from u32:4 u32:4
		%most = OpGetMaxPipePackets %u32 %to u32:4 u32:4
		%room = OpSelect %u32 %hadRoom u32:1 u32:0
		%r = OpCompositeConstruct %v8u32 %second %beyond %room %unreserved %written %before %after %most`)
	var pipe exec.Pipe
	produces(t, module, "v8u32:0,-1,0,-1,0,1,2,3", func() exec.Launch {
		pipe = exec.Pipe{Packets: ints(5, 6, 7)}
		return oneGroup(1, &pipe, &pipe)
	})
	equalInts(t, pipe.Packets, 7, 6)
}

func TestMisusedPipes(t *testing.T) {
	read := pipeKernel(t, "%r = OpReadPipe %u32 %from %p u32:4 u32:4")
	failsWith(t, errorOf(t, read, &exec.Pipe{PacketSize: 2, Capacity: 1}, exec.Null{}), nir.ErrInvalid, "it uses packets of 4 bytes")
	failsWith(t, errorOf(t, read, &exec.Pipe{Capacity: 1, Packets: ints(1, 2)}, exec.Null{}), nir.ErrInvalid, "8 bytes as up to 1 packets")
	failsWith(t, errorOf(t, read, &exec.Pipe{Capacity: -1}, exec.Null{}), exec.ErrArgument, "cannot have -1 packets")
	failsWith(t, errorOf(t, read, exec.Null{}, exec.Null{}), nir.ErrInvalid, "not a pipe")
	failsWith(t, errorOf(t, read, exec.Queue{}, exec.Null{}), exec.ErrArgument, "not a queue")
	twice := pipeKernel(t, `
		%one = OpReserveReadPipePackets %Id %from u32:1 u32:4 u32:4
		OpCommitReadPipe %from %one u32:4 u32:4
		OpCommitReadPipe %from %one u32:4 u32:4`)
	failsWith(t, errorOf(t, twice, &exec.Pipe{Packets: ints(1)}, exec.Null{}), nir.ErrInvalid, "commits what is not a reservation")
}
