package exec

import (
	"math"

	"github.com/spv2nir/spv2nir/nir"
)

// A Pipe is a queue of packets, which a kernel reads and writes in place. Work-groups that share
// one run one after the other, so that the order of its packets does not depend on timing.
type Pipe struct {
	// PacketSize is in bytes. If 0, it is set to what the kernel first uses.
	PacketSize int64
	// Capacity is the most packets that it holds. If 0, it is set to those that it starts with.
	Capacity int64
	// Packets are those that can be read, the oldest first.
	Packets []byte
}

func (p *Pipe) bind(r *run, to parameter) error {
	if to.typ.Kind() != nir.KindOpaque || to.typ.Name() != "pipe_t" {
		return to.mismatch("a pipe")
	}
	if p.PacketSize < 0 || p.PacketSize > math.MaxUint32 || p.Capacity < 0 || p.Capacity > math.MaxUint32 {
		return errorf(ErrArgument, "%s cannot have %d packets of %d bytes", to.name, p.Capacity, p.PacketSize)
	}
	to.set(r.pipeHandle(p, to.name))
	return nil
}

// An openPipe is a Pipe during one run.
type openPipe struct {
	*Pipe
	name     string
	reserved int64          // packets that take room, but cannot be read
	writes   []*reservation // not readable yet, the oldest first
}

type reservation struct {
	pipe    *openPipe
	packets []byte
	writing intent
	done    bool
}

// pipes is the state of a run's pipes.
type pipes struct {
	handles map[*Pipe]uint64 // a kernel may be given both ends of one
	stored  map[int]*Pipe
}

func (r *run) pipeHandle(p *Pipe, name string) uint64 {
	all := stateOf[pipes](&r.state)
	if all.handles == nil {
		all.handles = map[*Pipe]uint64{}
		r.launch.Jobs = 1
	}
	if all.handles[p] == 0 {
		all.handles[p] = r.newHandle(&openPipe{Pipe: p, name: name})
	}
	return all.handles[p]
}

// pipeFailed is the status of a read or write that could not be done.
const pipeFailed = math.MaxUint32

func pipeHandlers(t *handlerTable) {
	t[nir.ReadPipe] = transferPacket(reading)
	t[nir.WritePipe] = transferPacket(writing)
	t[nir.ReserveReadPipe] = reservePackets(reading)
	t[nir.ReserveWritePipe] = reservePackets(writing)
	t[nir.ReservedReadPipe] = transferReserved(reading)
	t[nir.ReservedWritePipe] = transferReserved(writing)
	t[nir.CommitReadPipe] = commitPackets(reading)
	t[nir.CommitWritePipe] = commitPackets(writing)
	t[nir.PipePackets] = queryPipe((*openPipe).readable)
	t[nir.PipeCapacity] = queryPipe(func(p *openPipe) int64 { return p.Capacity })
	t[nir.PipeStorage] = decodePipeStorage
	t[nir.IsValidReservation] = func(d *decoder, v nir.Value) {
		handle := d.src(v, 0)
		d.inTurn(v, func(w *worker, i uint16) (uint64, error) {
			_, ok := objectOf[*reservation](w.run, w.col(handle)[i])
			return truth(ok), nil
		})
	}
}

// inTurn emits a step that gives each work-item its result of v, if there is one, under the device's lock.
func (d *decoder) inTurn(v nir.Value, do func(w *worker, item uint16) (uint64, error)) {
	dest, mask := d.temp(), laneMask(v)
	if mask != 0 {
		d.define(v, dest)
	}
	d.emit(atomically(func(w *worker, on items) error {
		for _, i := range on {
			result, err := do(w, i)
			if err != nil {
				return err
			}
			w.col(dest)[i] = result & mask
		}
		return nil
	}))
}

// onPipe is inTurn for an instruction whose sources begin with a pipe and end with a packet's size and alignment.
func (d *decoder) onPipe(v nir.Value, do func(w *worker, item uint16, p *openPipe) (uint64, error)) {
	handle, size := d.src(v, 0), d.lane(lastSrc(v, 2), 0)
	d.inTurn(v, func(w *worker, i uint16) (uint64, error) {
		p, ok := objectOf[*openPipe](w.run, w.col(handle)[i])
		if !ok {
			return 0, w.fault(i, "it uses a handle that is not a pipe")
		}
		if size := int64(w.col(size)[i]); !p.fits(size) {
			return 0, w.fault(i, "it uses packets of %d bytes, but %s holds %d bytes as up to %d packets of %d",
				size, p.name, len(p.Packets), p.Capacity, p.PacketSize)
		}
		return do(w, i, p)
	})
}

// fits settles what was left open, and reports whether the pipe consists of packets of that size.
func (p *openPipe) fits(size int64) bool {
	if p.PacketSize == 0 {
		p.PacketSize = size
	}
	if size == 0 || size != p.PacketSize || int64(len(p.Packets))%size != 0 {
		return false
	}
	if p.Capacity == 0 {
		p.Capacity = p.readable()
	}
	return p.readable() <= p.Capacity
}

func (p *openPipe) readable() int64 { return int64(len(p.Packets)) / p.PacketSize }

// reserve returns nil if the pipe does not have so many packets, or room for them.
func (p *openPipe) reserve(r *run, count int64, does intent) (*reservation, error) {
	const overhead = 128
	available := p.readable()
	if does == writing {
		available = p.Capacity - available - p.reserved
	}
	if count == 0 || count > available {
		return nil, nil
	}
	size := count * p.PacketSize
	if err := r.reserve(max(size, size+overhead), p.name); err != nil {
		return nil, err
	}
	res := &reservation{pipe: p, writing: does}
	p.reserved += count
	if does == writing {
		res.packets = make([]byte, size)
		p.writes = append(p.writes, res)
	} else {
		res.packets = p.Packets[:size]
		p.Packets = p.Packets[size:]
	}
	return res, nil
}

// commit ends a reservation. Written packets become readable in the order in which they were reserved.
func (res *reservation) commit() {
	p := res.pipe
	res.done = true
	if res.writing == reading {
		p.reserved -= int64(len(res.packets)) / p.PacketSize
	}
	for ; len(p.writes) > 0 && p.writes[0].done; p.writes = p.writes[1:] {
		p.Packets = append(p.Packets, p.writes[0].packets...)
		p.reserved -= int64(len(p.writes[0].packets)) / p.PacketSize
	}
}

// transfer copies one packet between a reservation and memory.
func (res *reservation) transfer(w *worker, item uint16, index uint64, memory *pointer) (status uint64, err error) {
	size := uint64(res.pipe.PacketSize)
	if index >= uint64(len(res.packets))/size {
		return pipeFailed, nil
	}
	packet := res.packets[index*size:][:size]
	data, err := memory.bytes(w, item, 0, size, !res.writing)
	if res.writing {
		copy(packet, data)
	} else {
		copy(data, packet)
	}
	return 0, err
}

func transferPacket(does intent) handler {
	return func(d *decoder, v nir.Value) {
		memory := d.pointer(v.Src(1))
		d.onPipe(v, func(w *worker, i uint16, p *openPipe) (uint64, error) {
			res, err := p.reserve(w.run, 1, does)
			if res == nil {
				return pipeFailed, err
			}
			defer res.commit()
			return res.transfer(w, i, 0, memory)
		})
	}
}

func reservePackets(does intent) handler {
	return func(d *decoder, v nir.Value) {
		count := d.src(v, 1)
		d.onPipe(v, func(w *worker, i uint16, p *openPipe) (uint64, error) {
			res, err := p.reserve(w.run, int64(w.col(count)[i]), does)
			if res == nil {
				return math.MaxUint64, err // CLK_NULL_RESERVE_ID
			}
			return w.run.newHandle(res), nil
		})
	}
}

// reservation returns what a handle has reserved of p and not committed, or nil.
func (p *openPipe) reservation(r *run, handle uint64, does intent) *reservation {
	if res, ok := objectOf[*reservation](r, handle); ok && res.pipe == p && res.writing == does && !res.done {
		return res
	}
	return nil
}

func transferReserved(does intent) handler {
	return func(d *decoder, v nir.Value) {
		handle := d.src(v, 1)
		index := d.src(v, 2)
		memory := d.pointer(v.Src(3))
		d.onPipe(v, func(w *worker, i uint16, p *openPipe) (uint64, error) {
			if res := p.reservation(w.run, w.col(handle)[i], does); res != nil {
				return res.transfer(w, i, w.col(index)[i], memory)
			}
			return pipeFailed, nil
		})
	}
}

func commitPackets(does intent) handler {
	return func(d *decoder, v nir.Value) {
		handle := d.src(v, 1)
		d.onPipe(v, func(w *worker, i uint16, p *openPipe) (uint64, error) {
			res := p.reservation(w.run, w.col(handle)[i], does)
			if res == nil {
				return 0, w.fault(i, "it commits what is not a reservation of %s", p.name)
			}
			res.commit()
			return 0, nil
		})
	}
}

func queryPipe(answer func(*openPipe) int64) handler {
	return func(d *decoder, v nir.Value) {
		d.onPipe(v, func(_ *worker, _ uint16, p *openPipe) (uint64, error) { return uint64(answer(p)), nil })
	}
}

func decodePipeStorage(d *decoder, v nir.Value) {
	id, empty := v.StorageID(), Pipe{PacketSize: int64(v.PacketSize()), Capacity: int64(v.Capacity())}
	d.define(v, d.bound(func(r *run) (uint64, error) {
		all := stateOf[pipes](&r.state)
		if all.stored == nil {
			all.stored = map[int]*Pipe{}
		}
		if all.stored[id] == nil {
			all.stored[id] = new(empty)
		}
		return r.pipeHandle(all.stored[id], "the program's pipe"), nil
	}))
}
