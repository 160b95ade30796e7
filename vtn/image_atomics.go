package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// A texel has no address. So a pointer to one is at first a placeholder, which the atomic
// instructions take like any deref. When the function is complete they become atomics on the image.

// texelPointers has what each placeholder of a function stands for.
type texelPointers map[nir.Value]texelPointer

type texelPointer struct {
	image         imageValue
	coord, sample nir.Value
	at            int
}

func (t *translator) opImageTexelPointer(in spirv.ImageTexelPointer) {
	image := t.pointeeOf(t.pointerOperand(in.Image()).typ)
	if image == nil {
		panic(invalidf("%s does not point to an image", t.describe(in.Image())))
	}
	t.pointToTexel(checkDeclaredBy(image, spirv.OpTypeImage), in.Image(), in.Coordinate(), in.Sample())
}

func (t *translator) opUntypedImageTexelPointerEXT(in spirv.UntypedImageTexelPointerEXT) {
	t.pointToTexel(checkDeclaredBy(t.typeOf(in.ImageType()), spirv.OpTypeImage), in.Image(), in.Coordinate(), in.Sample())
}

func (t *translator) pointToTexel(image *spvType, pointer, coord, sample spirv.ID) {
	if t.pointerType(t.in.ResultType()).mode != nir.ModeImage {
		panic(invalidf("a pointer to a texel has the storage class Image"))
	}
	im := t.newImage(t.b.Load(t.pointerTo(pointer, image.nir)), spirv.TypeImage(image.decl))
	texel := texelPointer{im, t.texelCoordinate(im, coord, 0), t.b.U2U(t.value(sample), 32), t.at}
	placeholder := t.b.Undef(im.Shape())
	if t.texels == nil {
		t.texels = texelPointers{}
	}
	t.texels[placeholder] = texel
	t.define(placeholder)
}

// complete rewrites the uses of all placeholders, and removes them.
func (texels texelPointers) complete(t *translator) {
	if texels == nil {
		return
	}
	for v := range t.f.Values() {
		if v.Op() == nir.DerefCast {
			if texel, ok := texels[v.Src(0)]; ok {
				texels[v] = texel
			}
		}
	}
	for v := range t.f.Values() {
		if _, ok := texels[v]; !ok {
			t.redirectToTexel(v, texels)
		}
	}
	for v := range t.f.Values() {
		if _, ok := texels[v]; ok {
			v.Remove()
		}
	}
}

// redirectToTexel replaces v if it uses a placeholder.
func (t *translator) redirectToTexel(v nir.Value, texels texelPointers) {
	for i := v.NumSrcs() - 1; i >= 0; i-- { // the pointer of an atomic comes first, and so is met last
		if texel, ok := texels[v.Src(i).Def()]; ok {
			t.at = texel.at
			texel.take(v, i)
		}
	}
}

// take replaces v, whose i'th source points to the texel.
func (p texelPointer) take(v nir.Value, i int) {
	b, im := nir.Before(v), p.image
	scope := v.MemoryScope()
	semantics := v.Semantics()
	modes := v.MemoryModes()
	switch op := v.Op(); {
	case i == 0 && op == nir.DerefAtomicLoad:
		v.ReplaceWith(b.ImageAtomicLoad(v.Bits(), im.Value, p.coord, p.sample, im.dim, im.array, im.format, scope, semantics, modes))
	case i == 0 && op == nir.DerefAtomicStore:
		b.ImageAtomicStore(im.Value, p.coord, p.sample, v.Src(1), im.dim, im.array, im.format, scope, semantics, modes)
		v.Remove()
	case i == 0 && op == nir.DerefAtomic:
		v.ReplaceWith(b.ImageAtomic(im.Value, p.coord, p.sample, v.Src(1), im.dim, im.array, im.format, v.Atomic(), scope, semantics, modes))
	case i == 0 && op == nir.DerefAtomicSwap:
		v.ReplaceWith(b.ImageAtomicSwap(im.Value, p.coord, p.sample, v.Src(1), v.Src(2), im.dim, im.array, im.format, scope, semantics, modes))
	default:
		panic(invalidf("only an atomic instruction can use a pointer to a texel"))
	}
}
