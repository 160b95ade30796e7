package conform

import "strconv"

// A Bound is the greatest error that an overload may have. The zero Bound allows none: the result
// is exact, or correctly rounded.
type Bound struct {
	Limit float64 `json:"limit"`
	Unit  Unit    `json:"unit,omitempty"`
	// Sanity is set where the specification has no bound, and this one is the suite's own.
	Sanity bool `json:"sanity,omitempty"`
}

// A Unit says how an error is measured.
type Unit string

// The units.
const (
	ULP      Unit = "ulp"      // units in the last place of the true result
	Absolute Unit = "absolute" // the difference itself
	// ScaledULP is the unit in the last place of a magnitude that depends on the instruction, for
	// results that may be the small difference of large terms: see docs/conformance.md.
	ScaledULP Unit = "scaled ulp"
)

// ulps returns a bound in ULP, where 0 stands for correct rounding.
func ulps(limit float64) Bound {
	if limit == 0 {
		return Bound{}
	}
	return Bound{Limit: limit, Unit: ULP}
}

func sanity(limit float64, unit Unit) Bound { return Bound{Limit: limit, Unit: unit, Sanity: true} }

// String returns the bound as the table shows it, as in "4 ulp" or "exact".
func (b Bound) String() string {
	if b.Unit == "" {
		return "exact"
	}
	s := strconv.FormatFloat(b.Limit, 'g', -1, 64) + " " + string(b.Unit)
	if b.Sanity {
		s += " (sanity)"
	}
	return s
}
