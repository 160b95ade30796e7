package layer

import (
	"context"
	"errors"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/backend/openclc"
	"github.com/spv2nir/spv2nir/cmd/spv2nir-layer/internal/cl"
)

// BuildProgram makes an executable, and returns when that is done.
func (l *Layer) BuildProgram(h cl.Program, devices []cl.Device, options string) cl.Status {
	p := l.programs.find(h)
	switch {
	case p == nil:
		return Pass
	case p.origin == fromLink:
		return cl.InvalidOperation
	case p.origin == fromBinary:
		return l.run(p, devices, options, cl.BuildProgramFailure, (*job).buildBinary)
	}
	return l.run(p, devices, options, cl.BuildProgramFailure, func(j *job) cl.Status {
		*j.made = product{Type: cl.Executable, UniformGroups: openclc.HasUniformGroups(p.module)}
		return j.buildModule(p.module, j.spec, j.options.forDriver)
	})
}

// buildModule makes a native executable. It builds the previous one again if the source is the
// same, so that devices can be built for one after the other.
func (j *job) buildModule(module *spv2nir.Program, spec map[uint32]uint64, options string) cl.Status {
	source, err := j.translate(module, spec, false)
	if err != nil {
		return j.fail(err)
	}
	made := j.made
	made.source, made.Options = source.Text, sourceOptions(source, options)
	var status cl.Status
	if old := j.previous; old != nil && old.source == source.Text && len(j.devices) < len(j.p.devices) {
		made.native, status = old.native, j.driver.RetainProgram(old.native)
	} else {
		made.native, status = j.driver.CreateProgramWithSource(j.p.context, source.Text)
	}
	if status != cl.Success {
		return status
	}
	return j.buildNative()
}

func (j *job) buildNative() cl.Status {
	status := j.driver.BuildProgram(j.made.native, j.devices, j.made.Options)
	j.keepLogs(j.made.native)
	if status == cl.BuildProgramFailure {
		return j.fail(errors.New("the driver did not build the OpenCL C that the module became; SPV2NIR_LAYER_DUMP=DIR keeps it"))
	}
	return status
}

func (j *job) buildBinary() cl.Status {
	old := j.previous
	if old.Type != cl.Executable {
		return j.link(cl.Executable, []*product{old})
	}
	*j.made = product{
		Type: old.Type, Options: old.Options, native: old.native,
		Kernels: old.Kernels, Initializers: old.Initializers, Finalizers: old.Finalizers,
	}
	j.driver.RetainProgram(old.native)
	return j.buildNative()
}

// CompileProgram makes an object, which holds the module until it is linked.
func (l *Layer) CompileProgram(h cl.Program, devices []cl.Device, options string) cl.Status {
	p := l.programs.find(h)
	switch {
	case p == nil:
		return Pass
	case p.origin != fromIL:
		return cl.InvalidOperation
	}
	return l.run(p, devices, options, cl.CompileProgramFailure, func(j *job) cl.Status {
		module, err := j.specialize()
		if err != nil {
			return j.fail(err)
		}
		*j.made = product{
			Type: cl.CompiledObject, Modules: [][]byte{module},
			UniformGroups: openclc.HasUniformGroups(p.module), Options: j.options.forDriver,
		}
		return j.checkOptions()
	})
}

// specialize checks that the module translates. If constants have been set it returns the IR, in
// which they have their values, since other modules of a link may use the same ids.
func (j *job) specialize() ([]byte, error) {
	shader, err := j.p.module.Build(context.Background(), "", j.buildOptions(j.spec))
	if err != nil || len(j.spec) == 0 {
		return j.p.il, err
	}
	return shader.MarshalBinary()
}

// checkOptions has the driver judge the options that the layer does not know, on an empty source.
func (j *job) checkOptions() cl.Status {
	if !j.options.hasUnknown {
		return cl.Success
	}
	empty, status := j.driver.CreateProgramWithSource(j.p.context, "typedef int nothing;\n")
	if status != cl.Success {
		return status
	}
	defer j.driver.ReleaseProgram(empty)
	status = j.driver.CompileProgram(empty, j.devices, j.options.forDriver)
	j.keepLogs(empty)
	return status
}
