package optable

var (
	storageID  = &Index{Name: "StorageID", Text: "storage_id", Doc: "the number that tells v's pipe from the program's others."}
	packetSize = &Index{Name: "PacketSize", Text: "packet_size", Doc: "the bytes in each packet of v's pipe."}
	capacity   = &Index{Name: "Capacity", Text: "capacity", Doc: "the most packets that v's pipe holds."}
)

// A pipe and a reservation are handles. A status is 0, or negative for a failure.
var _ = family(Family{Name: "pipe", Needs: "FeaturePipes", Indices: indices(storageID, packetSize, capacity), Ops: []Op{
	pipeOp("ReadPipe", "read_pipe", "takes the next packet, and is a status.", int32Of(""), derefOf("packet")),
	pipeOp("WritePipe", "write_pipe", "adds a packet, and is a status.", int32Of(""), derefOf("packet")),
	pipeOp("ReserveReadPipe", "reserve_read_pipe", "reserves the next count packets.", addressOf(""), int32Of("count")),
	pipeOp("ReserveWritePipe", "reserve_write_pipe", "reserves room for count packets.", addressOf(""), int32Of("count")),
	pipeOp("ReservedReadPipe", "reserved_read_pipe", "reads one packet of a reservation, and is a status.",
		int32Of(""), addressOf("reservation"), int32Of("index"), derefOf("packet")),
	pipeOp("ReservedWritePipe", "reserved_write_pipe", "writes one packet of a reservation, and is a status.",
		int32Of(""), addressOf("reservation"), int32Of("index"), derefOf("packet")),
	pipeOp("CommitReadPipe", "commit_read_pipe", "frees the packets of a reservation.", Operand{}, addressOf("reservation")),
	pipeOp("CommitWritePipe", "commit_write_pipe", "makes the packets of a reservation readable.", Operand{}, addressOf("reservation")),
	pipeOp("PipePackets", "pipe_num_packets", "is the number of packets that the pipe holds.", int32Of("")),
	pipeOp("PipeCapacity", "pipe_max_packets", "is the most packets that the pipe can hold.", int32Of("")),
	{
		Name: "IsValidReservation", Text: "is_valid_reserve_id", Doc: "reports whether reserving has succeeded.",
		Traits: Removable, Srcs: srcs(addressOf("reservation")), Result: boolOf("").lanes(1),
	},
	{
		Name: "PipeStorage", Text: "pipe_storage", Doc: "is a pipe that belongs to the program, and starts empty.",
		Traits: Pure, Result: addressOf(""), Indices: indices(storageID, packetSize, capacity, align),
	},
}})

// pipeOp puts the pipe first among the sources, and the size and alignment of a packet last.
func pipeOp(name, text, doc string, result Operand, sources ...Operand) Op {
	sources = append(append(srcs(addressOf("pipe")), sources...), int32Of("size"), int32Of("align"))
	return Op{Name: name, Text: text, Doc: doc, Srcs: sources, Result: result}
}
