package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

func (d *declarer) opTypePipe(spirv.TypePipe)               { d.defineOpaque("pipe_t", 1) }
func (d *declarer) opTypeReserveId(spirv.TypeReserveId)     { d.defineOpaque("reserve_id_t", 1) } //nolint:revive // the opcode's name
func (d *declarer) opTypePipeStorage(spirv.TypePipeStorage) { d.defineOpaque("pipe_storage_t", 1) }

func (d *declarer) opConstantPipeStorage(spirv.ConstantPipeStorage) { d.deferToUse() }

func (t *translator) opConstantPipeStorage(in spirv.ConstantPipeStorage) {
	const most = 1 << 30
	if in.PacketSize()-1 >= most || in.Capacity()-1 >= most {
		panic(invalidf("a pipe cannot hold %d packets of %d bytes", in.Capacity(), in.PacketSize()))
	}
	t.define(t.b.PipeStorage(int(in.Result()), int(in.PacketSize()), int(in.Capacity()), alignment(uint64(in.PacketAlignment()))))
}

func (t *translator) opCreatePipeFromPipeStorage(in spirv.CreatePipeFromPipeStorage) {
	t.define(t.value(in.PipeStorage()))
}

// A directRule translates an instruction to an intrinsic that has the same operands in the same order.
type directRule struct {
	from spirv.Op
	to   nir.Op
}

//vtn:dispatch translator.directIntrinsic
var pipeRules = [...]directRule{
	{spirv.OpReadPipe, nir.ReadPipe},
	{spirv.OpWritePipe, nir.WritePipe},
	{spirv.OpReservedReadPipe, nir.ReservedReadPipe},
	{spirv.OpReservedWritePipe, nir.ReservedWritePipe},
	{spirv.OpReserveReadPipePackets, nir.ReserveReadPipe},
	{spirv.OpReserveWritePipePackets, nir.ReserveWritePipe},
	{spirv.OpCommitReadPipe, nir.CommitReadPipe},
	{spirv.OpCommitWritePipe, nir.CommitWritePipe},
	{spirv.OpIsValidReserveId, nir.IsValidReservation},
	{spirv.OpGetNumPipePackets, nir.PipePackets},
	{spirv.OpGetMaxPipePackets, nir.PipeCapacity},
}

func (t *translator) directIntrinsic(in spirv.Inst, rule *directRule) {
	switch v := t.b.Intrinsic(rule.to, nir.Shape{}, t.sourcesFor(rule.to, spirv.IDs(in.Operands()))...); {
	case v.Bits() == 1:
		t.defineTruth(v)
	case v.Bits() != 0:
		t.define(v)
	}
}

func (t *translator) sourcesFor(op nir.Op, ids []spirv.ID) []nir.Value {
	srcs := make([]nir.Value, len(ids))
	for i, id := range ids {
		if op.SrcClass(i) == nir.ClassDeref {
			srcs[i] = t.pointer(id)
		} else {
			srcs[i] = t.value(id)
		}
	}
	return srcs
}

//vtn:dispatch translator.groupReserve
var groupReserveRules = [...]directRule{
	{spirv.OpGroupReserveReadPipePackets, nir.ReserveReadPipe},
	{spirv.OpGroupReserveWritePipePackets, nir.ReserveWritePipe},
}

// One work-item reserves for its whole group.
func (t *translator) groupReserve(in spirv.Inst, rule *directRule) {
	scope, ids := t.groupOperands(in, rule.to.NumSrcs())
	b, srcs := t.b, t.sourcesFor(rule.to, ids)
	reservation := b.If(b.Elect(scope),
		func() nir.Value { return b.Intrinsic(rule.to, nir.Shape{}, srcs...) },
		func() nir.Value { return b.ImmAddress(0) })
	t.define(b.ReadFirstInvocation(reservation, scope))
}

//vtn:dispatch translator.groupCommit
var groupCommitRules = [...]directRule{
	{spirv.OpGroupCommitReadPipe, nir.CommitReadPipe},
	{spirv.OpGroupCommitWritePipe, nir.CommitWritePipe},
}

// One work-item commits, once all are done with the packets.
func (t *translator) groupCommit(in spirv.Inst, rule *directRule) {
	scope, ids := t.groupOperands(in, rule.to.NumSrcs())
	b, srcs := t.b, t.sourcesFor(rule.to, ids)
	t.barrier(scope, ordering{scope, nir.SemanticsAcquire | nir.SemanticsRelease, nir.ModeGlobal})
	b.If(b.Elect(scope), func() nir.Value { return b.Intrinsic(rule.to, nir.Shape{}, srcs...) }, nil)
}
