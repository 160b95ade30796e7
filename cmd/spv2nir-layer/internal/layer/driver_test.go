package layer_test

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/spv2nir/spv2nir/cmd/spv2nir-layer/internal/cl"
)

// The devices of a fakeDriver. A context has the devices whose bits its handle has.
const (
	oldDevice    cl.Device = 1 << iota // OpenCL 1.2, without doubles
	modernDevice                       // OpenCL 3.0, without SPIR-V
	nativeDevice                       // with SPIR-V
)

var deviceInfos = map[cl.Device]map[cl.Param]cl.Info{
	oldDevice: {
		cl.DeviceExtensions:     cl.Text("cl_khr_icd "),
		cl.DeviceOpenCLCVersion: cl.Text("OpenCL C 1.2"),
	},
	modernDevice: {
		cl.DeviceExtensions:            cl.Text("cl_khr_fp64"),
		cl.DeviceExtensionsWithVersion: cl.NameVersions(cl.NameVersion{Name: "cl_khr_fp64", Major: 1}),
		cl.DeviceILVersion:             cl.Text(""),
		cl.DeviceILsWithVersion:        {},
		cl.DeviceOpenCLCVersion:        cl.Text("OpenCL C 1.2"),
		cl.DeviceOpenCLCAllVersions:    cl.NameVersions(cl.NameVersion{Name: "OpenCL C", Major: 1, Minor: 2}, cl.NameVersion{Name: "OpenCL C", Major: 3}),
		cl.DeviceOpenCLCFeatures: cl.NameVersions(
			cl.NameVersion{Name: "__opencl_c_program_scope_global_variables"}, cl.NameVersion{Name: "__opencl_c_generic_address_space"}),
	},
	nativeDevice: {
		cl.DeviceExtensions: cl.Text("cl_khr_il_program"),
		cl.DeviceILVersion:  cl.Text("SPIR-V_1.2"),
	},
}

var commonInfo = map[cl.Param]cl.Info{
	cl.DeviceCompilerAvailable: cl.Bool(true),
	cl.DeviceAddressBits:       cl.Uint32(64),
	cl.DeviceProfile:           cl.Text("FULL_PROFILE"),
}

// A fakeDriver keeps sources and counts references. It gives a freed handle out again, as malloc does.
type fakeDriver struct {
	tb      testing.TB
	onBuild func() // is called in the midst of each build, if set

	mu       sync.Mutex
	objects  map[uintptr]*object
	last     object // the program that was built or linked last
	launched []string
}

type object struct {
	refs          int
	context       cl.Context
	text, options string // of a kernel, text is the name
	kind          cl.BinaryType
}

func (f *fakeDriver) add(o object) uintptr {
	f.mu.Lock()
	defer f.mu.Unlock()
	handle := uintptr(1)
	for f.objects[handle] != nil {
		handle++
	}
	o.refs = 1
	f.objects[handle] = &o
	return handle
}

// change applies edit to an object, which must be alive, and returns a copy of it.
func (f *fakeDriver) change(handle uintptr, edit func(*object)) object {
	f.mu.Lock()
	defer f.mu.Unlock()
	o := f.objects[handle]
	if o == nil {
		f.tb.Errorf("the handle %d is used after it was freed", handle)
		return object{}
	}
	edit(o)
	if o.refs == 0 {
		delete(f.objects, handle)
	}
	return *o
}

func (f *fakeDriver) get(handle uintptr) object { return f.change(handle, func(*object) {}) }

func (f *fakeDriver) count(handle uintptr, n int) cl.Status {
	f.change(handle, func(o *object) { o.refs += n })
	return cl.Success
}

func devicesOf(c cl.Context) []cl.Device {
	return slices.DeleteFunc([]cl.Device{oldDevice, modernDevice, nativeDevice}, func(d cl.Device) bool { return cl.Device(c)&d == 0 })
}

func (f *fakeDriver) PlatformDevices(p cl.Platform) ([]cl.Device, cl.Status) {
	return devicesOf(cl.Context(p)), cl.Success
}

func (f *fakeDriver) DeviceInfo(d cl.Device, param cl.Param) (cl.Info, cl.Status) {
	for _, infos := range []map[cl.Param]cl.Info{deviceInfos[d], commonInfo} {
		if info, ok := infos[param]; ok {
			return slices.Clone(info), cl.Success
		}
	}
	return nil, cl.InvalidValue
}

func (f *fakeDriver) ContextInfo(c cl.Context, _ cl.Param) (cl.Info, cl.Status) {
	if c == 0 {
		return nil, cl.InvalidContext
	}
	return cl.Words(devicesOf(c)...), cl.Success
}

func (f *fakeDriver) CreateProgramWithSource(c cl.Context, text string) (cl.Program, cl.Status) {
	return cl.Program(f.add(object{context: c, text: text})), cl.Success
}

func (f *fakeDriver) CreateProgramWithBinary(c cl.Context, _ []cl.Device, binaries [][]byte) (cl.Program, cl.Status) {
	return f.CreateProgramWithSource(c, string(binaries[0]))
}

func (f *fakeDriver) make(p cl.Program, kind cl.BinaryType, options string) cl.Status {
	switch {
	case strings.Contains(options, "-unknown"):
		return cl.InvalidBuildOptions
	case strings.Contains(options, "-fail"):
		return cl.BuildProgramFailure
	case f.onBuild != nil:
		f.onBuild()
	}
	f.change(uintptr(p), func(o *object) {
		o.kind, o.options = kind, options
		f.last = *o
	})
	return cl.Success
}

func (f *fakeDriver) BuildProgram(p cl.Program, _ []cl.Device, options string) cl.Status {
	return f.make(p, cl.Executable, options)
}

func (f *fakeDriver) CompileProgram(p cl.Program, _ []cl.Device, options string) cl.Status {
	return f.make(p, cl.CompiledObject, options)
}

func (f *fakeDriver) LinkProgram(c cl.Context, _ []cl.Device, options string, inputs []cl.Program) (cl.Program, cl.Status) {
	var text string
	for _, p := range inputs {
		text += f.get(uintptr(p)).text
	}
	p, _ := f.CreateProgramWithSource(c, text)
	return p, f.make(p, cl.Executable, options)
}

func (f *fakeDriver) RetainProgram(p cl.Program) cl.Status  { return f.count(uintptr(p), 1) }
func (f *fakeDriver) ReleaseProgram(p cl.Program) cl.Status { return f.count(uintptr(p), -1) }
func (f *fakeDriver) ReleaseKernel(k cl.Kernel) cl.Status   { return f.count(uintptr(k), -1) }

var kernelHead = regexp.MustCompile(`kernel void (\w+)\(`)

func (o object) kernels() (names []string) {
	for _, match := range kernelHead.FindAllStringSubmatch(o.text, -1) {
		names = append(names, match[1])
	}
	return names
}

func (f *fakeDriver) ProgramInfo(p cl.Program, param cl.Param) (cl.Info, cl.Status) {
	switch o := f.get(uintptr(p)); param {
	case cl.ProgramContext:
		return cl.Words(o.context), cl.Success
	case cl.ProgramDevices:
		return cl.Words(devicesOf(o.context)...), cl.Success
	case cl.ProgramKernelNames:
		return cl.Text(strings.Join(o.kernels(), ";")), cl.Success
	}
	return nil, cl.InvalidValue
}

func (f *fakeDriver) ProgramBuildInfo(p cl.Program, _ cl.Device, param cl.Param) (cl.Info, cl.Status) {
	if param == cl.ProgramBinaryType {
		return cl.Uint32(f.get(uintptr(p)).kind), cl.Success
	}
	return cl.Text("the driver's log"), cl.Success
}

func (f *fakeDriver) ProgramBinaries(p cl.Program) ([][]byte, cl.Status) {
	o := f.get(uintptr(p))
	return slices.Repeat([][]byte{[]byte(o.text)}, len(devicesOf(o.context))), cl.Success
}

func (f *fakeDriver) CreateKernel(p cl.Program, name string) (cl.Kernel, cl.Status) {
	if o := f.get(uintptr(p)); o.kind != cl.Executable || !slices.Contains(o.kernels(), name) {
		return 0, cl.InvalidKernelName
	}
	return cl.Kernel(f.add(object{text: name})), cl.Success
}

func (f *fakeDriver) CloneKernel(k cl.Kernel) (cl.Kernel, cl.Status) {
	return cl.Kernel(f.add(f.get(uintptr(k)))), cl.Success
}

func (f *fakeDriver) RunOnce(_ cl.Context, _ cl.Device, k cl.Kernel) cl.Status {
	f.change(uintptr(k), func(o *object) { f.launched = append(f.launched, o.text) })
	return cl.Success
}
