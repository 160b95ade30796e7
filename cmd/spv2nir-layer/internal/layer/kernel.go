package layer

import (
	"slices"

	"github.com/spv2nir/spv2nir/cmd/spv2nir-layer/internal/cl"
)

// A kernel is one of a native program. It keeps the application's program alive.
type kernel struct {
	*kernelInfo
	program *program
	refs    count
}

// CreateKernel finds a kernel by the module's name for it.
func (l *Layer) CreateKernel(h cl.Program, name string) (cl.Kernel, cl.Status) {
	p := l.programs.find(h)
	if p == nil {
		return 0, Pass
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	built := p.executable()
	if built == nil {
		return 0, cl.InvalidProgramExecutable
	}
	i := slices.IndexFunc(built.Kernels, func(k kernelInfo) bool { return k.Name == name })
	if i < 0 {
		return 0, cl.InvalidKernelName
	}
	handle, status := l.driver.CreateKernel(built.native, built.Kernels[i].Symbol)
	if status == cl.Success {
		l.attach(p, handle, &built.Kernels[i])
	}
	return handle, status
}

// attach registers a new kernel of p, whose lock is held.
func (l *Layer) attach(p *program, h cl.Kernel, info *kernelInfo) {
	p.numKernels++
	p.refs.retain()
	k := &kernel{kernelInfo: info, program: p}
	k.refs.retain()
	l.kernels.add(h, k)
}

// CreateKernelsInProgram returns the number of kernels, and unless into is nil creates them all there.
func (l *Layer) CreateKernelsInProgram(h cl.Program, into []cl.Kernel) (int, cl.Status) {
	p := l.programs.find(h)
	if p == nil {
		return 0, Pass
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	built := p.executable()
	switch {
	case built == nil:
		return 0, cl.InvalidProgramExecutable
	case into == nil:
		return len(built.Kernels), cl.Success
	case len(into) < len(built.Kernels):
		return 0, cl.InvalidValue
	}
	for i, k := range built.Kernels {
		handle, status := l.driver.CreateKernel(built.native, k.Symbol)
		if status != cl.Success {
			for _, made := range into[:i] {
				l.driver.ReleaseKernel(made)
			}
			return 0, status
		}
		into[i] = handle
	}
	for i := range built.Kernels {
		l.attach(p, into[i], &built.Kernels[i])
	}
	return len(built.Kernels), cl.Success
}

// CloneKernel copies a kernel with its arguments.
func (l *Layer) CloneKernel(h cl.Kernel) (cl.Kernel, cl.Status) {
	k := l.kernels.find(h)
	if k == nil {
		return 0, Pass
	}
	clone, status := l.driver.CloneKernel(h)
	if status == cl.Success {
		k.program.mu.Lock()
		defer k.program.mu.Unlock()
		l.attach(k.program, clone, k.kernelInfo)
	}
	return clone, status
}

// RetainKernel counts a reference, as the driver does.
func (l *Layer) RetainKernel(h cl.Kernel) cl.Status {
	if k := l.kernels.find(h); k != nil {
		k.refs.retain()
	}
	return Pass
}

// ReleaseKernel gives up a reference, and with the last the kernel's reference to its program.
func (l *Layer) ReleaseKernel(h cl.Kernel) cl.Status {
	k := l.kernels.find(h)
	if k == nil || !k.refs.release() {
		return Pass
	}
	l.kernels.remove(h)
	status := l.driver.ReleaseKernel(h)
	k.program.mu.Lock()
	k.program.numKernels--
	k.program.mu.Unlock()
	l.release(k.program)
	return status
}

// KernelInfo answers the queries about which the driver is mistaken.
func (l *Layer) KernelInfo(h cl.Kernel, param cl.Param) (cl.Info, cl.Status) {
	switch k := l.kernels.find(h); {
	case k == nil:
	case param == cl.KernelFunctionName:
		return cl.Text(k.Name), cl.Success
	case param == cl.KernelProgram:
		return cl.Words(k.program.handle), cl.Success
	case param == cl.KernelAttributes && !k.FromSource: // only a kernel from source has any
		return cl.Text(""), cl.Success
	}
	return nil, Pass
}

// KernelArgInfo describes an argument as the module does. A name that the module lacks is empty.
func (l *Layer) KernelArgInfo(h cl.Kernel, index uint32, param cl.Param) (cl.Info, cl.Status) {
	k := l.kernels.find(h)
	switch {
	case k == nil || k.FromSource:
		return nil, Pass
	case uint64(index) >= uint64(len(k.Args)):
		return nil, cl.InvalidArgIndex
	}
	switch arg := k.Args[index]; param {
	case cl.KernelArgAddressQualifier:
		return cl.Uint32(arg.Address), cl.Success
	case cl.KernelArgAccessQualifier:
		return cl.Uint32(arg.Access), cl.Success
	case cl.KernelArgTypeName:
		return cl.Text(arg.TypeName), cl.Success
	case cl.KernelArgTypeQualifier:
		return cl.Uint64(arg.Qualifiers), cl.Success
	case cl.KernelArgName:
		return cl.Text(arg.Name), cl.Success
	}
	return nil, cl.InvalidValue
}
