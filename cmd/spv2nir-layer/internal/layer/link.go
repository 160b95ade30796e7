package layer

import (
	"errors"
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/cmd/spv2nir-layer/internal/cl"
	"github.com/spv2nir/spv2nir/nir"
)

// LinkProgram links objects and libraries, of which some may be from source. If the link fails, it
// returns a program all the same, which has the log.
func (l *Layer) LinkProgram(c cl.Context, devices []cl.Device, options string, inputs []cl.Program) (cl.Program, cl.Status) {
	if !slices.ContainsFunc(inputs, l.Owns) {
		return 0, Pass
	}
	all, status := l.contextDevices(c)
	switch {
	case status != cl.Success:
		return 0, status
	case slices.ContainsFunc(devices, func(d cl.Device) bool { return !slices.Contains(all, d) }):
		return 0, cl.InvalidDevice
	case len(devices) == 0:
		devices = all
	}
	parsed := parseOptions(options)
	if !parsed.suitLinker() {
		return 0, cl.InvalidLinkerOptions
	}
	parts, linked, status := l.gather(c, devices, inputs)
	defer func() {
		for _, part := range parts {
			l.discard(nil, part, nil)
		}
	}()
	if status != cl.Success {
		return 0, status
	}
	p := &program{context: c, devices: slices.Clone(devices), origin: fromLink}
	h, status := l.newProgram(p)
	if status != cl.Success {
		return 0, status
	}
	kind := cl.Executable
	if parsed.createLibrary {
		kind = cl.Library
	}
	status = l.run(p, linked, options, cl.LinkProgramFailure, func(j *job) cl.Status { return j.link(kind, parts) })
	if status == cl.InvalidBuildOptions { // modules alone are built, not linked
		status = cl.InvalidLinkerOptions
	}
	if status != cl.Success && status != cl.LinkProgramFailure {
		l.release(p)
		return 0, status
	}
	return h, status
}

// gather returns a copy of the product of each input, and the devices that all are compiled for.
// For any other device none may be.
func (l *Layer) gather(c cl.Context, devices []cl.Device, inputs []cl.Program) (parts []*product, linked []cl.Device, _ cl.Status) {
	for i, h := range inputs {
		part, compiled, status := l.linkInput(c, devices, h)
		if status != cl.Success {
			return parts, nil, status
		}
		parts = append(parts, part)
		if len(compiled) == 0 || i > 0 && !slices.Equal(compiled, linked) {
			return parts, nil, cl.InvalidOperation
		}
		linked = compiled
	}
	return parts, linked, cl.Success
}

// linkInput returns a product with a reference of its own to any native program, and those of the devices that it is for.
func (l *Layer) linkInput(c cl.Context, devices []cl.Device, h cl.Program) (*product, []cl.Device, cl.Status) {
	owner, status := l.driver.ProgramInfo(h, cl.ProgramContext)
	switch {
	case status != cl.Success:
		return nil, nil, cl.InvalidProgram
	case cl.Context(owner.Uint()) != c:
		return nil, nil, cl.InvalidContext
	}
	part := product{native: h, UniformGroups: true}
	typeFor := func(d cl.Device) cl.BinaryType {
		info, _ := l.driver.ProgramBuildInfo(h, d, cl.ProgramBinaryType)
		return cl.BinaryType(info.Uint())
	}
	if p := l.programs.find(h); p != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.isBuilding || p.product == nil {
			return nil, nil, cl.InvalidOperation
		}
		part = *p.product
		part.initialized = false
		typeFor = func(d cl.Device) cl.BinaryType {
			if !p.builds[d].hasProduct {
				return cl.NoBinary
			}
			return part.Type
		}
	}
	if part.native != 0 {
		l.driver.RetainProgram(part.native)
	}
	isNotCompiled := func(d cl.Device) bool { return typeFor(d)&(cl.CompiledObject|cl.Library) == 0 }
	return &part, slices.DeleteFunc(slices.Clone(devices), isNotCompiled), cl.Success
}

// link joins all modules into one source. If there are native programs too, the driver links that with them.
func (j *job) link(kind cl.BinaryType, parts []*product) cl.Status {
	made := j.made
	made.Type, made.UniformGroups = kind, true
	var natives []cl.Program
	var compiledWith []string
	for _, part := range parts {
		made.Modules = append(made.Modules, part.Modules...)
		made.UniformGroups = made.UniformGroups && part.UniformGroups
		made.Kernels = append(made.Kernels, part.Kernels...)
		made.Initializers = append(made.Initializers, part.Initializers...)
		made.Finalizers = append(made.Finalizers, part.Finalizers...)
		if len(part.Modules) > 0 {
			compiledWith = append(compiledWith, part.Options)
		}
		if part.native != 0 {
			natives = append(natives, part.native)
		}
	}
	made.Options = commonOptions(compiledWith)
	if len(natives) == 0 && kind == cl.Library {
		return cl.Success
	}
	if len(made.Modules) == 0 {
		return j.linkNatives(natives)
	}
	module, err := linkModules(made.Modules)
	if err != nil {
		return j.fail(err)
	}
	made.Modules = nil
	if len(natives) == 0 {
		return j.buildModule(module, nil, strings.TrimSpace(made.Options+" "+j.options.forDriver))
	}
	object, status := j.compileModule(module)
	if object != 0 {
		defer j.driver.ReleaseProgram(object)
	}
	if status != cl.Success {
		return status
	}
	return j.linkNatives(append(natives, object))
}

func linkModules(modules [][]byte) (*spv2nir.Program, error) {
	var programs []*spv2nir.Program
	for _, module := range modules {
		p, err := spv2nir.Open(module, nir.Limits{})
		if err != nil {
			return nil, err
		}
		programs = append(programs, p)
	}
	return spv2nir.Link(programs[0], programs[1:]...)
}

// compileModule returns a native object, which the caller releases even if it has not compiled.
func (j *job) compileModule(module *spv2nir.Program) (cl.Program, cl.Status) {
	source, err := j.translate(module, nil, true)
	if err != nil {
		return 0, j.fail(err)
	}
	object, status := j.driver.CreateProgramWithSource(j.p.context, source.Text)
	if status != cl.Success {
		return 0, status
	}
	status = j.driver.CompileProgram(object, j.devices, sourceOptions(source, j.made.Options))
	j.keepLogs(object)
	if status != cl.Success {
		return object, j.failure
	}
	return object, cl.Success
}

func (j *job) linkNatives(natives []cl.Program) cl.Status {
	native, status := j.driver.LinkProgram(j.p.context, j.devices, j.options.forLinker(), natives)
	j.made.native, j.made.Options = native, ""
	if native != 0 {
		j.keepLogs(native)
	}
	switch {
	case status == cl.LinkProgramFailure || status == cl.BuildProgramFailure:
		return j.fail(errors.New("the driver did not link the modules with the objects from source"))
	case status == cl.Success && j.made.Type == cl.Executable:
		j.addSourceKernels(j.made)
	}
	return status
}
