package layer

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/cmd/spv2nir-layer/internal/cl"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// A program is one that was made from SPIR-V, from a binary of such a one, or by linking them.
type program struct {
	handle  cl.Program // the placeholder
	context cl.Context
	devices []cl.Device
	origin  origin
	refs    count // the application's, and one for each kernel

	// These are set for a program from SPIR-V.
	il        []byte
	module    *spv2nir.Program
	constants map[uint32]vtn.SpecConstant
	refusal   error // of a module that is well formed. It waits for a build, which has a log

	mu         sync.Mutex
	spec       map[uint32]uint64
	builds     map[cl.Device]build
	product    *product
	numKernels int  // that are attached to it
	isBuilding bool // the lock is not held meanwhile
}

type origin uint8

const (
	fromIL origin = iota
	fromBinary
	fromLink
)

// A build is what the last build, compilation or link did for one device.
type build struct {
	status       cl.BuildStatus
	options, log string
	hasProduct   bool
}

// newProgram gives p its placeholder, and the application its reference.
func (l *Layer) newProgram(p *program) (cl.Program, cl.Status) {
	handle, status := l.driver.CreateProgramWithSource(p.context, "// A program from SPIR-V, which spv2nir's layer builds apart.\n")
	if status != cl.Success {
		return 0, status
	}
	p.handle = handle
	p.builds = map[cl.Device]build{}
	for _, d := range p.devices {
		p.builds[d] = build{status: cl.BuildNone, hasProduct: p.origin == fromBinary}
	}
	p.refs.retain()
	l.programs.add(handle, p)
	return handle, cl.Success
}

// CreateProgramWithIL only opens the module. It is translated by each build, with the
// specialization constants that are set by then.
func (l *Layer) CreateProgramWithIL(c cl.Context, il []byte) (cl.Program, cl.Status) {
	devices, status := l.servedDevices(c)
	if status != cl.Success {
		return 0, status
	}
	if len(il) < 4 || binary.LittleEndian.Uint32(il) != spirv.Magic && binary.BigEndian.Uint32(il) != spirv.Magic {
		return 0, cl.InvalidValue
	}
	p := &program{context: c, devices: devices, il: bytes.Clone(il), spec: map[uint32]uint64{}}
	l.dump(l.nameOf(p.il)+".spv", p.il)
	p.refusal = p.open()
	if errors.Is(p.refusal, nir.ErrInvalid) {
		l.dump(l.nameOf(p.il)+".log", []byte(logLine(p.refusal)))
		return 0, cl.InvalidValue
	}
	return l.newProgram(p)
}

func (p *program) open() (err error) {
	p.module, err = spv2nir.Open(p.il, nir.Limits{})
	if err != nil {
		return err
	}
	constants, err := p.module.SpecConstants()
	p.constants = map[uint32]vtn.SpecConstant{}
	for _, c := range constants {
		p.constants[c.ID] = c
	}
	return err
}

// SetProgramSpecializationConstant keeps a value for the next build or compilation.
func (l *Layer) SetProgramSpecializationConstant(h cl.Program, id uint32, value cl.Info) cl.Status {
	p := l.programs.find(h)
	if p == nil {
		return l.refuseIfServed(h)
	}
	constant, known := p.constants[id]
	switch {
	case p.origin != fromIL:
		return cl.InvalidProgram
	case !known:
		return cl.InvalidSpecID
	case int64(len(value)) != constant.Type.Size():
		return cl.InvalidValue
	}
	bits := value.Uint()
	if constant.Type.Kind() == nir.KindBool {
		bits = min(bits, 1)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.spec[id] = bits
	return cl.Success
}

// refuseIfServed is for a call that needs a program from SPIR-V, and that the driver may not have.
func (l *Layer) refuseIfServed(h cl.Program) cl.Status {
	info, status := l.driver.ProgramInfo(h, cl.ProgramDevices)
	if status != cl.Success || slices.ContainsFunc(cl.WordsOf[cl.Device](info), l.serves) {
		return cl.InvalidProgram
	}
	return Pass
}

// RetainProgram counts a reference.
func (l *Layer) RetainProgram(h cl.Program) cl.Status {
	p := l.programs.find(h)
	if p == nil {
		return Pass
	}
	p.refs.retain()
	return cl.Success
}

// ReleaseProgram gives up a reference. The last frees the driver's programs.
func (l *Layer) ReleaseProgram(h cl.Program) cl.Status {
	p := l.programs.find(h)
	if p == nil {
		return Pass
	}
	l.release(p)
	return cl.Success
}

func (l *Layer) release(p *program) {
	if p.refs.release() {
		l.programs.remove(p.handle)
		l.discard(p, p.product, p.productDevices())
		l.driver.ReleaseProgram(p.handle)
	}
}

// productDevices lists the devices that the program holds something for.
func (p *program) productDevices() []cl.Device {
	return slices.DeleteFunc(slices.Clone(p.devices), func(d cl.Device) bool { return !p.builds[d].hasProduct })
}

// executable returns what kernels are made from, or nil. The lock is held.
func (p *program) executable() *product {
	isBuilt := func(d cl.Device) bool { return p.builds[d].status == cl.BuildSuccess }
	if p.isBuilding || p.product == nil || p.product.Type != cl.Executable || !slices.ContainsFunc(p.devices, isBuilt) {
		return nil
	}
	return p.product
}

// ProgramInfo answers all queries but that for the binaries.
func (l *Layer) ProgramInfo(h cl.Program, param cl.Param) (cl.Info, cl.Status) {
	p := l.programs.find(h)
	if p == nil {
		if param == cl.ProgramIL && l.refuseIfServed(h) != Pass {
			_, status := l.driver.ProgramInfo(h, cl.ProgramContext)
			return nil, status
		}
		return nil, Pass
	}
	switch param {
	case cl.ProgramReferenceCount:
		return cl.Uint32(p.refs.n.Load()), cl.Success
	case cl.ProgramNumDevices:
		return cl.Uint32(len(p.devices)), cl.Success
	case cl.ProgramDevices:
		return cl.Words(p.devices...), cl.Success
	case cl.ProgramSource:
		return cl.Text(""), cl.Success
	case cl.ProgramIL:
		return p.il, cl.Success
	case cl.ProgramBinarySizes:
		binaries, status := l.ProgramBinaries(h)
		var sizes []int
		for _, b := range binaries {
			sizes = append(sizes, len(b))
		}
		return cl.Words(sizes...), status
	case cl.ProgramNumKernels, cl.ProgramKernelNames, cl.ProgramHasCtors, cl.ProgramHasDtors:
		return p.executableInfo(param)
	}
	return nil, Pass
}

func (p *program) executableInfo(param cl.Param) (cl.Info, cl.Status) {
	p.mu.Lock()
	defer p.mu.Unlock()
	built := p.executable()
	if built == nil {
		return nil, cl.InvalidProgramExecutable
	}
	switch param {
	case cl.ProgramHasCtors:
		return cl.Bool(len(built.Initializers) > 0), cl.Success
	case cl.ProgramHasDtors:
		return cl.Bool(len(built.Finalizers) > 0), cl.Success
	case cl.ProgramNumKernels:
		return cl.Words(len(built.Kernels)), cl.Success
	}
	var names []string
	for _, k := range built.Kernels {
		names = append(names, k.Name)
	}
	return cl.Text(strings.Join(names, ";")), cl.Success
}

// ProgramBuildInfo tells how the last build for a device went. Its log has the layer's messages and the driver's.
func (l *Layer) ProgramBuildInfo(h cl.Program, d cl.Device, param cl.Param) (cl.Info, cl.Status) {
	p := l.programs.find(h)
	if p == nil {
		return nil, Pass
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	b, known := p.builds[d]
	switch {
	case !known:
		return nil, cl.InvalidDevice
	case param == cl.ProgramBuildStatus:
		return cl.Uint32(b.status), cl.Success
	case param == cl.ProgramBuildOptions:
		return cl.Text(b.options), cl.Success
	case param == cl.ProgramBuildLog:
		return cl.Text(b.log), cl.Success
	case param == cl.ProgramBinaryType && b.hasProduct:
		return cl.Uint32(p.product.Type), cl.Success
	case param == cl.ProgramBinaryType:
		return cl.Uint32(cl.NoBinary), cl.Success
	case b.hasProduct && p.product.native != 0:
		return l.driver.ProgramBuildInfo(p.product.native, d, param)
	}
	return nil, Pass
}
