package mathlib

import (
	"math"

	"github.com/spv2nir/spv2nir/internal/floatir"
	"github.com/spv2nir/spv2nir/nir"
)

// GLSL returns the expansion of the GLSL.std.450 instruction of that name, or nil if it has none.
// Each is at least as precise as the formula from which Vulkan says that it inherits its precision.
// The operands of Determinant and MatrixInverse are the columns, and the inverse has its own in one vector.
func GLSL(name string) *Expansion { return glsl[name] }

var glsl = map[string]*Expansion{
	"FSign":       openCL["sign"],
	"Radians":     openCL["radians"],
	"Degrees":     openCL["degrees"],
	"Step":        openCL["step"],
	"SmoothStep":  openCL["smoothstep"],
	"Cross":       openCL["cross"],
	"Fma":         openCL["mad"], // Vulkan does not promise that it rounds once
	"Modf":        openCL["modf"],
	"Frexp":       openCL["frexp"],
	"Fract":       formula(func(c call) nir.Value { return c.FSub(c.x, c.FFloor(c.x)) }),
	"FMix":        formula(call.weightedMix),
	"Length":      openCL["fast_length"],
	"Distance":    openCL["fast_distance"],
	"Normalize":   formula(func(c call) nir.Value { return c.FDiv(c.x, c.plainLength(c.x)) }),
	"FaceForward": formula(call.faceForward),
	"Reflect":     formula(call.reflect),
	"Refract":     formula(call.refract),

	"Determinant":   formula(call.determinant),
	"MatrixInverse": formula(call.inverse),

	"SSign":    formula(call.integerSign),
	"FindILsb": formula(call.lowestBit),
	"FindUMsb": formula(call.highestBit),
	"FindSMsb": formula(call.highestSignedBit),

	"PackSnorm4x8":    formula(snorm8.pack),
	"PackUnorm4x8":    formula(unorm8.pack),
	"PackSnorm2x16":   formula(snorm16.pack),
	"PackUnorm2x16":   formula(unorm16.pack),
	"UnpackSnorm4x8":  formula(snorm8.unpack),
	"UnpackUnorm4x8":  formula(unorm8.unpack),
	"UnpackSnorm2x16": formula(snorm16.unpack),
	"UnpackUnorm2x16": formula(unorm16.unpack),

	// A Vulkan device's fsin, fcos, fexp2 and flog2 are as precise as these need.
	"Tan": formula(inFloat(func(c call) nir.Value { return c.FDiv(c.FSin(c.x), c.FCos(c.x)) })),
	"Exp": formula(inFloat(call.nativeExp)),
	"Log": formula(inFloat(call.nativeLog)),

	"Asin":  exact(scalarFunction("asin")),
	"Acos":  exact(scalarFunction("acos")),
	"Atan":  exact(scalarFunction("atan")),
	"Atan2": exact(scalarFunction("atan2")),
	"Sinh":  exact(scalarFunction("sinh")),
	"Cosh":  exact(scalarFunction("cosh")),
	"Tanh":  exact(scalarFunction("tanh")),
	"Asinh": exact(scalarFunction("asinh")),
	"Acosh": exact(scalarFunction("acosh")),
	"Atanh": exact(call.openAtanh),
}

// inFloat computes a function of halves in float, where its steps neither overflow nor lose too much.
func inFloat(build func(call) nir.Value) func(call) nir.Value {
	return func(c call) nir.Value {
		bits := c.Bits
		c.Layout = floatir.LayoutOf(max(bits, 32))
		c.x = c.F2F(c.x, c.Bits)
		if c.y.IsValid() {
			c.y = c.F2F(c.y, c.Bits)
		}
		return c.F2F(build(c), bits)
	}
}

// openAtanh is NaN at ±1 too, where C's is infinite.
func (c call) openAtanh() nir.Value {
	return c.BCSel(c.Below(c.FAbs(c.x), 1), scalarFunction("atanh")(c), c.Float(math.NaN()))
}

func (c call) weightedMix() nir.Value {
	return c.FAdd(c.FMul(c.x, c.FSub(c.Float(1), c.z)), c.FMul(c.y, c.z))
}

func (c call) faceForward() nir.Value {
	normal, incident := c.x, c.y
	return c.BCSel(c.Below(c.dot(c.z, incident), 0), normal, c.FNeg(normal))
}

func (c call) reflect() nir.Value {
	incident, normal := c.x, c.y
	return c.FSub(incident, c.FMul(c.Times(c.dot(normal, incident), 2), normal))
}

func (c call) refract() nir.Value {
	incident, normal := c.x, c.y
	eta := c.F2F(c.z, c.Bits) // older compilers give it as a float whatever the vectors are
	cosine := c.dot(normal, incident)
	k := c.FSub(c.Float(1), c.FMul(c.FMul(eta, eta), c.FSub(c.Float(1), c.FMul(cosine, cosine))))
	bent := c.FSub(c.FMul(eta, incident), c.FMul(c.FAdd(c.FMul(eta, cosine), c.FSqrt(k)), normal))
	return c.BCSel(c.Below(k, 0), c.Float(0), bent)
}
