package layer

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/backend/openclc"
	"github.com/spv2nir/spv2nir/cmd/spv2nir-layer/internal/cl"
	"github.com/spv2nir/spv2nir/nir"
)

// A job is one build, compilation or link of a program. It runs without the program's lock, and
// its result replaces the program's product all at once.
type job struct {
	*Layer
	p       *program
	devices []cl.Device
	options options
	failure cl.Status // what it returns if the translation fails

	spec     map[uint32]uint64
	previous *product

	name string // of its files among the dumps
	log  string // the layer's own messages
	logs map[cl.Device]string
}

// run does a job for some of a program's devices, or for all if there are none. The work returns
// the new product. If it fails it may return one too, which is then freed.
func (l *Layer) run(p *program, devices []cl.Device, text string, failure cl.Status, work func(*job) (*product, cl.Status)) cl.Status {
	if len(devices) == 0 {
		devices = p.devices
	}
	j := &job{Layer: l, p: p, devices: devices, options: parseOptions(text), failure: failure, name: l.nameOf(p.il), logs: map[cl.Device]string{}}
	if status := j.begin(); status != cl.Success {
		return status
	}
	made, status := j.guarded(work)
	if status == cl.Success && made.Type == cl.Executable {
		status = l.launchAll(p, made.native, made.Initializers, devices)
		made.initialized = status == cl.Success
		if status != cl.Success {
			status = j.fail(fmt.Errorf("launching the program's initializers gave the error %d", status))
		}
	}
	j.end(made, status)
	return status
}

// guarded turns a panic, which is a bug of ours, into a failed job.
func (j *job) guarded(work func(*job) (*product, cl.Status)) (made *product, status cl.Status) {
	defer func() {
		if cause := recover(); cause != nil {
			made, status = nil, j.fail(fmt.Errorf("internal error: %v", cause))
		}
	}()
	return work(j)
}

func (j *job) begin() cl.Status {
	p := j.p
	p.mu.Lock()
	defer p.mu.Unlock()
	if slices.ContainsFunc(j.devices, func(d cl.Device) bool { return !slices.Contains(p.devices, d) }) {
		return cl.InvalidDevice
	}
	if p.isBuilding || p.numKernels > 0 {
		return cl.InvalidOperation
	}
	p.isBuilding = true
	j.spec, j.previous = maps.Clone(p.spec), p.product
	for _, d := range j.devices {
		p.builds[d] = build{status: cl.BuildInProgress, options: j.options.text, hasProduct: p.builds[d].hasProduct}
	}
	return cl.Success
}

// end publishes the result. Devices outside the job keep theirs if the native program stays, and
// a program from a binary keeps that binary if the job fails.
func (j *job) end(made *product, status cl.Status) {
	p := j.p
	outcome := cl.BuildSuccess
	if status != cl.Success {
		j.discard(p, made, nil)
		made, outcome = nil, cl.BuildError
	}
	j.dump(j.name+".log", []byte(j.log+j.logs[j.devices[0]]))

	p.mu.Lock()
	defer p.mu.Unlock()
	p.isBuilding = false
	keepsOld := made == nil && (p.origin == fromBinary || len(j.devices) < len(p.devices))
	if !keepsOld {
		j.replaceProduct(made)
	}
	for _, d := range j.devices {
		p.builds[d] = build{outcome, j.options.text, j.log + j.logs[d], made != nil || p.origin == fromBinary}
	}
}

func (j *job) replaceProduct(made *product) {
	p, old := j.p, j.previous
	p.product = made
	if old == nil {
		return
	}
	if made != nil && made.native == old.native && made.Type == old.Type {
		old.initialized = false // it lives on
		j.discard(p, old, nil)
		return
	}
	j.discard(p, old, p.productDevices())
	for _, d := range p.devices {
		p.builds[d] = build{status: cl.BuildNone}
	}
}

func logLine(err error) string { return "spv2nir: " + err.Error() + "\n" }

func (j *job) fail(err error) cl.Status {
	j.log += logLine(err)
	return j.failure
}

// keepLogs adds what the driver has said about a native program.
func (j *job) keepLogs(native cl.Program) {
	for _, d := range j.devices {
		log, _ := j.driver.ProgramBuildInfo(native, d, cl.ProgramBuildLog)
		j.logs[d] += log.String()
	}
}

// buildOptions keeps all work on the caller's thread, whose floating-point mode is known.
func buildOptions(spec map[uint32]uint64) spv2nir.Options {
	o := openclc.BuildOptions()
	o.Spec, o.Jobs = spec, 1
	return o
}

// translate writes a module as OpenCL C for the job's devices, and adds its kernels to made.
func (j *job) translate(made *product, module *spv2nir.Program, spec map[uint32]uint64, linkable bool) (*openclc.Source, error) {
	ctx := context.Background()
	kernels, err := module.Describe(ctx, buildOptions(spec))
	if err != nil {
		return nil, err
	}
	var shader *nir.Shader
	if len(kernels) > 0 {
		shader = kernels[0].Shader
	} else {
		shader, err = module.Build(ctx, "", buildOptions(spec))
	}
	if err != nil {
		return nil, err
	}
	device := j.commonDevice(j.devices)
	device.NonUniformGroups = device.NonUniformGroups && !j.options.uniformGroups
	source, err := openclc.Generate(ctx, shader, openclc.Options{Device: device, Linkable: linkable, UniformGroups: made.UniformGroups})
	if err != nil {
		return nil, err
	}
	for i, k := range kernels {
		made.addKernel(k, source.Kernels[i].Symbol)
	}
	j.name += "-" + j.nameOf([]byte(source.Text))
	j.dump(j.name+".cl", []byte(source.Text))
	return source, nil
}
