package exec

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir/internal/numeric"
	"github.com/spv2nir/spv2nir/nir"
)

// A color is red, green, blue and alpha. A float64 holds the value of any channel exactly.
type color [4]float64

type channelOrder struct {
	name string
	// letters has one for each channel in memory: r, g, b, a, intensity, luminance, or x for padding.
	letters string
}

// channelOrders is in the order of OpenCL's constants. Depth reads as red.
var channelOrders = [...]channelOrder{
	{"R", "r"}, {"A", "a"}, {"RG", "rg"}, {"RA", "ra"}, {"RGB", "rgb"}, {"RGBA", "rgba"}, {"BGRA", "bgra"}, {"ARGB", "argb"},
	{"INTENSITY", "i"}, {"LUMINANCE", "l"}, {"Rx", "rx"}, {"RGx", "rgx"}, {"RGBx", "rgbx"}, {"DEPTH", "r"}, {"DEPTH_STENCIL", "rx"},
	{"sRGB", "rgb"}, {"sRGBx", "rgbx"}, {"sRGBA", "rgba"}, {"sBGRA", "bgra"}, {"ABGR", "abgr"},
}

type encoding uint8

const (
	unorm encoding = iota
	snorm
	signedInt
	unsignedInt
	floating
)

type channelType struct {
	name     string
	encoding encoding
	bytes    int
	// packed, if set, has the widths of channels that share the bytes, from the highest bits down,
	// after as many unused ones as make up the rest. Orders then lists those that go with the type.
	packed []uint8
	orders string
}

// channelTypes is in the order of OpenCL's constants.
var channelTypes = [...]channelType{
	{name: "SNORM_INT8", encoding: snorm, bytes: 1},
	{name: "SNORM_INT16", encoding: snorm, bytes: 2},
	{name: "UNORM_INT8", bytes: 1},
	{name: "UNORM_INT16", bytes: 2},
	{name: "UNORM_SHORT_565", bytes: 2, packed: []uint8{5, 6, 5}, orders: "RGB RGBx"},
	{name: "UNORM_SHORT_555", bytes: 2, packed: []uint8{5, 5, 5}, orders: "RGB RGBx"},
	{name: "UNORM_INT_101010", bytes: 4, packed: []uint8{10, 10, 10}, orders: "RGB RGBx"},
	{name: "SIGNED_INT8", encoding: signedInt, bytes: 1},
	{name: "SIGNED_INT16", encoding: signedInt, bytes: 2},
	{name: "SIGNED_INT32", encoding: signedInt, bytes: 4},
	{name: "UNSIGNED_INT8", encoding: unsignedInt, bytes: 1},
	{name: "UNSIGNED_INT16", encoding: unsignedInt, bytes: 2},
	{name: "UNSIGNED_INT32", encoding: unsignedInt, bytes: 4},
	{name: "HALF_FLOAT", encoding: floating, bytes: 2},
	{name: "FLOAT", encoding: floating, bytes: 4},
	{name: "UNORM_INT24", bytes: 4, packed: []uint8{24, 8}, orders: "DEPTH_STENCIL"},
	{name: "UNORM_INT_101010_2", bytes: 4, packed: []uint8{10, 10, 10, 2}, orders: "RGBA"},
}

// A format says how the bytes of a texel stand for a color.
type format struct {
	order                  *channelOrder
	channel                *channelType
	orderCode, channelCode int
	texelBytes             int
	fields                 []bitField
	border                 color
	srgb                   bool
}

// A bitField is one channel of a texel.
type bitField struct {
	offset      int // in bytes, of the integer that holds it
	shift, bits uint8
	first, last int // the components of a color that it gives
}

func newFormat(order, channel string) (format, error) {
	f := format{
		orderCode:   slices.IndexFunc(channelOrders[:], func(o channelOrder) bool { return o.name == order }),
		channelCode: slices.IndexFunc(channelTypes[:], func(c channelType) bool { return c.name == channel }),
		srgb:        strings.HasPrefix(order, "s"),
	}
	switch {
	case f.orderCode < 0:
		return f, fmt.Errorf("no image has the channel order %q", order)
	case f.channelCode < 0:
		return f, fmt.Errorf("no image has the channel type %q", channel)
	}
	f.order, f.channel = &channelOrders[f.orderCode], &channelTypes[f.channelCode]
	if f.srgb && channel != "UNORM_INT8" || f.channel.packed != nil && !slices.Contains(strings.Fields(f.channel.orders), order) {
		return f, fmt.Errorf("the channel order %s does not go with the type %s", order, channel)
	}
	if !strings.ContainsAny(f.order.letters, "aix") { // to have padding is to have a transparent border
		f.border[3] = 1
	}
	f.layOut()
	return f, nil
}

func (f *format) layOut() {
	size := f.channel.bytes
	packed := f.channel.packed
	letters := f.order.letters
	f.texelBytes = size * len(letters)
	if packed != nil {
		f.texelBytes = size
	}
	for i, letter := range letters {
		if letter == 'x' {
			continue
		}
		field := bitField{offset: i * size, bits: uint8(8 * size)}
		if packed != nil {
			field = bitField{bits: packed[i]}
			for _, lower := range packed[i+1:] {
				field.shift += lower
			}
		}
		switch letter {
		case 'i':
			field.last = 3
		case 'l':
			field.last = 2
		default:
			field.first = strings.IndexRune("rgba", letter)
			field.last = field.first
		}
		f.fields = append(f.fields, field)
	}
}

func (f *format) decode(texel []byte) color {
	c := color{3: 1}
	for _, field := range f.fields {
		raw := getLane(texel[field.offset:][:f.channel.bytes]) >> field.shift & (1<<field.bits - 1)
		x := f.channel.encoding.decode(raw, field.bits)
		if f.srgb && field.first < 3 {
			x = fromSRGB(x)
		}
		for i := field.first; i <= field.last; i++ {
			c[i] = x
		}
	}
	return c
}

// encode leaves padding, and a stencil, as they are.
func (f *format) encode(texel []byte, c color) {
	for _, field := range f.fields {
		x := c[field.first]
		if f.srgb && field.first < 3 {
			x = toSRGB(x)
		}
		word, mask := texel[field.offset:][:f.channel.bytes], uint64(1<<field.bits-1)<<field.shift
		putLane(word, getLane(word)&^mask|f.channel.encoding.encode(x, field.bits)<<field.shift&mask)
	}
}

// limits returns the range of the integers that a channel stores.
func (e encoding) limits(bits uint8) (least, most float64) {
	if e == snorm || e == signedInt {
		return -float64(uint64(1) << (bits - 1)), float64(uint64(1)<<(bits-1) - 1)
	}
	return 0, float64(uint64(1)<<bits - 1)
}

func (e encoding) decode(raw uint64, bits uint8) float64 {
	if e == floating {
		return numeric.FloatFromBits(raw, int(bits))
	}
	x := float64(raw)
	if e == snorm || e == signedInt {
		x = float64(int64(raw<<(64-bits)) >> (64 - bits))
	}
	if e == snorm || e == unorm {
		_, one := e.limits(bits)
		return max(-1, x/one)
	}
	return x
}

// encode saturates, rounds to even and turns NaN into 0. Bits beyond the channel's may be set.
func (e encoding) encode(x float64, bits uint8) uint64 {
	switch {
	case e == floating:
		return numeric.FloatBits(x, int(bits))
	case math.IsNaN(x):
		return 0
	}
	least, most := e.limits(bits)
	if e == snorm || e == unorm {
		x = float64(float32(x * most))
	}
	return uint64(int64(math.RoundToEven(min(max(x, least), most))))
}

func fromSRGB(x float64) float64 {
	if x <= 0.04045 {
		return x / 12.92
	}
	return math.Pow((x+0.055)/1.055, 2.4)
}

func toSRGB(x float64) float64 {
	if x < 0.0031308 {
		return 12.92 * x
	}
	return float64(1.055*math.Pow(x, 1/2.4)) - 0.055
}

// formatSuffixes has the channel type for what follows the channels in the name of a Vulkan format.
var formatSuffixes = [...]struct{ suffix, channel string }{
	{"8", "UNORM_INT8"}, {"16", "UNORM_INT16"}, {"8_snorm", "SNORM_INT8"}, {"16_snorm", "SNORM_INT16"},
	{"8i", "SIGNED_INT8"}, {"16i", "SIGNED_INT16"}, {"32i", "SIGNED_INT32"},
	{"8ui", "UNSIGNED_INT8"}, {"16ui", "UNSIGNED_INT16"}, {"32ui", "UNSIGNED_INT32"},
	{"16f", "HALF_FLOAT"}, {"32f", "FLOAT"},
}

// namesOfFormat returns OpenCL's names for a Vulkan format, or none if it has none.
func namesOfFormat(f nir.ImageFormat) (order, channel string) {
	name := f.String()
	suffix := strings.TrimLeft(name, "rgba")
	for _, row := range formatSuffixes {
		if row.suffix == suffix {
			return strings.ToUpper(strings.TrimSuffix(name, suffix)), row.channel
		}
	}
	return "", ""
}
