package pass_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/internal/nirtest"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
	"github.com/spv2nir/spv2nir/nir/pass"
)

// randomTarget keeps the ops whose lowerings are longest, so that programs stay small. TestLoweredOps has those.
func randomTarget(r *rand.Rand) nir.Target {
	costly := []nir.Op{nir.IMul, nir.FMul, nir.FAdd, nir.F2F, nir.FRem, nir.FMod, nir.FFma, nir.FDiv, nir.FSqrt}
	t := nir.Target{
		Lower: nir.Lowerings(r.Uint32()) & everyLowering, Registers: oneOf[uint32](r, 0, 8),
		UniformWorkgroups: r.IntN(2) == 0, NoGlobalOffset: r.IntN(2) == 0,
	}
	limits := oneOf(r, nir.AccessLimits{}, nir.AccessLimits{MaxBytes: 8, Align: 4, PowerOfTwo: true, MaxOffset: 15}, nir.AccessLimits{Words: true, NoOffset: true})
	t.Memory = nir.MemoryLimits{Global: limits, Shared: limits, Scratch: limits}
	if r.IntN(4) == 0 {
		t.Addresses = nir.AddressFormats{Shared: nir.AddressGlobal64, Scratch: nir.AddressGlobal64}
	}
	lowered, vectors := oneOf(r, 0, 0.1, 0.3), oneOf(r, 0, 0, 0.5)
	for op := range nir.Ops() {
		someSizes := oneOf(r, nil, nil, []int{32}, []int{64}, []int{1, 8, 16})
		if r.Float64() < vectors {
			t.VectorOps = t.VectorOps.With(oneOf(r, 2, 3, 4, 16), op, someSizes...)
		}
		if !op.IsALU() || r.Float64() >= lowered || slices.Contains(costly, op) {
			continue
		}
		leaner := t
		leaner.LowerOps = t.LowerOps.With(op, someSizes...)
		if pass.CheckTarget(leaner) == nil {
			t = leaner
		}
	}
	return t
}

// lackedIn returns an instruction that the target lacks, by the tests' own account of each lowering.
func lackedIn(s *nir.Shader, target nir.Target) error {
	for _, f := range s.Funcs {
		for v := range f.Values() {
			op := v.Op()
			isTakenAway := func(l targetLowering) bool {
				return target.Lower&l.flag != 0 && l.takesAway(v) && (l.flag != nir.LowerWideVectors || v.Lanes() > 4)
			}
			if slices.ContainsFunc(targetLowerings, isTakenAway) || op.IsALU() && target.LowerOps.Has(op, max(v.Src(0).Bits(), v.Bits())) {
				return fmt.Errorf("%v = %v of %v bits", v, op, v.Shape())
			}
		}
	}
	return nil
}

// choosingPasses are free to build nothing, so they must consult the target and need no lowering after them.
var choosingPasses = []string{
	"algebraic", "combine", "reassociate", "divide-by-constants", "gvn", "contract", "fuse", "clean-cfg",
	"thread-jumps", "unroll", "unroll-partly", "rotate-loops", "hoist-invariants", "sink", "rematerialize",
}

func TestNoPassBringsBackWhatTheTargetLacks(t *testing.T) {
	for kind, programs := range randomPrograms {
		t.Run(programs.name, func(t *testing.T) {
			for seed := range 5 * *seedScale {
				r := rand.New(rand.NewPCG(seed, uint64(kind)))
				s := programs.make(seed)
				want := outputOf(t, s)
				var ran []string
				o := pass.Options{Target: randomTarget(r), Validate: true, After: func(name string, _ *nir.Shader) { ran = append(ran, name) }}
				names := append([]string{"lower"}, shuffledPasses(r)...)
				for i, name := range names {
					ran = nil
					if err := errors.Join(apply(t.Context(), s, o, name), lackedIn(s, o.Target)); err != nil {
						t.Fatalf("seed %d, after %v: %v", seed, names[:i+1], err)
					}
					if slices.Contains(choosingPasses, name) && slices.ContainsFunc(ran, isLoweringOfOps) {
						t.Errorf("seed %d: %s has not consulted the target, so that %v ran", seed, name, ran)
					}
				}
				if !bytes.Equal(outputOf(t, s), want) {
					t.Fatalf("seed %d: the output differs after %v", seed, names)
				}
			}
		})
	}
}

// isLoweringOfOps leaves out wide vectors, which folding a wide argument of a call may bring back as a constant.
func isLoweringOfOps(name string) bool {
	return strings.HasPrefix(name, "lower-") && name != "lower-wide-vectors"
}

func gpuPreset(tb testing.TB) pass.Preset {
	tb.Helper()
	preset, err := pass.FindPreset("gpu")
	if err != nil {
		tb.Fatal(err)
	}
	return preset
}

// TestPresetKeepsItsContract looks each instruction up in the contract's list, as a back end's author would.
func TestPresetKeepsItsContract(t *testing.T) {
	for kind, programs := range randomPrograms {
		for seed := range 6 * *seedScale {
			s := programs.make(seed)
			want := outputOf(t, s)
			o := pass.Options{Target: randomTarget(rand.New(rand.NewPCG(seed, 100+uint64(kind)))), Validate: true}
			if s.PointerBits == 32 {
				o.Target.Addresses = nir.AddressFormats{}
			}
			if err := errors.Join(gpuPreset(t).Run(t.Context(), s, o), lackedIn(s, o.Target)); err != nil {
				t.Fatalf("%s, seed %d: %v", programs.name, seed, err)
			}
			if !bytes.Equal(outputOf(t, s), want) {
				t.Errorf("%s, seed %d: the output differs", programs.name, seed)
			}
			list := gpuPreset(t).Contract(o, s.PointerBits).Instructions()
			for v := range s.Funcs[0].Values() {
				if !slices.ContainsFunc(list, func(in pass.Instruction) bool { return describes(in, v) }) {
					t.Fatalf("%s, seed %d: %v of %v bits is not listed", programs.name, seed, v.Op(), v.Shape())
				}
			}
		}
	}
}

func describes(in pass.Instruction, v nir.Value) bool {
	if in.Op != v.Op() || in.Op.IsALU() && in.SrcBits != v.Src(0).Bits() {
		return false
	}
	if i, ok := in.Op.StoredSrc(); ok {
		v = v.Src(i)
	}
	return v.Bits() == in.Bits && v.Lanes() <= in.MaxLanes
}

func TestContractIsNarrow(t *testing.T) {
	target := nir.Target{
		Lower: everyLowering, LowerOps: opSet(nir.UDiv).With(nir.FDiv, 64), VectorOps: nir.VectorOps{}.With(2, nir.FAdd, 32),
		Lacks: nir.FeatureImages | nir.FeatureInt64Atomics, NoGlobalOffset: true,
	}
	target.Memory.Shared = nir.AccessLimits{MaxBytes: 8, Words: true}
	listed := map[nir.Op]string{}
	for _, in := range gpuPreset(t).Contract(pass.Options{Target: target}, 64).Instructions() {
		listed[in.Op] += fmt.Sprintf(" %dx%d", in.Bits, in.MaxLanes)
		if in.Op.IsDeref() || in.Op.IsFused() || in.Op.Features()&nir.FeatureImages != 0 {
			t.Errorf("%v is listed", in.Op)
		}
	}
	for op, want := range map[nir.Op]string{
		nir.IAdd: " 32x1", nir.FAdd: " 32x2 64x1", nir.FDiv: " 32x1", nir.LoadShared: " 32x2 64x1", nir.LoadLocalID: " 32x3",
		nir.GlobalAtomic: " 8x1 16x1 32x1", nir.StoreGlobal: " 8x4 16x4 32x4 64x4", nir.Jump: " 0x0",
		nir.UDiv: "", nir.I2U: "", nir.LoadDeref: "", nir.Switch: "", nir.Call: "", nir.LoadGlobalID: "", nir.LoadGlobalOffset: "",
	} {
		if listed[op] != want {
			t.Errorf("%v is listed as %q, not %q", op, listed[op], want)
		}
	}
}

func TestContractFindsEachBreach(t *testing.T) {
	target := nir.Target{Lower: nir.LowerInt64, LowerOps: opSet(nir.UDiv)}
	target.Memory.Global = nir.AccessLimits{Align: 4, MaxOffset: 15}
	contract := gpuPreset(t).Contract(pass.Options{Target: target}, 64)
	word := nir.ShapeOf(32, 1)
	for want, build := range map[string]func(b *nir.Builder){
		"no udiv of 32 bits":        func(b *nir.Builder) { b.UDiv(b.Imm32(1), b.Imm32(1)) },
		"no u2u from 32 to 64 bits": func(b *nir.Builder) { b.U2U(b.Imm32(1), 64) },
		"no iadd of 32x3 bits":      func(b *nir.Builder) { b.IAdd(b.LoadLocalID(32), b.Imm32(1)) },
		"no f2i with the flags sat": func(b *nir.Builder) { b.Convert(nir.F2I, b.Imm32(1), 32, nir.Saturate) },
		"no deref_cast at all":      func(b *nir.Builder) { b.DerefCast(b.Imm(64, 0), nir.ModeGlobal, nir.IntType(8)) },
		"at a multiple of 2 bytes":  func(b *nir.Builder) { b.LoadGlobal(word, b.Imm(64, 0), 0, 2) },
		"with the offset 16":        func(b *nir.Builder) { b.LoadGlobal(word, b.Imm(64, 0), 0, 4).SetOffset(16) },
	} {
		f := nir.NewFunc("f", 64)
		b := nir.AtEnd(f.NewBlock())
		build(b)
		b.Return()
		s := &nir.Shader{PointerBits: 64, Funcs: []*nir.Func{f}}
		if err := contract.Check(s); err == nil || !strings.Contains(err.Error(), "structured") {
			t.Errorf("without a tree: got %v", err)
		}
		pass.Structurize(f)
		if err := contract.Check(s); !errors.Is(err, nir.ErrUnsupported) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestPromisesKeepTheBuiltins(t *testing.T) {
	run := func(s *nir.Shader) []byte {
		out := make([]byte, 10*6*2*16*32)
		k, err := exec.Load(t.Context(), s, "main", exec.Options{})
		if err == nil {
			_, err = k.Run(t.Context(), exec.Launch{Global: []uint64{10, 6, 2}, Local: []uint64{5, 3, 2}, Args: []exec.Arg{exec.Buffer(out)}})
		}
		if err != nil {
			t.Fatal(err)
		}
		return out
	}
	for name, gone := range map[string][]string{
		"lower": {"load_workgroup_size", "load_num_subgroups"},
		"gpu":   {"load_base_global_invocation_id", "umin"},
	} {
		plain, promised := builtinsKernel(64), builtinsKernel(64)
		o := pass.Options{Target: nir.Target{UniformWorkgroups: true, NoGlobalOffset: true}}
		if err := errors.Join(apply(t.Context(), plain, pass.Options{}, name), apply(t.Context(), promised, o, name)); err != nil {
			t.Fatal(err)
		}
		for _, op := range gone {
			if strings.Count(promised.String(), op) >= strings.Count(plain.String(), op) {
				t.Errorf("%s: the promises save no %s", name, op)
			}
		}
		if !bytes.Equal(run(promised), run(builtinsKernel(64))) {
			t.Errorf("%s: the built-ins have changed", name)
		}
	}
}

func TestScalarizeKeepsTheTargetsVectors(t *testing.T) {
	target := nir.Target{VectorOps: nir.VectorOps{}.With(2, nir.IMul, 32).With(4, nir.IAnd)}
	widest := map[nir.Op]int{}
	for seed := range uint64(20) {
		nirtest.CheckRandom(t, seed, nirtest.RandomOptions{}, func(s *nir.Shader) {
			if err := pass.Run(t.Context(), s, pass.Options{Target: target}, "scalarize"); err != nil {
				t.Fatal(err)
			}
			for v := range s.Funcs[0].Values() {
				widest[v.Op()] = max(widest[v.Op()], v.Lanes())
			}
		})
	}
	for op, want := range map[nir.Op]int{nir.IMul: 2, nir.IAnd: 4, nir.Phi: 4, nir.IAdd: 1, nir.BCSel: 1} {
		if widest[op] != want {
			t.Errorf("%v has up to %d lanes, not %d", op, widest[op], want)
		}
	}
}

func TestScalarBuiltins(t *testing.T) {
	vector := clc.Vector(clc.Float, 3)
	build := func() *nir.Shader {
		k := newTestKernel(1)
		remquo, _ := clc.Overload("remquo", vector)
		operand := func(offset int) nir.Value {
			return k.U2F(k.Load(k.at(k.in, offset, nir.VectorType(nir.IntType(16), 3))), 32)
		}
		quotient := k.DerefVar(k.Func().NewLocal("", nir.VectorType(nir.IntType(32), 3)))
		rest := k.Call(remquo.Declare(vector, 64), operand(0), k.FAdd(operand(8), k.ImmFloat(32, 1)), quotient)
		k.Store(k.at(k.out, 0, vector.IR(64)), rest)
		k.Store(k.at(k.out, 16, quotient.Type()), k.Load(quotient))
		return k.finish()
	}
	run := func(s *nir.Shader) []byte {
		out := make([]byte, testItems*testItemBytes)
		k, err := exec.Load(t.Context(), s, "main", exec.Options{Builtins: true})
		if err == nil {
			_, err = k.Run(t.Context(), exec.Launch{Global: []uint64{testItems}, Args: []exec.Arg{exec.Buffer(nirtest.RandomInput()), exec.Buffer(out)}})
		}
		if err != nil {
			t.Fatal(err)
		}
		return out
	}
	for _, pipeline := range []string{"lower", "gpu"} {
		s := build()
		if err := apply(t.Context(), s, pass.Options{Target: nir.Target{ScalarBuiltins: true}, KeepBuiltins: true, Validate: true}, pipeline); err != nil {
			t.Fatal(err)
		}
		if text := s.String(); strings.Count(text, "call _Z6remquoffPi") != 3 || strings.Contains(text, "Dv3") {
			t.Errorf("%s leaves\n%s", pipeline, text)
		}
		if !bytes.Equal(run(s), run(build())) {
			t.Errorf("%s changes the output", pipeline)
		}
	}
}
