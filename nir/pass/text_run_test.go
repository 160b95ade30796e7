package pass_test

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/spv2nir/spv2nir/internal/numeric"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
)

// executeArchive runs each kernel and exported function of an archive before and after its passes,
// on random arguments, and compares all memory. A line "cannot run: NAME... (reason)" in the comment
// lists those whose results cannot be compared.
func executeArchive(t *testing.T, archive *txtar.Archive) {
	original, _, _ := linkArchive(t, archive)
	exceptions := directive(archive, "cannot run:")
	for i, f := range original.Funcs {
		isKernel := slices.ContainsFunc(original.Entries, func(e *nir.Entry) bool { return e.Func == f })
		if !f.HasBody() || f.Linkage == nir.Internal && !isKernel || slices.Contains(exceptions, f.Name) {
			continue
		}
		load := func(passes ...string) (*exec.Kernel, *nir.Entry) {
			s, o, _ := linkArchive(t, archive)
			callFromKernel(s, s.Funcs[i])
			for _, name := range append([]string{"link"}, passes...) {
				if err := apply(t.Context(), s, o, name); err != nil {
					t.Fatalf("%s, called from a kernel: %v", f.Name, err)
				}
			}
			k, err := exec.Load(t.Context(), s, "", exec.Options{})
			if err != nil {
				t.Fatalf("%s, after %v: %v", f.Name, passes, err)
			}
			return k, s.Entries[0]
		}
		before, entry := load()
		after, _ := load(directive(archive, "passes:")...)
		compareKernels(t, f.Name, entry, before, after)
	}
}

func compareKernels(t *testing.T, name string, e *nir.Entry, before, after *exec.Kernel) {
	const trials = 32
	defined := 0
	for seed := range uint64(trials) {
		want, err := runOnRandomArgs(t, before, e, seed)
		if err != nil { // it has not ended, or has left its memory
			continue
		}
		defined++
		if got, err := runOnRandomArgs(t, after, e, seed); err != nil || !bytes.Equal(got, want) {
			t.Errorf("the passes change what %s does with the arguments of seed %d (%v)", name, seed, err)
			return
		}
	}
	if defined == 0 {
		t.Errorf("%s has no defined result for any arguments that were tried", name)
	}
}

const testBufferSize = 1024

// runOnRandomArgs returns the buffers afterwards. Even seeds give only small numbers, which serve as counts and indices.
func runOnRandomArgs(t *testing.T, k *exec.Kernel, e *nir.Entry, seed uint64) ([]byte, error) {
	r := rand.New(rand.NewPCG(seed, 3))
	random := func(size int64) (data []byte) {
		for int64(len(data)) < size {
			word := oneOf(r, oneOf(r, edgeWords...), r.Uint32())
			if seed%2 == 0 {
				word = oneOf(r, 0, 0, r.Uint32N(4), r.Uint32N(8))
			}
			data = binary.LittleEndian.AppendUint32(data, word)
		}
		return data[:size]
	}
	launch := exec.Launch{Global: []uint64{1}, Limits: exec.Limits{Steps: 20_000}, Jobs: 1}
	if size := e.WorkgroupSize; size[0] != 0 {
		launch.Global = []uint64{uint64(size[0]), uint64(size[1]), uint64(size[2])}
	}
	var buffers [][]byte
	for _, arg := range e.Args {
		switch typ := arg.Var.Type; {
		case typ.Kind() != nir.KindPointer:
			launch.Args = append(launch.Args, exec.Value(random(typ.Size())))
		case typ.Mode() == nir.ModeShared:
			launch.Args = append(launch.Args, exec.Local(testBufferSize))
		default:
			buffers = append(buffers, random(testBufferSize))
			launch.Args = append(launch.Args, exec.Buffer(buffers[len(buffers)-1]))
		}
	}
	_, err := k.Run(t.Context(), launch)
	return slices.Concat(buffers...), err
}

// callFromKernel gives s one entry, which calls f and reports its result and the global variables in a last buffer.
func callFromKernel(s *nir.Shader, f *nir.Func) {
	k := caller{entry: &nir.Entry{Name: "test", Func: nir.NewFunc("test", s.PointerBits)}}
	k.Builder = nir.AtEnd(k.entry.Func.NewBlock())
	for _, e := range s.Entries {
		if e.Func == f {
			k.entry.Args = e.Args
			k.entry.WorkgroupSize = e.WorkgroupSize
		}
	}
	var args []nir.Value
	for _, p := range f.Params {
		args = append(args, k.parameter(p.Type))
	}
	k.report = k.buffer(nir.ModeGlobal)
	result := k.Call(f, args...)
	if f.Result != nil && f.Result.Kind() != nir.KindPointer {
		if f.Result.Scalar().Kind() == nir.KindFloat { // which NaN comes out is open
			result = k.BCSel(k.FNeU(result, result), k.Imm(result.Bits(), -1), result)
		}
		k.Store(k.nextReport(f.Result), result)
	}
	for _, v := range slices.Concat(k.entry.Func.Locals(), s.Vars) {
		holdsAddresses := v.Init != nil && len(v.Init.Relocs) > 0
		if (v.Mode == nir.ModeGlobal || v.Mode == nir.ModeFunction) && v.Linkage != nir.Import && !holdsAddresses {
			k.Copy(k.nextReport(v.Type), k.DerefVar(v))
		}
	}
	k.Return()
	s.Entries = []*nir.Entry{k.entry}
	s.Collect()
}

type caller struct {
	*nir.Builder
	entry    *nir.Entry
	report   nir.Value
	reported int64
}

func (k *caller) argument(t *nir.Type) nir.Value {
	const slot = 128
	v := &nir.Variable{Type: t, Mode: nir.ModeKernelInput, Offset: slot * int64(1+len(k.entry.Args)), Placed: true}
	k.entry.Args = append(k.entry.Args, nir.Arg{Var: v})
	return k.Load(k.DerefVar(v))
}

func (k *caller) buffer(mode nir.Mode) nir.Value {
	pointer := k.argument(nir.PointerType(mode, k.Func().PointerBits()))
	return k.DerefCast(pointer, mode, nir.ArrayType(nir.IntType(32), testBufferSize/16, 0))
}

func (k *caller) parameter(t *nir.Type) nir.Value {
	switch {
	case t.Scalar().Kind() == nir.KindBool:
		bytes := k.argument(nir.ShapeType(nir.ShapeOf(8, t.Shape().Lanes())))
		return k.INe(k.IAnd(bytes, k.Imm(8, 1)), k.Imm(8, 0))
	case t.Kind() != nir.KindPointer:
		return k.argument(t)
	case t.Mode() == nir.ModeGeneric:
		return k.DerefConvert(k.buffer(nir.ModeGlobal), nir.ModeGeneric)
	case t.Mode() == nir.ModeFunction:
		data := k.buffer(nir.ModeGlobal)
		local := k.DerefVar(k.Func().NewLocal("", data.Type()))
		k.Copy(local, data)
		return local
	}
	return k.buffer(t.Mode())
}

func (k *caller) nextReport(t *nir.Type) nir.Value {
	offset := numeric.AlignUp(k.reported, t.Align())
	k.reported = offset + t.Size()
	bytes := k.DerefCast(k.report, nir.ModeGlobal, nir.IntType(8))
	return k.DerefCast(k.DerefPtrAsArray(bytes, k.ImmAddress(offset)), nir.ModeGlobal, t)
}
