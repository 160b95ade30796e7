package vtn

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/internal/diag"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// selectEntries returns the entry points that the options ask for. All are compute ones.
func (s *scope) selectEntries() (selected []entryPoint, err error) {
	var at int
	defer s.catch(&err, &at)
	var other *entryPoint
	seen := make(map[string]bool, len(s.entries))
	for i, e := range s.entries {
		at = e.offset
		switch {
		case s.options.Entry != "" && e.name != s.options.Entry, s.options.Entry == "" && e.isBlock():
		case !e.isCompute():
			other = &s.entries[i]
		case seen[e.name]:
			panic(invalidf("two entry points are named %q", e.name))
		default:
			seen[e.name] = true
			selected = append(selected, e)
		}
	}
	if other != nil && (s.options.Entry == "" || selected == nil) {
		hint := ""
		if selected != nil {
			hint = fmt.Sprintf(" (ask for %q by name)", selected[0].name)
		}
		at = other.offset
		panic(unsupportedf("%q is a %s entry point, and only compute ones can be translated%s", other.name, other.model, hint))
	}
	at = 0
	if s.options.Entry != "" && selected == nil {
		panic(invalidf("the module has no entry point %q%s", s.options.Entry, diag.Hint(s.options.Entry, s.Entries())))
	}
	return selected, nil
}

// declareKernels adds the entry points to shader, and returns a job for each distinct function of theirs.
func (s *scope) declareKernels(entries []entryPoint, shader *nir.Shader) (jobs []job, err error) {
	var at int
	defer s.catch(&err, &at)
	var sourceTypes map[string]string
	if len(entries) > 0 {
		sourceTypes = s.argumentStrings()
	}
	for _, e := range entries {
		at = e.offset
		index := s.functionIndex(e.fn)
		k := s.funcs[index].kernel
		if k == nil {
			k = s.newKernel(e, &s.functions[index], sourceTypes)
			s.funcs[index].kernel = k
			jobs = append(jobs, job{index, k})
			s.readModes(&modeReader{s, k}, e.fn, &at)
		} else { // each name that a function has lists its arguments again
			const perArgument = 16
			s.spend(perArgument * int64(len(k.args)))
		}
		entry := k.entry
		entry.Name = e.name
		entry.Func = k.f
		entry.Args = k.args
		entry.Initializer = entry.Initializer || e.isConstructor()
		entry.Vulkan = e.model == spirv.ExecutionModelGLCompute
		shader.Entries = append(shader.Entries, &entry)
	}
	return jobs, nil
}

// A modeReader applies the execution modes of one kernel.
type modeReader struct {
	*scope
	*kernel
}

func (s *scope) readModes(r *modeReader, fn spirv.ID, at *int) {
	for n, in := range s.notesOn(fn) {
		if in.Op() == spirv.OpExecutionMode || in.Op() == spirv.OpExecutionModeId {
			*at = int(s.notes[n-1].offset)
			mode := spirv.ExecutionModeInst(in)
			r.apply(mode.Mode(), mode.ModeParams())
		}
	}
	if size := s.lanesOf(&s.workgroupSize); len(size) == 3 { // it overrides LocalSize
		r.entry.WorkgroupSize = [3]uint32{uint32(size[0]), uint32(size[1]), uint32(size[2])}
	}
}

func (r *modeReader) apply(mode spirv.ExecutionMode, params []uint32) {
	switch e := &r.entry; mode {
	case spirv.ExecutionModeLocalSize:
		e.WorkgroupSize = [3]uint32(params)
	case spirv.ExecutionModeLocalSizeId:
		e.WorkgroupSize = [3]uint32(r.values(params))
	case spirv.ExecutionModeLocalSizeHint:
		e.WorkgroupSizeHint = [3]uint32(params)
	case spirv.ExecutionModeLocalSizeHintId:
		e.WorkgroupSizeHint = [3]uint32(r.values(params))
	case spirv.ExecutionModeMaxWorkgroupSizeINTEL:
		e.MaxWorkgroupSize = [3]uint32(params)
	case spirv.ExecutionModeSubgroupSize:
		e.SubgroupSize = params[0]
	case spirv.ExecutionModeSubgroupsPerWorkgroup:
		e.SubgroupsPerWorkgroup = params[0]
	case spirv.ExecutionModeSubgroupsPerWorkgroupId:
		e.SubgroupsPerWorkgroup = r.values(params)[0]
	case spirv.ExecutionModeVecTypeHint:
		e.VecTypeHint = vecTypeHint(params[0])
	case spirv.ExecutionModeInitializer:
		e.Initializer = true
	case spirv.ExecutionModeFinalizer:
		e.Finalizer = true
	case spirv.ExecutionModeContractionOff:
		r.defaults = new(fastMathDefaults)
	case spirv.ExecutionModeFPFastMathDefault:
		r.setDefault(r.typeOf(spirv.ID(params[0])), spirv.FPFastMathMode(r.values(params[1:])[0]))
	case spirv.ExecutionModeDenormPreserve, spirv.ExecutionModeDenormFlushToZero,
		spirv.ExecutionModeRoundingModeRTE, spirv.ExecutionModeRoundingModeRTZ: // readFloatControls has read these
	default:
		if !modeIsHint(mode) {
			panic(unsupportedf("the execution mode %s cannot be translated", mode))
		}
	}
}

// modeIsHint reports whether a mode asks for what NIR does anyway, or only tunes the hardware.
func modeIsHint(mode spirv.ExecutionMode) bool {
	switch mode {
	case spirv.ExecutionModeSignedZeroInfNanPreserve,
		spirv.ExecutionModeFloatingPointModeIEEEINTEL, spirv.ExecutionModeSubgroupUniformControlFlowKHR,
		spirv.ExecutionModeMaximallyReconvergesKHR, spirv.ExecutionModeArithmeticPoisonKHR,
		spirv.ExecutionModeShader64BitIndexingEXT, spirv.ExecutionModeMaxWorkDimINTEL, spirv.ExecutionModeNoGlobalOffsetINTEL,
		spirv.ExecutionModeNumSIMDWorkitemsINTEL, spirv.ExecutionModeSchedulerTargetFmaxMhzINTEL,
		spirv.ExecutionModeStreamingInterfaceINTEL, spirv.ExecutionModeRegisterMapInterfaceINTEL,
		spirv.ExecutionModeNamedBarrierCountINTEL, spirv.ExecutionModeMaximumRegistersINTEL,
		spirv.ExecutionModeMaximumRegistersIdINTEL, spirv.ExecutionModeNamedMaximumRegistersINTEL:
		return true
	}
	return false
}

func (r *modeReader) values(ids []uint32) []uint32 {
	values := make([]uint32, len(ids))
	for i, id := range ids {
		values[i] = uint32(min(r.constUint(spirv.ID(id)), math.MaxUint32))
	}
	return values
}

func vecTypeHint(word uint32) string {
	names := [...]string{"char", "short", "int", "long", "half", "float", "double"}
	kind, lanes := word&0xffff, int(word>>16)
	switch {
	case kind >= uint32(len(names)):
		panic(invalidf("the vector type hint %#x names no type", word))
	case lanes > 1:
		return names[kind] + strconv.Itoa(lanes)
	}
	return names[kind]
}

// argumentStrings returns the OpStrings in which compilers keep the source's argument types, as in
// "kernel_arg_type.NAME.int*,float,": what comes after the last dot, by what comes before it.
func (m *Module) argumentStrings() map[string]string {
	var found map[string]string
	for _, offset := range m.strings {
		text := spirv.String(m.inst(offset)).String()
		if dot := strings.LastIndexByte(text, '.'); dot >= 0 && strings.HasPrefix(text, "kernel_arg_type") {
			if found == nil {
				found = map[string]string{}
			}
			found[text[:dot]] = text[dot+1:]
		}
	}
	return found
}
