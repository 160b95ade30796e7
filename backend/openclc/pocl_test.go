//go:build opencl

package openclc_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/backend/openclc"
	"github.com/spv2nir/spv2nir/internal/cltest"
	"github.com/spv2nir/spv2nir/internal/nirtest"
	"github.com/spv2nir/spv2nir/internal/numeric"
	"github.com/spv2nir/spv2nir/internal/spvtest"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/alu"
	"github.com/spv2nir/spv2nir/vtn"
)

var (
	firstSeed = flag.Uint64("first-seed", 0, "the first random kernel to run on PoCL")
	numSeeds  = flag.Uint64("seeds", 4, "how many random kernels to run on PoCL")
	allShapes = flag.Bool("all-shapes", false, "run the ALU ops on PoCL with every number of lanes")
)

// A batch is many kernels in one source, since each build takes the driver long.
type batch struct {
	shader   nir.Shader
	launches []cltest.Launch
}

func (b *batch) add(s *nir.Shader, global int, buffers ...[]byte) {
	name := fmt.Sprint("k", len(b.launches))
	s.Entries[0].Name = name
	b.shader.PointerBits = 64
	b.shader.Entries = append(b.shader.Entries, s.Entries[0])
	b.launches = append(b.launches, cltest.Launch{Kernel: name, Global: global, Local: 1, Buffers: buffers})
}

func (b *batch) run(t *testing.T) (printed string) {
	t.Helper()
	b.shader.Collect()
	source, err := openclc.Generate(t.Context(), &b.shader, openclc.Options{Device: plainDevice})
	if err != nil {
		t.Fatal(err)
	}
	return cltest.Run(t, source.Text, "-w -cl-std="+source.Version.String(), b.launches)
}

func TestRandomKernelsOnPoCL(t *testing.T) {
	t.Parallel()
	const workItems = 8
	var b batch
	var want [][]byte
	for seed := range *numSeeds {
		s := nirtest.RandomKernel(*firstSeed+seed, nirtest.RandomOptions{})
		want = append(want, nirtest.RunRandom(t, s))
		b.add(s, workItems, nirtest.RandomInput(), make([]byte, len(want[seed])))
	}
	b.run(t)
	for i, l := range b.launches {
		if !bytes.Equal(l.Buffers[1], want[i]) {
			t.Errorf("seed %d: the driver and the executor disagree", *firstSeed+uint64(i))
		}
	}
}

// TestCasesOnPoCL runs this package's cases, and unless it is short the translator's that need only one work-item.
func TestCasesOnPoCL(t *testing.T) {
	t.Parallel()
	var b batch
	var run []spvtest.Case
	var printed strings.Builder
	cases := spvtest.ReadCases(t, "testdata/*.txtar")
	if !testing.Short() {
		cases = append(cases, spvtest.ReadCases(t, "../../vtn/testdata/kernels/*.txtar")...)
	}
	for _, c := range cases {
		if c.Key("want") == "" || c.Key("launch")+c.Key("options") != "" || c.Key("bits") == "32" {
			continue
		}
		translated := func() *nir.Shader {
			return spvtest.Shader(t, c.Assemble(t), vtn.Options{Target: openclc.BuildOptions().Target})
		}
		_, err := openclc.Generate(t.Context(), translated(), openclc.Options{Device: plainDevice})
		switch s := translated(); {
		case errors.Is(err, nir.ErrUnsupported) && !strings.HasPrefix(c.Name, "source/"):
			t.Logf("%s: %v", c.Name, err)
		case err != nil:
			t.Errorf("%s: %v", c.Name, err)
		case s.FloatMode() != 0: // which a whole shader has
			var alone batch
			alone.shader.SetFloatMode(s.FloatMode())
			alone.add(s, 1, make([]byte, len(spvtest.Bytes(t, c.Key("want")))+margin))
			alone.run(t)
			checkOutput(t, c, alone.launches[0])
		default:
			b.add(s, 1, make([]byte, len(spvtest.Bytes(t, c.Key("want")))+margin))
			run = append(run, c)
			for _, line := range c.Keys["prints"] {
				printed.WriteString(line + "\n")
			}
		}
	}
	if got := b.run(t); got != printed.String() {
		t.Errorf("printed %q, want %q", got, &printed)
	}
	for i, c := range run {
		checkOutput(t, c, b.launches[i])
	}
}

// margin is how many bytes after its output a case must leave alone.
const margin = 16

func checkOutput(t *testing.T, c spvtest.Case, l cltest.Launch) {
	t.Helper()
	if want := append(spvtest.Bytes(t, c.Key("want")), make([]byte, margin)...); !bytes.Equal(l.Buffers[0], want) {
		t.Errorf("%s: got % x\nwant % x", c.Name, l.Buffers[0], want)
	}
}

// approximate has the ops whose results OpenCL C does not prescribe.
var approximate = []nir.Op{nir.FRsq, nir.FRcp, nir.FSin, nir.FCos, nir.FExp2, nir.FLog2, nir.FPow}

// TestALUOnPoCL applies each op at each size to all pairs of some edge values, and compares with package alu.
func TestALUOnPoCL(t *testing.T) {
	t.Parallel()
	shapes := []nir.Shape{nir.ShapeOf(8, 1), nir.ShapeOf(16, 3), nir.ShapeOf(16, 1), nir.ShapeOf(32, 1), nir.ShapeOf(64, 2)}
	if *allShapes {
		shapes = nil
		for _, bits := range []int{8, 16, 32, 64} {
			for _, lanes := range []int{1, 2, 3, 4, 5, 8, 16} {
				shapes = append(shapes, nir.ShapeOf(bits, lanes))
			}
		}
	}
	var b batch
	var trials []*aluTrial
	for _, shape := range shapes {
		trial := newALUTrial(shape)
		trials = append(trials, trial)
		b.add(trial.shader, len(trial.edges)*len(trial.edges), trial.input(), trial.output())
	}
	b.run(t)
	for i, trial := range trials {
		trial.check(t, b.launches[i].Buffers[1])
	}
}

// An aluTrial is a kernel that applies all ops to operands of one shape. It loads and stores each
// lane as 64 bits. Lane i of a work-item has the operands of the work-item i places on.
type aluTrial struct {
	shape  nir.Shape
	edges  []uint64
	shader *nir.Shader
	ops    []triedOp
}

type triedOp struct {
	op       nir.Op
	flags    nir.Flags
	bits     int
	srcMasks []uint64
}

func edgesOf(bits int) []uint64 {
	top := uint64(1) << (bits - 1)
	edges := []uint64{0, 1, 3, uint64(bits), top - 1, top, top + 5, top<<1 - 1, top<<1 - 7}
	if bits > 8 {
		for _, x := range []float64{1, -2.5, 100.5, math.Inf(1)} {
			edges = append(edges, numeric.FloatBits(x, bits))
		}
	}
	return edges
}

func (a *aluTrial) operands(item, lane int) [3]uint64 {
	n := len(a.edges)
	item += lane
	return [3]uint64{a.edges[item%n], a.edges[item/n%n], a.edges[(item+item/n)%n]}
}

func (a *aluTrial) input() (data []byte) {
	for item := range len(a.edges)*len(a.edges) + a.shape.Lanes() {
		for _, x := range a.operands(item, 0) {
			data = binary.LittleEndian.AppendUint64(data, x)
		}
	}
	return data
}

func (a *aluTrial) output() []byte {
	return make([]byte, 8*len(a.ops)*a.shape.Lanes()*len(a.edges)*len(a.edges))
}

func newALUTrial(shape nir.Shape) *aluTrial {
	a := &aluTrial{shape: shape, edges: edgesOf(shape.Bits())}
	e := &nir.Entry{Func: nir.NewFunc("k", 64)}
	b := nir.AtEnd(e.Func.NewBlock())
	buffer := func() nir.Value {
		v := &nir.Variable{Type: nir.PointerType(nir.ModeGlobal, 64), Mode: nir.ModeKernelInput, Offset: int64(8 * len(e.Args)), Placed: true}
		e.Args = append(e.Args, nir.Arg{Var: v})
		return b.DerefCast(b.Load(b.DerefVar(v)), nir.ModeGlobal, nir.IntType(64))
	}
	in, out := buffer(), buffer()
	item := b.LoadGlobalID(64).Lane(0)
	at := func(p nir.Value, stride, offset int) nir.Value {
		return b.DerefPtrAsArray(p, b.IAdd(b.IMul(item, b.Imm(64, int64(stride))), b.Imm(64, int64(offset))))
	}
	var operands [3]nir.Value
	for i := range operands {
		operands[i] = b.Gather(shape.Lanes(), func(lane int) nir.Value { return b.U2U(b.Load(at(in, 3, 3*lane+i)), shape.Bits()) })
	}
	var results []nir.Value
	for op := range nir.Ops() {
		if op.IsALU() && op != nir.Vec && !slices.Contains(approximate, op) {
			results = append(results, a.apply(b, op, operands)...)
		}
	}
	for i, result := range results {
		if result.Bits() == 1 {
			result = b.B2I(result, 64)
		}
		for lane := range shape.Lanes() {
			b.Store(at(out, len(results)*shape.Lanes(), i*shape.Lanes()+lane), b.U2U(result.Lane(lane), 64))
		}
	}
	b.Return()
	a.shader = &nir.Shader{Entries: []*nir.Entry{e}}
	return a
}

// apply builds each form of op that takes the operands, if need be with the last as 32 bits.
func (a *aluTrial) apply(b *nir.Builder, op nir.Op, operands [3]nir.Value) (results []nir.Value) {
	try := func(build func(srcs []nir.Value) nir.Value) {
		srcs := slices.Clone(operands[:op.NumSrcs()])
		for i := range srcs {
			if op.SrcClass(i) == nir.ClassBool {
				srcs[i] = b.INe(b.IAnd(srcs[i], b.Imm(a.shape.Bits(), 1)), b.Imm(a.shape.Bits(), 0))
			}
		}
		v, ok := built(build, srcs)
		if !ok && len(srcs) == 2 {
			srcs[1] = b.U2U(srcs[1], 32)
			v, ok = built(build, srcs)
		}
		if ok && v.Op() == op {
			tried := triedOp{op: op, flags: v.Flags(), bits: v.Bits()}
			for _, src := range srcs {
				tried.srcMasks = append(tried.srcMasks, math.MaxUint64>>(64-src.Bits()))
			}
			a.ops = append(a.ops, tried)
			results = append(results, v)
		}
	}
	b.Flags = nir.Exact
	if !op.IsConversion() {
		try(func(srcs []nir.Value) nir.Value { return b.ALU(op, srcs...) })
		return results
	}
	// A float that an integer cannot hold has no result unless the conversion saturates.
	forms := []nir.Flags{0, nir.Saturate}
	switch {
	case op == nir.F2I || op == nir.F2U:
		forms = []nir.Flags{nir.Saturate}
	case op == nir.F2F:
		forms = []nir.Flags{0, nir.RoundZero, nir.RoundUp}
	case op.ResultClass() == nir.ClassFloat:
		forms = []nir.Flags{0}
	}
	for _, bits := range []int{8, 16, 32, 64} {
		for _, flags := range forms {
			try(func(srcs []nir.Value) nir.Value { return b.Convert(op, srcs[0], bits, flags) })
		}
	}
	return results
}

// built reports whether the builder accepts an instruction.
func built(build func([]nir.Value) nir.Value, srcs []nir.Value) (v nir.Value, ok bool) {
	defer func() {
		if cause := recover(); cause != nil {
			_ = cause.(*nir.BuildError)
		}
	}()
	return build(srcs), true
}

func (a *aluTrial) check(t *testing.T, out []byte) {
	t.Helper()
	failed := map[nir.Op]bool{}
	for item := range len(a.edges) * len(a.edges) {
		for _, tried := range a.ops {
			for lane := range a.shape.Lanes() {
				x := a.operands(item, lane)
				for i, mask := range tried.srcMasks {
					x[i] &= mask
				}
				got := binary.LittleEndian.Uint64(out)
				out = out[8:]
				want := alu.NewIn(0, tried.op, a.shape.Bits(), tried.bits, tried.flags).Eval(x[0], x[1], x[2])
				if got != want && !tried.isOpen(x, got, want) && !failed[tried.op] {
					failed[tried.op] = true
					t.Errorf("%s.%s on %s bits to %d of %#x: got %#x, want %#x", tried.op, tried.flags, a.shape, tried.bits, x, got, want)
				}
			}
		}
	}
}

// isOpen reports whether OpenCL allows both results: any NaN for a NaN, and any zero from fmin and fmax.
func (o triedOp) isOpen(x [3]uint64, got, want uint64) bool {
	if o.op.ResultClass() != nir.ClassFloat {
		return false
	}
	a, b := numeric.FloatFromBits(got, o.bits), numeric.FloatFromBits(want, o.bits)
	if o.op == nir.FMin || o.op == nir.FMax { // nor need they ignore a signaling NaN
		return a == b || math.IsNaN(numeric.FloatFromBits(x[0], o.bits)+numeric.FloatFromBits(x[1], o.bits)) && math.IsNaN(a)
	}
	return math.IsNaN(a) && math.IsNaN(b)
}

func TestNamesAndLabelsOnPoCL(t *testing.T) {
	t.Parallel()
	b := batch{shader: *kernelsNamed(slices.Concat(otherNames, usableNames))}
	b.add(spvtest.Shader(t, nested(300).Assemble(t), vtn.Options{}), 1, make([]byte, 4))
	b.add(spvtest.Shader(t, switched(500).Assemble(t), vtn.Options{}), 1, make([]byte, 4))
	b.run(t)
	for i, want := range []uint32{3, 7} {
		if got := binary.LittleEndian.Uint32(b.launches[i].Buffers[0]); got != want {
			t.Errorf("kernel %d stores %d, want %d", i, got, want)
		}
	}
}
