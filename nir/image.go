package nir

import "fmt"

// Axes returns the number of coordinates that locate a texel in one layer. The third of a cube is its face.
func (d ImageDim) Axes() int {
	switch d {
	case ImageDim1D, ImageDimBuffer:
		return 1
	case ImageDim3D, ImageDimCube:
		return 3
	}
	return 2
}

// checkImageLanes compares the lanes of what with the axes of v's image, and with its layer if that counts.
func (v Value) checkImageLanes(what string, got, axes int, layer bool) error {
	dim := v.ImageDim()
	if v.ImageArray() && (dim == ImageDim3D || dim == ImageDimBuffer) {
		return fmt.Errorf("a %s image has no layers", dim)
	}
	if layer && v.ImageArray() {
		axes++
	}
	if got != axes {
		return fmt.Errorf("the %s of %s has %d lanes, not %d", what, v.Op(), got, axes)
	}
	return nil
}

func (v Value) checkColor(color Value) error {
	if v.Texel() == TexelFloat && color.Bits() < 16 {
		return fmt.Errorf("%s has floats of %d bits", v.Op(), color.Bits())
	}
	return nil
}

// The layer of a cube array is folded into its face.
func (v Value) checkTexelAccess() error {
	dim := v.ImageDim()
	if err := v.checkImageLanes("coordinate", v.Src(1).Lanes(), dim.Axes(), dim != ImageDimCube); err != nil {
		return err
	}
	switch v.Op() {
	case ImageLoad:
		return v.checkColor(v)
	case ImageStore:
		return v.checkColor(v.Src(4))
	}
	return nil
}

func (v Value) checkSampling() error {
	dim := v.ImageDim()
	if dim == ImageDimBuffer || dim == ImageDimMSAA || v.Op() == ImageGather && dim != ImageDim2D && dim != ImageDimCube {
		return fmt.Errorf("%s cannot read a %s image", v.Op(), dim)
	}
	if err := v.checkImageLanes("coordinate", v.Src(2).Lanes(), dim.Axes(), true); err != nil {
		return err
	}
	if err := v.checkImageLanes("offset", v.Src(3).Lanes(), dim.Axes(), false); err != nil {
		return err
	}
	return v.checkColor(v)
}

// The size of a cube is that of a face.
func (v Value) checkImageSize() error {
	axes := v.ImageDim().Axes()
	if v.ImageDim() == ImageDimCube {
		axes = 2
	}
	return v.checkImageLanes("result", v.Lanes(), axes, true)
}
