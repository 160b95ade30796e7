package conform

import "testing"

// TestJudge pins what is allowed beyond the reference's own answer, and what is not.
func TestJudge(t *testing.T) {
	const (
		one, minusZero, denormal, leastNormal = 0x3f800000, 0x80000000, 0x00400000, 0x00800000
		infinity, greatest                    = 0x7f800000, 0x7f7fffff
	)
	type lanes = []uint64
	tests := []struct {
		why, overload     string
		in, got           lanes
		keeping, flushing bool // whether got is right on a device that keeps denormals, and on one that does not
	}{
		{"a prescribed result has no tolerance", "exp.float", lanes{0}, lanes{one + 1}, false, false},
		{"its neighbor has", "exp.float", lanes{0x30000000}, lanes{one + 1}, true, true},
		{"the sign of a zero is kept", "sin.float", lanes{minusZero}, lanes{0}, false, false},
		{"a denormal result is flushed", "sin.float", lanes{denormal}, lanes{minusZero}, false, true},
		{"a normal result is not", "sin.float", lanes{leastNormal + 5}, lanes{0}, false, false},
		{"unless a denormal is within the bound", "sin.float", lanes{leastNormal + 2}, lanes{0}, false, true},
		{"a denormal operand is flushed", "log.float", lanes{denormal}, lanes{infinity | minusZero}, false, true},
		{"to a zero of either sign", "rsqrt.float", lanes{denormal}, lanes{infinity | minusZero}, false, true},
		{"doubles are never flushed", "fabs.double", lanes{1}, lanes{0}, false, false},
		{"overflow within the bound", "hypot.float", lanes{greatest, one}, lanes{infinity}, true, true},
		{"overflow beyond it", "hypot.float", lanes{greatest - 4, one}, lanes{infinity}, false, false},
		{"a number for an overflow", "exp2.float", lanes{0x43010000}, lanes{greatest}, false, false},
		{"either zero", "fmax.float", lanes{minusZero, 0}, lanes{0}, true, true},
		{"mad rounded twice", "mad.float", lanes{one + 1, one + 1, 0xbf800002}, lanes{0}, true, true},
		{"fma rounded twice", "fma.float", lanes{one + 1, one + 1, 0xbf800002}, lanes{0}, false, false},
		{"a step over the denormals", "nextafter.float", lanes{0, one}, lanes{leastNormal}, false, true},
		{"seven bits of a quotient", "remquo.float.private", lanes{0xc3010000, one}, lanes{minusZero, 0xffffffff}, true, true},
		{"all bits of it", "remquo.float.private", lanes{0xc3010000, one}, lanes{minusZero, 0xffffff7f}, true, true},
		{"without its sign", "remquo.float.private", lanes{0xc3010000, one}, lanes{minusZero, 1}, false, false},
	}
	for _, test := range tests {
		var trial trial
		var got outcome
		newSample(find(t, test.overload).family, 1).view(&trial, 0)
		for i, x := range test.in {
			trial.in[i][0] = x
		}
		for i, x := range test.got {
			got[i] = lanes{x}
		}
		trial.evaluate(trial.reference)
		for flush, right := range map[bool]bool{false: test.keeping, true: test.flushing} {
			if v := (judge{flush}).verdict(&trial, &got); v.wrong == right {
				t.Errorf("%s: %s%#x = %#x, flushing: %v, gets %+v", test.why, test.overload, test.in, test.got, flush, v)
			}
		}
	}
}
