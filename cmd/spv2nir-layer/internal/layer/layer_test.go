package layer_test

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/spv2nir/spv2nir/cmd/spv2nir-layer/internal/cl"
	"github.com/spv2nir/spv2nir/cmd/spv2nir-layer/internal/layer"
	"github.com/spv2nir/spv2nir/internal/spvtest"
	"github.com/spv2nir/spv2nir/internal/testenv"
)

// A host is an application with one context. When its test ends, all that it has made must be freed.
type host struct {
	*layer.Layer
	t       *testing.T
	driver  *fakeDriver
	context cl.Context
}

func newHost(t *testing.T, devices cl.Device, settings layer.Settings) *host {
	driver := &fakeDriver{tb: t, objects: map[uintptr]*object{}}
	t.Cleanup(func() {
		for _, o := range driver.objects {
			t.Errorf("the driver still has %+v", *o)
		}
	})
	return &host{layer.New(driver, settings), t, driver, cl.Context(devices)}
}

func (h *host) expect(want, got cl.Status) {
	h.t.Helper()
	if got != want {
		h.t.Errorf("got the status %d, want %d", got, want)
	}
}

func (h *host) ok(status cl.Status) {
	h.t.Helper()
	h.expect(cl.Success, status)
}

func (h *host) info(info cl.Info, status cl.Status) cl.Info {
	h.t.Helper()
	h.ok(status)
	return info
}

func (h *host) contains(text string, parts ...string) {
	h.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			h.t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func statusOf[T any](_ T, status cl.Status) cl.Status { return status }

// keep returns a program that is released when the test ends.
func (h *host) keep(p cl.Program, status cl.Status) cl.Program {
	h.t.Helper()
	h.ok(status)
	h.t.Cleanup(func() { h.ReleaseProgram(p) })
	return p
}

func (h *host) file(name string) []byte { return testenv.Read(h.t, testenv.Testdata(h.t, name)) }

func (h *host) open(module []byte) cl.Program {
	return h.keep(h.CreateProgramWithIL(h.context, module))
}

func (h *host) object(name string) cl.Program {
	p := h.open(h.file(name))
	h.ok(h.CompileProgram(p, nil, ""))
	return p
}

func (h *host) kernel(p cl.Program, name string) cl.Kernel {
	h.t.Helper()
	k, status := h.CreateKernel(p, name)
	h.ok(status)
	h.t.Cleanup(func() { h.ReleaseKernel(k) })
	return k
}

func (h *host) log(p cl.Program) string {
	return h.info(h.ProgramBuildInfo(p, devicesOf(h.context)[0], cl.ProgramBuildLog)).String()
}

func (h *host) reload(p cl.Program) cl.Program {
	binaries, status := h.ProgramBinaries(p)
	h.ok(status)
	loaded, _, status := h.CreateProgramWithBinary(h.context, devicesOf(h.context), binaries)
	return h.keep(loaded, status)
}

func TestDevices(t *testing.T) {
	h := newHost(t, nativeDevice, layer.Settings{})
	h.contains(h.info(h.DeviceInfo(oldDevice, cl.DeviceILVersion)).String(), "SPIR-V_1.0 ", " SPIR-V_1.6")
	h.contains(h.info(h.DeviceInfo(oldDevice, cl.DeviceExtensions)).String(), "cl_khr_icd cl_khr_il_program ")
	h.expect(layer.Pass, statusOf(h.DeviceInfo(oldDevice, cl.DeviceILsWithVersion)))
	if list := h.info(h.DeviceInfo(modernDevice, cl.DeviceILsWithVersion)).NameVersions(); !slices.Contains(list, cl.NameVersion{Name: "SPIR-V", Major: 1, Minor: 4}) {
		t.Errorf("the languages are %v", list)
	}
	if list := h.info(h.DeviceInfo(modernDevice, cl.DeviceExtensionsWithVersion)).NameVersions(); list[0].Name != "cl_khr_fp64" || list[1].Name != "cl_khr_il_program" {
		t.Errorf("the extensions are %v", list)
	}

	h.expect(layer.Pass, statusOf(h.DeviceInfo(nativeDevice, cl.DeviceILVersion)))
	h.expect(layer.Pass, statusOf(h.CreateProgramWithIL(h.context, h.file("saxpy.spv"))))
	if h.ServesPlatform(cl.Platform(nativeDevice)) || !h.ServesPlatform(cl.Platform(nativeDevice|oldDevice)) {
		t.Error("a platform is served if and only if one of its devices lacks SPIR-V")
	}

	forced := newHost(t, nativeDevice, layer.Settings{Force: true})
	forced.open(h.file("saxpy.spv"))
	if names := forced.info(forced.DeviceInfo(nativeDevice, cl.DeviceExtensions)).String(); strings.Count(names, "cl_khr_il_program") != 1 {
		t.Errorf("the extensions are %s", names)
	}
}

func TestWhatIsNoModule(t *testing.T) {
	h := newHost(t, oldDevice, layer.Settings{})
	for _, data := range [][]byte{nil, h.file("saxpy.cl"), h.file("saxpy.nir"), h.file("saxpy.spv")[:99]} {
		h.expect(cl.InvalidValue, statusOf(h.CreateProgramWithIL(h.context, data)))
	}
	h.expect(cl.InvalidContext, statusOf(h.CreateProgramWithIL(0, h.file("saxpy.spv"))))
}

func TestBuild(t *testing.T) {
	h := newHost(t, oldDevice, layer.Settings{})
	module := h.file("saxpy.spv")
	p := h.open(module)
	h.expect(cl.InvalidProgramExecutable, statusOf(h.CreateKernel(p, "saxpy")))
	h.expect(cl.InvalidDevice, h.BuildProgram(p, []cl.Device{modernDevice}, ""))
	h.expect(cl.InvalidBuildOptions, h.BuildProgram(p, nil, "-unknown"))

	const options = `-D x=1 -I "a b" -Dy -cl-std=CL2.0 -cl-single-precision-constant -cl-uniform-work-group-size -cl-mad-enable -vendor`
	h.ok(h.BuildProgram(p, nil, options))
	if got := h.driver.last.options; got != "-cl-std=CL1.2 -w -cl-mad-enable -vendor" {
		t.Errorf("the driver gets the options %q", got)
	}
	h.contains(h.info(h.ProgramBuildInfo(p, oldDevice, cl.ProgramBuildOptions)).String(), options)
	h.contains(h.log(p), "the driver's log")
	if !bytes.Equal(h.info(h.ProgramInfo(p, cl.ProgramIL)), module) || h.info(h.ProgramInfo(p, cl.ProgramSource)).String() != "" {
		t.Error("the program should have its module, and no source")
	}

	h.expect(cl.InvalidKernelName, statusOf(h.CreateKernel(p, "other")))
	k := h.kernel(p, "saxpy")
	h.expect(cl.InvalidOperation, h.BuildProgram(p, nil, ""))
	h.contains(h.info(h.KernelArgInfo(k, 1, cl.KernelArgTypeName)).String(), "float*")
	if h.info(h.KernelArgInfo(k, 1, cl.KernelArgAddressQualifier)).Uint() != cl.ArgGlobal ||
		h.info(h.KernelArgInfo(k, 1, cl.KernelArgTypeQualifier)).Uint() != cl.ArgConst|cl.ArgRestrict {
		t.Error("x is a global const float *restrict")
	}
	h.expect(cl.InvalidArgIndex, statusOf(h.KernelArgInfo(k, 3, cl.KernelArgName)))
}

func TestFailedBuilds(t *testing.T) {
	h := newHost(t, oldDevice|modernDevice, layer.Settings{})
	p := h.open(spvtest.Kernel{Body: "%p = OpBitcast %global_f64 %out\n%x = OpLoad %f64 %p\n%r = OpFMul %f64 %x %x"}.Assemble(t))
	h.expect(cl.BuildProgramFailure, h.BuildProgram(p, nil, ""))
	h.contains(h.log(p), "spv2nir: ", "cl_khr_fp64")
	if status := h.info(h.ProgramBuildInfo(p, oldDevice, cl.ProgramBuildStatus)); !bytes.Equal(status, cl.Uint32(cl.BuildError)) {
		t.Errorf("the status of the build is %v", status)
	}
	h.expect(cl.InvalidProgramExecutable, statusOf(h.CreateKernelsInProgram(p, nil)))
	h.ok(h.BuildProgram(p, []cl.Device{modernDevice}, ""))

	other := h.open(h.file("saxpy.spv"))
	h.expect(cl.BuildProgramFailure, h.BuildProgram(other, nil, "-fail"))
	h.contains(h.log(other), "SPV2NIR_LAYER_DUMP", "the driver's log")
}

func TestPanicFailsTheBuild(t *testing.T) {
	h := newHost(t, oldDevice, layer.Settings{})
	p := h.open(h.file("saxpy.spv"))
	h.driver.onBuild = func() { panic("a bug") }
	h.expect(cl.BuildProgramFailure, h.BuildProgram(p, nil, ""))
	h.contains(h.log(p), "internal error: a bug")
	h.driver.onBuild = nil
	h.ok(h.BuildProgram(p, nil, ""))
}

func TestDevicesAreBuiltForOneByOne(t *testing.T) {
	h := newHost(t, oldDevice|modernDevice, layer.Settings{})
	p := h.open(h.file("spec.spv"))
	h.driver.onBuild = func() { h.expect(cl.InvalidOperation, h.BuildProgram(p, nil, "")) }
	h.ok(h.BuildProgram(p, []cl.Device{oldDevice}, ""))
	h.ok(h.BuildProgram(p, []cl.Device{modernDevice}, ""))
	if sizes := cl.WordsOf[int](h.info(h.ProgramInfo(p, cl.ProgramBinarySizes))); len(sizes) != 2 || slices.Contains(sizes, 0) {
		t.Errorf("the binaries have the sizes %v", sizes)
	}
}

func TestSpecialization(t *testing.T) {
	h := newHost(t, oldDevice, layer.Settings{})
	p := h.open(h.file("spec.spv"))
	h.expect(cl.InvalidSpecID, h.SetProgramSpecializationConstant(p, 9, cl.Uint32(1)))
	h.expect(cl.InvalidValue, h.SetProgramSpecializationConstant(p, 1, cl.Uint64(1)))
	h.expect(cl.InvalidValue, h.SetProgramSpecializationConstant(p, 1, nil))
	h.ok(h.BuildProgram(p, nil, ""))
	h.contains(h.driver.last.text, "= 3u;")
	h.ok(h.SetProgramSpecializationConstant(p, 1, cl.Uint32(77)))
	h.ok(h.BuildProgram(p, nil, ""))
	h.contains(h.driver.last.text, "= 77u;")

	h.ok(h.CompileProgram(p, nil, ""))
	h.ok(h.SetProgramSpecializationConstant(p, 1, cl.Uint32(88)))
	linked := h.keep(h.LinkProgram(h.context, nil, "", []cl.Program{p}))
	h.contains(h.driver.last.text, "= 77u;")
	h.expect(cl.InvalidProgram, h.SetProgramSpecializationConstant(linked, 1, cl.Uint32(1)))
}

func TestKernelsKeepTheirProgram(t *testing.T) {
	h := newHost(t, oldDevice, layer.Settings{})
	p, status := h.CreateProgramWithIL(h.context, h.file("saxpy.spv"))
	h.ok(status)
	h.ok(h.BuildProgram(p, nil, ""))
	h.expect(cl.InvalidValue, statusOf(h.CreateKernelsInProgram(p, []cl.Kernel{})))
	kernels := make([]cl.Kernel, 1)
	h.ok(statusOf(h.CreateKernelsInProgram(p, kernels)))
	clone, status := h.CloneKernel(kernels[0])
	h.ok(status)
	h.ok(h.ReleaseProgram(p))
	h.ok(h.ReleaseKernel(kernels[0]))
	if owner := cl.Program(h.info(h.KernelInfo(clone, cl.KernelProgram)).Uint()); owner != p || h.info(h.ProgramInfo(p, cl.ProgramReferenceCount)).Uint() != 1 {
		t.Errorf("the kernel should hold the one reference to %v, and has %v", p, owner)
	}
	h.ok(h.ReleaseKernel(clone))
	if h.Owns(p) {
		t.Error("the program outlives its last reference")
	}
}

func TestNamesSurviveABinary(t *testing.T) {
	const name = "main@file/x.y"
	h := newHost(t, oldDevice, layer.Settings{})
	text := spvtest.Kernel{Notes: `OpName %out "a b"`}.Text(t)
	p := h.open(spvtest.Assemble(t, strings.Replace(text, `"k"`, `"`+name+`"`, 1)))
	h.ok(h.BuildProgram(p, nil, ""))
	loaded := h.reload(p)
	h.expect(cl.InvalidProgramExecutable, statusOf(h.CreateKernel(loaded, name)))
	h.expect(cl.InvalidOperation, h.CompileProgram(loaded, nil, ""))
	h.ok(h.BuildProgram(loaded, nil, ""))
	for _, p := range []cl.Program{p, loaded} {
		k := h.kernel(p, name)
		h.contains(h.info(h.ProgramInfo(p, cl.ProgramKernelNames)).String(), name)
		h.contains(h.info(h.KernelInfo(k, cl.KernelFunctionName)).String(), name)
		h.contains(h.info(h.KernelArgInfo(k, 0, cl.KernelArgName)).String(), "a b")
	}

	binaries, _ := h.ProgramBinaries(p)
	damaged := slices.Clone(binaries[0])
	damaged[len(damaged)-5]++
	for _, data := range [][]byte{damaged, binaries[0][:len(damaged)/2], []byte(layer.BinaryMagic)} {
		_, each, status := h.CreateProgramWithBinary(h.context, []cl.Device{oldDevice}, [][]byte{data})
		h.expect(cl.InvalidBinary, status)
		h.expect(cl.InvalidBinary, each[0])
	}
}

func TestLinkModules(t *testing.T) {
	h := newHost(t, modernDevice, layer.Settings{})
	main := h.object("link-main.spv")
	failed, status := h.LinkProgram(h.context, nil, "", []cl.Program{main})
	h.expect(cl.LinkProgramFailure, status)
	h.contains(h.log(failed), "unresolved")
	h.ReleaseProgram(failed)
	h.expect(cl.InvalidOperation, statusOf(h.LinkProgram(h.context, nil, "", []cl.Program{main, h.open(h.file("link-lib.spv"))})))
	h.expect(cl.InvalidContext, statusOf(h.LinkProgram(cl.Context(oldDevice), nil, "", []cl.Program{main})))
	h.expect(cl.InvalidLinkerOptions, statusOf(h.LinkProgram(h.context, nil, "-enable-link-options", []cl.Program{main})))

	library := h.reload(h.keep(h.LinkProgram(h.context, nil, "-create-library", []cl.Program{h.object("link-lib.spv")})))
	if kind := h.info(h.ProgramBuildInfo(library, modernDevice, cl.ProgramBinaryType)).Uint(); cl.BinaryType(kind) != cl.Library {
		t.Errorf("a library has the binary type %d", kind)
	}
	linked := h.keep(h.LinkProgram(h.context, nil, "", []cl.Program{h.reload(main), library}))
	h.contains(h.driver.last.text, "calls = 40;")
	h.contains(h.driver.last.options, "-cl-std=CL3.0")
	h.expect(cl.InvalidOperation, h.BuildProgram(linked, nil, ""))
	h.kernel(linked, "use")
}

func TestLinkWithSource(t *testing.T) {
	h := newHost(t, modernDevice, layer.Settings{})
	source, _ := h.driver.CreateProgramWithSource(h.context, "kernel void own() {}")
	defer h.driver.ReleaseProgram(source)
	h.driver.CompileProgram(source, nil, "")
	h.expect(layer.Pass, statusOf(h.LinkProgram(h.context, nil, "", []cl.Program{source})))
	h.expect(layer.Pass, h.BuildProgram(source, nil, ""))
	h.expect(cl.InvalidProgram, h.SetProgramSpecializationConstant(source, 1, cl.Uint32(1)))

	linked := h.keep(h.LinkProgram(h.context, nil, "", []cl.Program{h.object("link-main.spv"), source}))
	h.contains(h.driver.last.text, "int scale(int);", "extern global any_uint calls;")
	h.contains(h.info(h.ProgramInfo(linked, cl.ProgramKernelNames)).String(), "use;own")
	h.expect(layer.Pass, statusOf(h.KernelArgInfo(h.kernel(linked, "own"), 0, cl.KernelArgName)))
}

func TestInitializersAreLaunched(t *testing.T) {
	h := newHost(t, modernDevice, layer.Settings{})
	p := h.open(h.file("producers/constructor.spv"))
	h.ok(h.BuildProgram(p, nil, ""))
	if names := h.info(h.ProgramInfo(p, cl.ProgramKernelNames)).String(); names != "read" || len(h.driver.launched) != 1 {
		t.Errorf("the program has the kernels %q, and has launched %q", names, h.driver.launched)
	}
}

func TestDump(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "folder")
	h := newHost(t, oldDevice, layer.Settings{DumpDir: dir})
	h.ok(h.BuildProgram(h.open(h.file("saxpy.spv")), nil, ""))
	want := map[string]string{".spv": string(h.file("saxpy.spv")), ".cl": h.driver.last.text, ".log": "the driver's log"}
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		if got := testenv.Read(t, filepath.Join(dir, file.Name())); string(got) != want[filepath.Ext(file.Name())] {
			t.Errorf("%s has %q", file.Name(), got)
		}
	}
	if len(files) != len(want) {
		t.Errorf("the folder has %v", files)
	}
}

// TestManyPrograms has threads make, build and free programs, whose handles the driver reuses at once.
func TestManyPrograms(t *testing.T) {
	const threads, programs = 8, 10_000
	h := newHost(t, oldDevice, layer.Settings{})
	module := spvtest.Kernel{}.Assemble(t)
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // which empties the pools
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := heap()
	var group sync.WaitGroup
	for range threads {
		group.Go(func() {
			for range programs / threads {
				p, _ := h.CreateProgramWithIL(h.context, module)
				h.ok(h.BuildProgram(p, nil, ""))
				k, _ := h.CreateKernel(p, "k")
				h.ok(h.ReleaseProgram(p))
				h.ok(h.ReleaseKernel(k))
			}
		})
	}
	group.Wait()
	if grown := heap() - before; grown > 32*programs {
		t.Errorf("the heap has grown by %d bytes", grown)
	}
}
