package scalar_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/internal/refmath"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/mathlib/internal/scalar"
)

var batches = flag.Int("batches", 4, "how many times 256 points each function gets in each format")

var (
	meagerDevice = nir.Target{NoFMA: true, FlushDenormals: true}
	richDevice   = nir.Target{Math: nir.NativeLdexp, Accuracy: nir.Accuracy{Exp2: 2, Log2: 1, Rcp: 1, Rsq: 2}}
	sloppyDevice = nir.Target{NoFMA: true, Accuracy: nir.Accuracy{Exp2: 255, Log2: 255, Rcp: 255, Rsq: 255}}
)

// A form is a named set of options.
type form struct {
	name string
	scalar.Options
}

var forms = map[refmath.Format][]form{
	refmath.Double: {
		{"default", scalar.Options{}},
		{"flush", scalar.Options{Mode: nir.Flush64}},
		{"finite", scalar.Options{Target: richDevice, Precision: scalar.Relaxed, Finite: true}},
	},
	refmath.Float: {
		{"default", scalar.Options{}},
		{"no-fma", scalar.Options{Target: nir.Target{NoFMA: true}}},
		{"flush", scalar.Options{Target: nir.Target{FlushDenormals: true}, Finite: true}},
		{"meager", scalar.Options{Target: meagerDevice}},
		{"rich", scalar.Options{Target: richDevice}},
		{"rich-no-fma", scalar.Options{Target: nir.Target{NoFMA: true, Accuracy: richDevice.Accuracy}}},
		{"relaxed", scalar.Options{Precision: scalar.Relaxed, Finite: true}},
		{"relaxed-meager", scalar.Options{Target: meagerDevice, Precision: scalar.Relaxed}},
		{"relaxed-rich", scalar.Options{Target: richDevice, Precision: scalar.Relaxed, Finite: true}},
		{"relaxed-sloppy", scalar.Options{Target: sloppyDevice, Precision: scalar.Relaxed}},
		{"half_", scalar.Options{Precision: scalar.Half}},
		{"half_-sloppy", scalar.Options{Target: sloppyDevice, Precision: scalar.Half}},
	},
	refmath.Half: {
		{"default", scalar.Options{}},
		{"finite", scalar.Options{Finite: true}},
		{"meager", scalar.Options{Target: meagerDevice}},
		{"sloppy", scalar.Options{Target: sloppyDevice}},
	},
}

// TestAccuracy holds every form of every function to its bound. With -v it prints the worst errors.
func TestAccuracy(t *testing.T) {
	for i := range scalar.Functions {
		for _, format := range []refmath.Format{refmath.Half, refmath.Float, refmath.Double} {
			fn := &scalar.Functions[i]
			t.Run(fmt.Sprintf("%s/%d", fn.Name, format), func(t *testing.T) { testAccuracy(t, fn, format) })
		}
	}
}

func testAccuracy(t *testing.T, fn *scalar.Function, format refmath.Format) {
	judges := newJudges(t, fn, format)
	s := sampler{rand.New(rand.NewPCG(1, uint64(format))), format}
	points := make([]point, lanes)
	for range *batches {
		for i := range points {
			points[i] = s.point(fn)
		}
		wants := judges[0].answers(points)
		for _, j := range judges {
			j.judge(points, wants)
		}
	}
	var summary strings.Builder
	for _, j := range judges {
		fmt.Fprintf(&summary, " %s %.2f", j.form.name, j.worst)
		j.report(t)
	}
	t.Logf("%s/%d, as shares of the bound:%s", fn.Name, format, &summary)
}

// A judge finds the worst error of one form, as a share of what is allowed.
type judge struct {
	fn      *scalar.Function
	format  refmath.Format
	form    form
	machine *machine
	worst   float64
	where   string
}

func newJudges(t *testing.T, fn *scalar.Function, format refmath.Format) (judges []*judge) {
	for _, form := range forms[format] {
		judges = append(judges, &judge{fn: fn, format: format, form: form, machine: newMachine(t, fn, int(format), form.Options)})
	}
	return judges
}

func (j *judge) report(t *testing.T) {
	if j.worst > 1 {
		t.Errorf("%s: %s", j.form.name, j.where)
	}
}

func (j *judge) answers(points []point) (wants []answer) {
	for _, p := range points {
		wants = append(wants, j.answer(p))
	}
	return wants
}

func (j *judge) operands(p point) (operands [3]float64) {
	for i, kind := range j.fn.Operands {
		operands[i] = j.format.Decode(p[i])
		if kind == scalar.Int {
			operands[i] = float64(int32(p[i]))
		}
	}
	return operands
}

func (j *judge) answer(p point) answer {
	o := j.operands(p)
	return definitions[j.fn.Name].at(o[0], o[1], o[2])
}

func (j *judge) precision() scalar.Precision {
	if j.format != refmath.Float || !j.fn.Relaxes() {
		return scalar.Full
	}
	return j.form.Precision
}

func (j *judge) mayFlush() bool {
	return j.machine.mode.Flushes(int(j.format)) || j.precision() != scalar.Full
}

func (j *judge) judge(points []point, wants []answer) {
	results, seconds := j.machine.run(points)
	for i, p := range points {
		got := [2]uint64{results[i]}
		if seconds != nil {
			got[1] = seconds[i]
		}
		share := j.share(p, wants[i], got)
		if share > 0.5 && j.mayFlush() {
			share = min(share, j.shareIfFlushed(p, got))
		}
		if share > j.worst {
			j.worst = share
			j.where = fmt.Sprintf("%s%x = %x, %#x is %.3g times the bound from %x", j.fn.Name,
				j.operands(p), j.format.Decode(got[0]), got[1], share, wants[i].value.Float64())
		}
	}
}

// shareIfFlushed is the least share with any of the denormal operands taken for zero.
func (j *judge) shareIfFlushed(p point, got [2]uint64) float64 {
	share := math.Inf(1)
	for i, kind := range j.fn.Operands {
		if kind == scalar.Float && j.format.IsDenormal(p[i]) {
			q := p
			q[i] = flushed(j.format, p[i])
			share = min(share, j.share(q, j.answer(q), got), j.shareIfFlushed(q, got))
		}
	}
	return share
}

func (j *judge) share(p point, want answer, got [2]uint64) float64 {
	operands := j.operands(p)
	if !j.defined(operands, want) {
		return 0
	}
	x := operands[0]
	switch {
	case j.fn.Result == scalar.Int && int32(got[0]) != want.integer:
		return math.Inf(1)
	case j.fn.Result == scalar.Int:
		return 0
	case j.fn.Second == scalar.Float:
		return max(j.floatShare(x, got[0], want.value), j.floatShare(x, got[1], want.second))
	case j.fn.Second == scalar.Int && int32(got[1]) != want.integer && !(j.fn.Name == "lgamma_r" && math.IsInf(x, 0)):
		return math.Inf(1)
	}
	return j.floatShare(x, got[0], want.value)
}

// defined reports whether the form promises anything for these operands.
func (j *judge) defined(operands [3]float64, want answer) bool {
	periodic := slices.Contains([]string{"sin", "cos", "tan", "sincos"}, j.fn.Name)
	if periodic && j.precision() == scalar.Half && math.Abs(operands[0]) > 1<<16 {
		return want.value.IsNaN()
	}
	for _, x := range append(operands[:], want.value.Float64()) {
		if j.form.Finite && !(math.Abs(x) <= j.format.Max()) {
			return false
		}
	}
	return true
}

func (j *judge) tolerance(x float64, want refmath.Real) tolerance {
	d := definitions[j.fn.Name]
	bound := d.full
	switch {
	case j.precision() == scalar.Relaxed:
		return relaxedTolerance(j.fn.Name, x)
	case j.precision() == scalar.Half:
		bound = 8192
	case j.format == refmath.Half:
		bound = d.half
	}
	if strings.HasPrefix(j.fn.Name, "lgamma") {
		const referenceError = 0x1p-68
		size := math.Abs(want.Float64())
		switch {
		case x < 0 && size < 1:
			return tolerance{absolute: math.Ldexp(bound, -j.format.FractionBits())}
		case size < 0x1p-12 && j.format == refmath.Double:
			return tolerance{absolute: bound*size*0x1p-52 + referenceError}
		}
	}
	return tolerance{ulps: bound}
}

func (j *judge) floatShare(x float64, bits uint64, want refmath.Real) float64 {
	f, allowed := j.format, j.tolerance(x, want)
	got := f.Decode(bits)
	switch {
	case want.IsNaN() && f.IsNaN(bits) && bits&f.QuietBit() != 0:
		return 0
	case want.IsNaN() || f.IsNaN(bits):
		return math.Inf(1)
	case bits == f.Round(want, refmath.ToEven) && (allowed == tolerance{} || math.IsInf(got, 0) || want.Prescribed()):
		return 0
	case got == 0 && j.mayFlush() && !want.IsZero() && math.Abs(want.Float64()) < f.MinNormal()*(1+math.Ldexp(allowed.ulps, -f.FractionBits())):
		return 0
	case !want.IsFinite() || allowed == tolerance{} || want.Prescribed() && j.precision() != scalar.Relaxed:
		return math.Inf(1)
	case allowed.absolute != 0:
		return f.Distance(got, want).Float64() / allowed.absolute
	}
	return ulpsOff(f, got, want) / allowed.ulps
}
