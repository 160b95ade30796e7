package spv2nir_test

import (
	"context"
	"encoding/binary"
	"errors"
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/backend/openclc"
	"github.com/spv2nir/spv2nir/internal/spvtest"
	"github.com/spv2nir/spv2nir/internal/testenv"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

var (
	damaged    = flag.Int("damaged", 3000, "how many damaged modules TestDamagedModules tries")
	moreSeeds  = flag.String("modules", "", "a `pattern` of further modules to damage and to fuzz from")
	damageSeed = flag.Uint64("damage-seed", 1, "the seed of TestDamagedModules")
)

// FuzzPipeline mutates a module's bytes, and through edits its instructions and operands.
func FuzzPipeline(f *testing.F) {
	for _, module := range seedModules(f) {
		f.Add(module, []byte{})
		f.Add(module, []byte{3, 200, 0, 2, 9, 0})
	}
	f.Fuzz(func(t *testing.T, module, edits []byte) { survive(t, edit(module, edits)) })
}

func TestDamagedModules(t *testing.T) {
	modules, random, accepted := seedModules(t), rand.New(rand.NewPCG(*damageSeed, 0)), 0
	var module []byte
	finished := false
	defer func() {
		if path := filepath.Join(os.TempDir(), "damaged.spv"); !finished && os.WriteFile(path, module, 0o644) == nil {
			t.Logf("the module is in %s", path)
		}
	}()
	for range *damaged {
		edits := make([]byte, editSize*(1+random.IntN(3)))
		for i := range edits {
			edits[i] = byte(random.Uint32())
		}
		if module = edit(modules[random.IntN(len(modules))], edits); survive(t, module) {
			accepted++
		}
	}
	finished = true
	if t.Logf("%d of %d damaged modules were accepted", accepted, *damaged); accepted < *damaged/50 {
		t.Error("too few get past the translator to test what comes after it")
	}
}

// seedModules returns the small modules of the project's tests.
func seedModules(tb testing.TB) (modules [][]byte) {
	tb.Helper()
	for _, pattern := range []string{"testdata/*.spv", "vtn/testdata/*.spv", *moreSeeds} {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			if module := testenv.Read(tb, path); len(module) < 16<<10 {
				modules = append(modules, module)
			}
		}
	}
	for _, c := range spvtest.ReadCases(tb, "vtn/testdata/kernels/*.txtar") {
		modules = append(modules, c.Assemble(tb))
	}
	return modules
}

const editSize = 6

// edit applies one change for each editSize bytes: its kind, an instruction, an operand and an argument.
func edit(module, edits []byte) []byte {
	m, err := spirv.Parse(module)
	if err != nil || len(edits) < editSize {
		return module
	}
	var insts [][]uint32
	for in, err := range m.Insts() {
		if err != nil {
			return module
		}
		insts = append(insts, slices.Clone(in))
	}
	for ; len(edits) >= editSize && len(insts) > 0; edits = edits[editSize:] {
		at, argument := int(binary.LittleEndian.Uint16(edits[1:])), int(binary.LittleEndian.Uint16(edits[4:]))
		insts = editInstruction(insts, edits[0], at%len(insts), int(edits[3]), argument)
	}
	var edited []byte
	for _, word := range m.Words[:spirv.HeaderWords] {
		edited = binary.LittleEndian.AppendUint32(edited, word)
	}
	for _, in := range insts {
		in[0] = uint32(len(in))<<16 | in[0]&0xffff
		for _, word := range in {
			edited = binary.LittleEndian.AppendUint32(edited, word)
		}
	}
	return edited
}

var boundaries = []uint32{0, 1, 2, 3, 4, 8, 16, 17, 24, 32, 33, 64, 65, 128, 255, 256, 1 << 16, 1 << 30, 1<<31 - 1, 1 << 31, 1<<32 - 1}

func editInstruction(insts [][]uint32, kind byte, at, operand, argument int) [][]uint32 {
	in, other := insts[at], insts[argument%len(insts)]
	word := &in[min(len(in)-1, 1+operand%max(1, len(in)-1))]
	switch kind % 12 {
	case 0:
		return slices.Delete(insts, at, at+1)
	case 1:
		return slices.Insert(insts, at, slices.Clone(other))
	case 2:
		insts[at], insts[argument%len(insts)] = other, in
	case 3:
		in[0] += uint32(argument%9 - 4) // a related opcode
	case 4:
		in[0] = other[0]
	case 5:
		insts[at] = append(in[:max(1, len(in)-operand%3)], other[1:min(len(other), 1+argument%3)]...)
	case 6:
		*word = boundaries[argument%len(boundaries)]
	case 7:
		*word += uint32(argument%5 - 2)
	case 8:
		*word ^= 1 << (argument % 32)
	default: // often an id of the same sort
		*word = other[min(len(other)-1, 1+operand%max(1, len(in)-1))]
	}
	return insts
}

var smallLimits = nir.Limits{VariableBytes: 1 << 20, ConstantBytes: 1 << 20, Instructions: 1 << 16}

// survive checks that a module is refused cleanly, or else within limits validates, lowers, runs
// and is written as OpenCL C.
func survive(t *testing.T, module []byte) (accepted bool) {
	t.Helper()
	ok := func(err error) bool {
		t.Helper()
		_, broken := errors.AsType[*nir.ValidationError](err)
		if err != nil && (broken || !errors.Is(err, nir.ErrInvalid) && !errors.Is(err, nir.ErrUnsupported) && !errors.Is(err, nir.ErrLimit)) {
			t.Fatalf("internal error: %v", err)
		}
		return err == nil
	}
	program, err := spv2nir.Open(module, smallLimits)
	if errors.Is(err, nir.ErrInvalid) || !ok(err) { // stored IR may be invalid as it comes
		return false
	}
	_, err = program.SpecConstants()
	ok(err)
	plain := spv2nir.Options{Libclc: &spv2nir.Libclc{Path: "none"}, KeepBuiltins: true, Validate: true, NoLower: true, Jobs: 1}
	shader, err := program.Build(t.Context(), "", plain)
	if !ok(err) || !ok(shader.Validate()) {
		return false
	}
	lowered := plain
	lowered.NoLower = false
	lowered.Passes = []string{"structurize", "explicit-io", "scalarize"}
	if len(module)%8 == 0 {
		lowered.Target.Lower = nir.LowerWideVectors | nir.LowerSmallBits | nir.LowerInt64 | nir.LowerConversions | nir.LowerWorkItems
	}
	names := program.Kernels()
	gpu := spv2nir.Options{Preset: "gpu", Target: lowered.Target, Validate: true, Jobs: 1}
	for _, options := range []spv2nir.Options{plain, lowered, gpu} {
		for _, name := range names[:min(len(names), 2)] {
			if kernel, err := program.Compile(t.Context(), name, options); ok(err) {
				ok(runWithZeros(t.Context(), kernel))
			}
		}
	}
	if len(names) == 0 { // a library
		_, err := program.Build(t.Context(), "", gpu)
		ok(err)
	}
	for _, device := range []openclc.Device{openclc.DeviceFor(nir.Target{}), {Features: []string{"__opencl_c_int64", "__opencl_c_images"}}} {
		_, err := openclc.Compile(t.Context(), program, nil, openclc.Options{Device: device, AddressKernel: true, Limits: smallLimits, Jobs: 1})
		ok(err)
	}
	return true
}

func runWithZeros(ctx context.Context, k *spv2nir.Kernel) error {
	loaded, err := exec.Load(ctx, k.Shader, k.Name, exec.Options{Builtins: true})
	if err != nil {
		return err
	}
	launch := exec.Launch{Global: []uint64{4}, Push: make([]byte, 64), PrintfBytes: 256, Jobs: 1}
	launch.Limits = exec.Limits{Steps: 1 << 12, Memory: 1 << 23, WorkItems: 1 << 8}
	for _, arg := range k.Args {
		launch.Args = append(launch.Args, zeroArg(arg))
	}
	for _, v := range k.Resources {
		if v.Mode != nir.ModePushConst {
			launch.Resources = append(launch.Resources, exec.Resource{Set: v.Set, Binding: v.Binding, Arg: make(exec.Buffer, 256)})
		}
	}
	_, err = loaded.Run(ctx, launch)
	return err
}

func zeroArg(arg spv2nir.Arg) exec.Arg {
	switch arg.Kind {
	case spv2nir.ArgValue:
		return make(exec.Value, arg.Size)
	case spv2nir.ArgBuffer:
		return make(exec.Buffer, 256)
	case spv2nir.ArgLocal:
		return exec.Local(256)
	case spv2nir.ArgPipe:
		return &exec.Pipe{Capacity: 4}
	}
	return exec.Null{}
}
