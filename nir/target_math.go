package nir

// MathOptions is a set of choices between an ALU op and a library function.
type MathOptions uint32

// The choices. Without its option, each of these is a library call or several ops.
const (
	NativeLdexp    MathOptions = 1 << iota // ldexp is the op [Ldexp]
	NativeFmod                             // fmod is the op [FRem]
	NativeHalfMath                         // half_sin, half_exp and their kin are the native_ forms, which must be within 8192 ULP
)

var mathOptionsEnum = enum{set: true, names: []string{"ldexp", "fmod", "half-math"}}

// String returns the options' names, joined by "|".
func (m MathOptions) String() string { return mathOptionsEnum.format(uint32(m)) }
