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
	made     *product // the new one, which is freed if the job fails

	name string // of its files among the dumps
	log  string // the layer's own messages
	logs map[cl.Device]string
}

// run does a job for some of a program's devices, or for all if there are none.
func (l *Layer) run(p *program, devices []cl.Device, options string, failure cl.Status, work func(*job) cl.Status) cl.Status {
	if len(devices) == 0 {
		devices = p.devices
	}
	j := &job{
		Layer: l, p: p, devices: devices, options: parseOptions(options), failure: failure,
		made: &product{}, name: l.nameOf(p.il), logs: map[cl.Device]string{},
	}
	if status := j.begin(); status != cl.Success {
		return status
	}
	status := j.guarded(work)
	if status == cl.Success && j.made.Type == cl.Executable {
		status = j.initialize()
	}
	j.end(status)
	return status
}

// guarded turns a panic, which is a bug of ours, into a failed job.
func (j *job) guarded(work func(*job) cl.Status) (status cl.Status) {
	defer func() {
		if cause := recover(); cause != nil {
			status = j.fail(fmt.Errorf("internal error: %v", cause))
		}
	}()
	if j.p.refusal != nil {
		return j.fail(j.p.refusal)
	}
	return work(j)
}

func (j *job) initialize() cl.Status {
	if status := j.launchAll(j.p, j.made.native, j.made.Initializers, j.devices); status != cl.Success {
		return j.fail(fmt.Errorf("launching the program's initializers gave the error %d", status))
	}
	j.made.initialized = true
	return cl.Success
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
func (j *job) end(status cl.Status) {
	p, made := j.p, j.made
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
func (j *job) buildOptions(spec map[uint32]uint64) spv2nir.Options {
	o := openclc.BuildOptions()
	o.Spec, o.Jobs = spec, 1
	o.RelaxedMath = j.options.relaxedMath
	return o
}

// translate writes a module as OpenCL C for the job's devices, and adds its kernels to the product.
func (j *job) translate(module *spv2nir.Program, spec map[uint32]uint64, linkable bool) (*openclc.Source, error) {
	ctx := context.Background()
	build := j.buildOptions(spec)
	build.OnlyReached = !linkable
	kernels, err := module.Describe(ctx, build)
	if err != nil {
		return nil, err
	}
	var shader *nir.Shader
	if len(kernels) > 0 {
		shader = kernels[0].Shader
	} else {
		shader, err = module.Build(ctx, "", build)
	}
	if err != nil {
		return nil, err
	}
	device := j.commonDevice(j.devices)
	device.NonUniformGroups = device.NonUniformGroups && !j.options.uniformGroups
	source, err := openclc.Generate(ctx, shader, openclc.Options{
		Device: device, Linkable: linkable, AddressKernel: true, UniformGroups: j.made.UniformGroups, Jobs: 1,
	})
	if err != nil {
		return nil, err
	}
	if source.AddressKernel != "" {
		j.made.Initializers = append(j.made.Initializers, source.AddressKernel)
	}
	for i, k := range kernels {
		j.made.addKernel(k, source.Kernels[i].Symbol)
		// PoCL 7.1 declares no function on images for OpenCL C 1.2.
		if k.Features&nir.FeatureImages != 0 && device.Version == openclc.CL30 {
			source.Version = openclc.CL30
		}
	}
	j.name += "-" + j.nameOf([]byte(source.Text))
	j.dump(j.name+".cl", []byte(source.Text))
	return source, nil
}
