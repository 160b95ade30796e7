package pass_test

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/spv2nir/spv2nir/internal/nirtest"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
	"github.com/spv2nir/spv2nir/nir/pass"
)

const everyLowering = nir.LowerWideVectors | nir.LowerSmallBits | nir.LowerInt64 | nir.LowerConversions | nir.LowerWorkItems | nir.LowerFusedOps

// A targetLowering comes with its own account of what must be gone afterwards.
type targetLowering struct {
	flag      nir.Lowerings
	takesAway func(nir.Value) bool
}

// In the order in which Lower applies them.
var targetLowerings = []targetLowering{
	{nir.LowerFusedOps, func(v nir.Value) bool {
		return slices.Contains([]nir.Op{
			nir.IMad, nir.IAdd3, nir.IShlAdd, nir.UMadWide, nir.IMadWide, nir.UBitfieldExtract, nir.IBitfieldExtract, nir.ByteSwap,
		}, v.Op())
	}},
	{nir.LowerWorkItems, func(v nir.Value) bool {
		return slices.Contains([]nir.Op{
			nir.LoadGlobalID, nir.LoadGlobalIndex, nir.LoadLocalIndex, nir.LoadWorkgroupSize,
			nir.LoadSubgroupSize, nir.LoadNumSubgroups, nir.LoadNumEnqueuedSubgroups,
		}, v.Op())
	}},
	{nir.LowerConversions, func(v nir.Value) bool {
		return v.Op() == nir.I2U || v.Op() == nir.U2I || v.Flags()&nir.Saturate != 0 || v.Flags().Rounding() != 0
	}},
	{nir.LowerSmallBits, func(v nir.Value) bool {
		op := v.Op()
		if (op == nir.I2I || op == nir.U2U || op == nir.F2F) && v.Flags()&nir.Saturate == 0 && max(v.Bits(), v.Src(0).Bits()) == 32 {
			return false
		}
		return computesOn(v, func(bits int, _ nir.Class) bool { return bits == 8 || bits == 16 })
	}},
	{nir.LowerWideVectors, func(v nir.Value) bool {
		// What passes between functions is gathered by a vec or mov, which is checked at its uses.
		if slices.Contains([]nir.Op{nir.Call, nir.Return, nir.LoadParam, nir.Vec, nir.Mov}, v.Op()) {
			return false
		}
		for _, src := range v.Srcs() {
			if src.Def().Lanes() > 4 && src.Op() != nir.Call && src.Op() != nir.LoadParam || src.Lanes() > 4 {
				return true
			}
		}
		return v.Lanes() > 4
	}},
	{nir.LowerInt64, func(v nir.Value) bool {
		return !slices.Contains([]nir.Op{nir.Pack64, nir.Unpack64Low, nir.Unpack64High}, v.Op()) &&
			computesOn(v, func(bits int, class nir.Class) bool { return bits == 64 && class != nir.ClassFloat })
	}},
}

// computesOn reports whether v is arithmetic or a switch with an operand that matches.
func computesOn(v nir.Value, match func(bits int, class nir.Class) bool) bool {
	op := v.Op()
	if op != nir.Switch && (!op.IsALU() || op == nir.Vec || op == nir.Mov) {
		return false
	}
	for i, src := range v.Srcs() {
		if match(src.Bits(), op.SrcClass(i)) {
			return true
		}
	}
	return match(v.Bits(), op.ResultClass())
}

// runOn applies passes to functions, and reports whether they have added an instruction.
func runOn(t *testing.T, names []string, funcs ...*nir.Func) (added bool) {
	t.Helper()
	bounds := func() (sum int) {
		for _, f := range funcs {
			sum += f.ValueBound()
		}
		return sum
	}
	before := bounds()
	if err := pass.Run(t.Context(), &nir.Shader{PointerBits: funcs[0].PointerBits(), Funcs: funcs}, pass.Options{}, names...); err != nil {
		t.Fatal(err)
	}
	return bounds() > before
}

func applyLowerings(t *testing.T, asked nir.Lowerings, funcs ...*nir.Func) (added bool) {
	t.Helper()
	var names []string
	for _, l := range targetLowerings {
		if asked&l.flag != 0 {
			names = append(names, "lower-"+l.flag.String())
		}
	}
	return runOn(t, names, funcs...)
}

func checkLowered(t *testing.T, asked nir.Lowerings, funcs ...*nir.Func) {
	t.Helper()
	for _, f := range funcs {
		for v := range f.Values() {
			for _, l := range targetLowerings {
				if asked&l.flag != 0 && l.takesAway(v) {
					t.Fatalf("with %s, %s has left %s = %s in\n%s", asked, l.flag, v, v.Op(), f)
				}
			}
		}
	}
}

func TestEachLoweringKeepsResults(t *testing.T) {
	for _, l := range targetLowerings {
		t.Run(l.flag.String(), func(t *testing.T) {
			for seed := range uint64(30) {
				nirtest.CheckRandom(t, seed, nirtest.RandomOptions{PointerBits: 32 << (seed % 2)}, func(s *nir.Shader) {
					applyLowerings(t, l.flag, s.Funcs...)
					checkLowered(t, l.flag, s.Funcs...)
					if applyLowerings(t, l.flag, s.Funcs...) {
						t.Error("a second run finds more to do")
					}
				})
			}
		})
	}
}

func TestLowerLeavesNothingThatWasAskedAway(t *testing.T) {
	for seed := range uint64(2 * (everyLowering + 1)) {
		asked := min(nir.Lowerings(seed), everyLowering)
		nirtest.CheckRandom(t, seed, nirtest.RandomOptions{Blocks: 6}, func(s *nir.Shader) {
			o := pass.Options{Target: nir.Target{Lower: asked}}
			if err := pass.Lower(t.Context(), s, o); err != nil {
				t.Fatal(err)
			}
			checkLowered(t, asked, s.Funcs...)
			if err := pass.Run(t.Context(), s, o, "structurize", "explicit-io"); err != nil {
				t.Fatal(err)
			}
			checkLowered(t, asked, s.Funcs...)
		})
	}
}

func TestLoweringHonoursItsLimit(t *testing.T) {
	for _, name := range []string{"scalarize", "lower-int64"} {
		err := pass.Run(t.Context(), nirtest.RandomKernel(1, nirtest.RandomOptions{}), pass.Options{Limits: nir.Limits{Instructions: 50}}, name)
		if !errors.Is(err, nir.ErrLimit) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestLoweringsKeepTheTree(t *testing.T) {
	for seed := range uint64(10) {
		nirtest.CheckRandom(t, seed, nirtest.RandomOptions{NoCalls: true}, func(s *nir.Shader) {
			f := s.Funcs[0]
			pass.Structurize(f)
			applyLowerings(t, everyLowering, f)
			if runOn(t, []string{"scalarize"}, f); f.Tree() == nil {
				t.Error("the tree is gone")
			}
		})
	}
}

func TestScalarize(t *testing.T) {
	for seed := range uint64(40) {
		nirtest.CheckRandom(t, seed, nirtest.RandomOptions{}, func(s *nir.Shader) {
			for _, f := range s.Funcs {
				runOn(t, []string{"scalarize"}, f)
				for v := range f.Values() {
					op := v.Op()
					if v.Lanes() > 1 && (op == nir.Phi || op == nir.Const || op.IsALU() && op != nir.Vec && op != nir.Mov) {
						t.Fatalf("%s = %s is still a vector in\n%s", v, op, f)
					}
				}
				if runOn(t, []string{"scalarize"}, f) {
					t.Error("a second run finds more to do")
				}
			}
		})
	}
}

// builtinsKernel stores each work-item built-in, in a row of the buffer for each work-item.
func builtinsKernel(pointerBits int) *nir.Shader {
	f := nir.NewFunc("main", pointerBits)
	out := &nir.Variable{Type: nir.PointerType(nir.ModeGlobal, pointerBits), Mode: nir.ModeKernelInput, Placed: true}
	b := nir.AtEnd(f.NewBlock())
	builtins := []nir.Value{
		b.LoadLocalIndex(), b.LoadSubgroupSize(), b.LoadNumSubgroups(), b.LoadNumEnqueuedSubgroups(),
		b.LoadGlobalID(32), b.LoadGlobalID(64), b.LoadLocalID(64), b.LoadWorkgroupID(64), b.LoadWorkgroupSize(32),
		b.LoadWorkgroupSize(64), b.LoadEnqueuedWorkgroupSize(64), b.LoadNumWorkgroups(64), b.LoadGlobalIndex(32),
	}
	cell := nir.VectorType(nir.IntType(64), 3)
	rows := b.DerefCast(b.Load(b.DerefVar(out)), nir.ModeGlobal, nir.ArrayType(cell, 16, 0))
	row := b.DerefPtrAsArray(rows, b.LoadGlobalIndex(64))
	for i, v := range builtins {
		b.Store(b.DerefArray(row, b.Imm32(i)), b.U2U(v, 64).Splat(3))
	}
	b.Return()
	s := &nir.Shader{PointerBits: pointerBits, Entries: []*nir.Entry{{Name: "main", Func: f, Args: []nir.Arg{{Var: out}}}}}
	s.Collect()
	return s
}

func TestLowerWorkItemsOnARaggedRange(t *testing.T) {
	for _, pointerBits := range []int{32, 64} {
		s := builtinsKernel(pointerBits)
		run := func() []byte {
			out := make([]byte, 11*7*3*16*32)
			k, err := exec.Load(t.Context(), s, "main", exec.Options{})
			if err == nil {
				_, err = k.Run(t.Context(), exec.Launch{
					Global: []uint64{11, 7, 3}, Local: []uint64{5, 3, 2}, Offset: []uint64{100, 1 << (pointerBits - 2), 7},
					Args: []exec.Arg{exec.Buffer(out)},
				})
			}
			if err != nil {
				t.Fatal(err)
			}
			return out
		}
		want := run()
		applyLowerings(t, nir.LowerWorkItems, s.Funcs...)
		if checkLowered(t, nir.LowerWorkItems, s.Funcs...); !bytes.Equal(run(), want) {
			t.Errorf("with %d-bit pointers the built-ins have changed", pointerBits)
		}
	}
}
