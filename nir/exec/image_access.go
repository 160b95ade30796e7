package exec

import (
	"fmt"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/alu"
)

func imageHandlers(t *handlerTable) {
	t[nir.ImageLoad] = decodeImageLoad
	t[nir.ImageStore] = decodeImageStore
	for _, op := range [...]nir.Op{nir.ImageAtomicLoad, nir.ImageAtomicStore, nir.ImageAtomic, nir.ImageAtomicSwap} {
		t[op] = decodeImageAtomic
	}
	t[nir.ImageSize] = decodeImageSize
	t[nir.ImageLevels] = imageQuery(func(*image) int { return 1 })
	t[nir.ImageSamples] = imageQuery(func(*image) int { return 1 })
	t[nir.ImageChannelOrder] = imageQuery(func(im *image) int { return im.orderCode })
	t[nir.ImageChannelType] = imageQuery(func(im *image) int { return im.channelCode })

	t[nir.LoadSampler] = decodeLoadSampler
	t[nir.ImageSample] = decodeImageSample
	t[nir.ImageSampleGrad] = decodeImageSample
	t[nir.ImageGather] = decodeImageGather

	t[nir.ImageBlockRead] = decodeImageBlockRead
	t[nir.ImageBlockWrite] = decodeImageBlockWrite
	t[nir.ShaderClock] = decodeClock
}

// A colorOperand is the four registers that an instruction reads a color from or writes it to.
type colorOperand struct {
	regs  []reg
	bits  uint8
	texel nir.Texel
}

func (d *decoder) colorDest(v nir.Value) colorOperand {
	return colorOperand{d.dests(v), uint8(v.Bits()), v.Texel()}
}

func (o colorOperand) encoding(im *image) encoding {
	switch {
	case o.texel == nir.TexelFloat:
		return floating
	case o.texel == nir.TexelSigned, o.texel == nir.TexelInteger && im.channel.encoding == signedInt:
		return signedInt
	}
	return unsignedInt
}

func (o colorOperand) get(w *worker, item uint16, im *image) (c color) {
	for i, r := range o.regs {
		c[i] = o.encoding(im).decode(w.col(r)[item], o.bits)
	}
	return c
}

// set keeps the low bits of an integer, whatever its sign is taken to be.
func (o colorOperand) set(w *worker, item uint16, c color) {
	for i, r := range o.regs {
		if o.texel == nir.TexelFloat {
			w.col(r)[item] = floating.encode(c[i], o.bits)
		} else {
			const wideEnough = 48
			w.col(r)[item] = signedInt.encode(c[i], wideEnough) & (1<<o.bits - 1)
		}
	}
}

// A texelOperand is the texel that an instruction names.
type texelOperand struct {
	coord       []reg
	sample, lod reg
}

func (d *decoder) texel(v nir.Value) texelOperand {
	o := texelOperand{coord: d.lanes(v.Src(1)), sample: d.src(v, 2)}
	if v.Op() == nir.ImageLoad || v.Op() == nir.ImageStore {
		o.lod = d.src(v, 3)
	}
	return o
}

// bytes returns the texel of one work-item, or nil if the image has no such texel.
func (o texelOperand) bytes(w *worker, item uint16, im *image) []byte {
	if w.col(o.sample)[item]|w.col(o.lod)[item] != 0 {
		return nil
	}
	var at position
	for lane, r := range o.coord {
		at[im.axisOf(lane)] = int64(int32(w.col(r)[item]))
	}
	return im.texel(at)
}

// missed is the outcome of a write to no texel. Vulkan discards it; OpenCL forbids it.
func (o texelOperand) missed(w *worker, item uint16, im *image) error {
	if w.run.entry.Vulkan {
		return nil
	}
	at := make([]int32, len(o.coord))
	for lane, r := range o.coord {
		at[lane] = int32(w.col(r)[item])
	}
	where := fmt.Sprint(at)
	if lod, sample := w.col(o.lod)[item], w.col(o.sample)[item]; lod|sample != 0 {
		where += fmt.Sprintf(", level %d, sample %d", int32(lod), int32(sample))
	}
	return w.fault(item, "a write to the texel %s is outside %s, which has the extent %d", where, im.name, im.extent)
}

func decodeImageLoad(d *decoder, v nir.Value) {
	from := d.image(v)
	texel := d.texel(v)
	dest := d.colorDest(v)
	d.emitAccess(v, from.step(func(w *worker, i uint16, im *image) error {
		c := im.border
		if bytes := texel.bytes(w, i, im); bytes != nil {
			c = im.decode(bytes)
		}
		dest.set(w, i, c)
		return nil
	}))
}

func decodeImageStore(d *decoder, v nir.Value) {
	to := d.image(v)
	texel := d.texel(v)
	value := colorOperand{d.lanes(v.Src(4)), uint8(v.Src(4).Bits()), v.Texel()}
	d.emitAccess(v, to.step(func(w *worker, i uint16, im *image) error {
		bytes := texel.bytes(w, i, im)
		if bytes == nil {
			return texel.missed(w, i, im)
		}
		c := value.get(w, i, im)
		if w.run.entry.Vulkan && im.channel.encoding == snorm {
			c = c.atLeast(-1) // OpenCL saturates only after scaling, and so can store the least integer
		}
		im.encode(bytes, c)
		return nil
	}))
}

func (c color) atLeast(least float64) color {
	for i, x := range c {
		c[i] = max(x, least)
	}
	return c
}

// texelUpdate returns what the atomic v leaves in a texel.
func (d *decoder) texelUpdate(v nir.Value) func(w *worker, item uint16, old uint64) uint64 {
	value := d.lane(lastSrc(v, 1), 0)
	switch v.Op() {
	case nir.ImageAtomicLoad:
		return func(_ *worker, _ uint16, old uint64) uint64 { return old }
	case nir.ImageAtomicStore:
		return func(w *worker, i uint16, _ uint64) uint64 { return w.col(value)[i] }
	case nir.ImageAtomicSwap:
		expected := d.lane(lastSrc(v, 2), 0)
		return func(w *worker, i uint16, old uint64) uint64 {
			if old == w.col(expected)[i] {
				return w.col(value)[i]
			}
			return old
		}
	}
	combine := alu.NewIn(d.k.shader.FloatMode(), v.Atomic().Op(), 32, 32, 0)
	return func(w *worker, i uint16, old uint64) uint64 { return combine.Eval(w.col(value)[i], old, 0) }
}

func decodeImageAtomic(d *decoder, v nir.Value) {
	on := d.image(v)
	texel := d.texel(v)
	next := d.texelUpdate(v)
	old, like := d.temp(), v
	if v.Op() == nir.ImageAtomicStore {
		like = lastSrc(v, 1)
	} else {
		d.define(v, old)
	}
	if like.Bits() != 32 {
		d.refuse(nir.ErrUnsupported, "%s cannot be executed on %d bits", v.Op(), like.Bits())
	}
	d.k.cooperates = true
	d.emit(atomically(on.step(func(w *worker, i uint16, im *image) error {
		if im.texelBytes != 4 || len(im.fields) != 1 {
			return w.fault(i, "an atomic needs texels of one 32-bit channel, which %s does not have", im.name)
		}
		bytes := texel.bytes(w, i, im)
		w.col(old)[i] = 0
		if bytes == nil {
			return texel.missed(w, i, im)
		}
		w.col(old)[i] = getLane(bytes)
		putLane(bytes, next(w, i, w.col(old)[i]))
		return nil
	})))
}

// The one level that an image has is the only one whose size is defined.
func decodeImageSize(d *decoder, v nir.Value) {
	of, dests := d.image(v), d.dests(v)
	d.emit(of.step(func(w *worker, i uint16, im *image) error {
		for lane, dest := range dests {
			w.col(dest)[i] = uint64(im.extent[im.axisOf(lane)])
		}
		if of.dim == nir.ImageDimCube && of.array {
			w.col(dests[2])[i] /= cubeFaces
		}
		return nil
	}))
}

func imageQuery(answer func(*image) int) handler {
	return func(d *decoder, v nir.Value) {
		of, dest := d.image(v), d.dest(v)
		d.emit(of.step(func(w *worker, i uint16, im *image) error {
			w.col(dest)[i] = uint64(answer(im))
			return nil
		}))
	}
}
