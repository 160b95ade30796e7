package exec

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/printf"
)

const wordSize = 4 // of the printf buffer's count, and what records are aligned to

// A printfBuffer remembers who wrote each of its words. Work-items take turns at every
// instruction, and passes move instructions, so the order of writing would not be stable.
type printfBuffer struct {
	object *object
	phase  uint64   // counts work-groups and the barriers in them
	owners []uint64 // for each word, its phase and work-item; 0 for padding
}

func printfHandlers(t *handlerTable) {
	t[nir.Printf] = decodePrintf
	t[nir.LoadPrintfBuffer] = func(d *decoder, v nir.Value) {
		d.k.prints = true
		d.define(v, d.bound(func(r *run) (uint64, error) { return r.printed.object.base, nil }))
	}
	t[nir.LoadPrintfBufferSize] = func(d *decoder, v nir.Value) {
		d.k.prints = true
		d.define(v, d.bound(func(r *run) (uint64, error) { return r.printed.object.size, nil }))
	}
}

func (r *run) mapPrintf() error {
	if !r.prints {
		return nil
	}
	size := min(max(wordSize, cmp.Or(r.launch.PrintfBytes, 1<<20)), math.MaxInt32)
	data, err := r.allocate(int64(size), "the printf buffer")
	if err != nil {
		return err
	}
	binary.LittleEndian.PutUint32(data, wordSize)
	r.printed.object, err = r.mapBuffer("the printf buffer", data)
	return err
}

func (p *printfBuffer) nextPhase() {
	if p.object != nil { // then there is only one worker
		p.phase++
	}
}

// claim notes that a work-item writes size bytes at an offset.
func (p *printfBuffer) claim(item uint16, at, size int) {
	end := ceilDiv(at+size, wordSize)
	p.owners = append(p.owners, make([]uint64, max(0, end-len(p.owners)))...)
	for word := at / wordSize; word < end; word++ {
		p.owners[word] = p.phase*maxGroupSize + uint64(item)
	}
}

// sorted returns the used part of the buffer, with each work-item's records of a phase together.
func (p *printfBuffer) sorted() []byte {
	if p.object == nil {
		return nil
	}
	type word struct {
		owner uint64
		bytes []byte
	}
	data := p.object.data
	used := max(wordSize, min(getLane(data[:wordSize]), uint64(len(data))))
	var words []word
	owner := uint64(0)
	for bytes := range slices.Chunk(data[wordSize:used], wordSize) {
		if n := len(words) + 1; n < len(p.owners) {
			owner = cmp.Or(p.owners[n], owner)
		}
		words = append(words, word{owner, bytes})
	}
	slices.SortStableFunc(words, func(a, b word) int { return cmp.Compare(a.owner, b.owner) })
	out := binary.LittleEndian.AppendUint32(make([]byte, 0, used), uint32(used))
	for _, w := range words {
		out = append(out, w.bytes...)
	}
	return out
}

// A printfCall is a decoded printf.
type printfCall struct {
	format     uint32
	args, text *pointer // text is the site at which copied strings are read
	fields     []nir.Field
	sizes      []int
	maxLengths []int
}

func decodePrintf(d *decoder, v nir.Value) {
	d.k.prints = true
	info, result := v.PrintfInfo(), d.dest(v)
	call := printfCall{
		format: d.formatNumber(v), args: d.pointer(v.Src(0)), text: d.pointerIn(0, 0, 0),
		fields: v.Src(0).Type().Fields(), sizes: info.ArgSizes, maxLengths: info.MaxLengths(),
	}
	d.emit(func(w *worker, on items) (err error) {
		var record []byte
		for _, i := range on {
			record, err = call.appendRecord(record[:0], w, i)
			if err != nil {
				return err
			}
			w.col(result)[i] = math.MaxUint32
			if room := w.run.printed.reserve(i, len(record)); room != nil {
				copy(room, record)
				w.col(result)[i] = 0
			}
		}
		return nil
	})
}

func (c *printfCall) appendRecord(record []byte, w *worker, item uint16) ([]byte, error) {
	record = binary.LittleEndian.AppendUint32(record, c.format)
	for n, field := range c.fields {
		arg, err := c.args.bytes(w, item, uint64(field.Offset), uint64(copiedBytes(field.Type)), reading)
		if err != nil {
			return nil, err
		}
		size := int(field.Type.Size())
		if c.sizes[n] == printf.Copied {
			// A string that is longer than the buffer cannot fit, however long it is.
			most := min(c.maxLengths[n], len(w.run.printed.object.data)-len(record))
			arg, err = c.readString(w, item, getLane(arg), most)
			if err != nil {
				return nil, err
			}
			size = len(arg)
			record = binary.LittleEndian.AppendUint32(record, uint32(size))
		}
		record = append(record, arg...)
		record = append(record, make([]byte, ceilDiv(size, wordSize)*wordSize-len(arg))...)
	}
	return record, nil
}

// readString returns the characters at an address, up to a NUL but no more than most.
func (c *printfCall) readString(w *worker, item uint16, address uint64, most int) ([]byte, error) {
	var text []byte
	for len(text) < most {
		next, err := c.text.bytes(w, item, address+uint64(len(text)), 1, reading)
		if err != nil || next[0] == 0 {
			return text, err
		}
		text = append(text, next[0])
	}
	return text, nil
}

// formatNumber returns the place of v's format in the shader's table, from 1.
func (d *decoder) formatNumber(v nir.Value) uint32 {
	if d.formats == nil {
		d.formats = map[*printf.Info]uint32{}
		for i, info := range slices.Backward(d.k.shader.Printfs) {
			d.formats[info] = uint32(i + 1)
		}
	}
	return d.formats[v.PrintfInfo()]
}

// reserve returns room for a record, or nil if the buffer is full.
func (p *printfBuffer) reserve(item uint16, size int) []byte {
	data := p.object.data
	used := getLane(data[:wordSize])
	if used+uint64(size) > uint64(len(data)) {
		return nil
	}
	putLane(data[:wordSize], used+uint64(size))
	p.claim(item, int(used), size)
	return data[used:][:size]
}
