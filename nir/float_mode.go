package nir

// A FloatMode says, for each width of float, whether denormals are flushed and whether arithmetic
// rounds toward zero. The zero FloatMode is IEEE 754's default: denormals are kept, and ties go to even.
//
// Flushing turns a denormal source or result into the zero of its sign. It holds for every op that
// computes on floats, conversions included, but not for [FNeg] and [FAbs], which only change a bit.
// Rounding toward zero holds for [FAdd], [FSub], [FMul], [FDiv], [FFma], [FSqrt] and [Ldexp].
// It does not hold for conversions, which have rounding flags of their own.
type FloatMode uint8

// The parts of a float mode.
const (
	// Flush16 flushes denormal halves.
	Flush16 FloatMode = 1 << iota
	// Flush32 flushes denormal floats.
	Flush32
	// Flush64 flushes denormal doubles.
	Flush64
	// RoundZero16 makes arithmetic on halves round toward zero.
	RoundZero16
	// RoundZero32 makes arithmetic on floats round toward zero.
	RoundZero32
	// RoundZero64 makes arithmetic on doubles round toward zero.
	RoundZero64
)

var floatModeEnum = enum{set: true, names: []string{"flush16", "flush32", "flush64", "rtz16", "rtz32", "rtz64"}}

// Flushes reports whether denormals of a bit size count as zero.
func (m FloatMode) Flushes(bits int) bool { return bits >= 16 && m&(Flush16<<(bits/32)) != 0 }

// RoundsToZero reports whether arithmetic on floats of a bit size rounds toward zero.
func (m FloatMode) RoundsToZero(bits int) bool { return bits >= 16 && m&(RoundZero16<<(bits/32)) != 0 }

// String returns the names of the mode's parts, joined by "|".
func (m FloatMode) String() string { return floatModeEnum.format(uint32(m)) }

// FloatMode returns the mode that the shader computes in: FloatControls, with [Flush32] if FlushDenormals is set.
func (s *Shader) FloatMode() FloatMode {
	if s.FlushDenormals {
		return s.FloatControls | Flush32
	}
	return s.FloatControls
}

// SetFloatMode sets FlushDenormals and FloatControls, so that [Shader.FloatMode] returns mode.
func (s *Shader) SetFloatMode(mode FloatMode) {
	s.FlushDenormals = mode.Flushes(32)
	s.FloatControls = mode &^ Flush32
}

// FloatMode returns the mode that the target computes in unless a module asks for more.
func (t Target) FloatMode() FloatMode {
	if t.FlushDenormals {
		return Flush32
	}
	return 0
}
