package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir/gen/internal/dispatch"
	"github.com/spv2nir/spv2nir/gen/internal/headers"
)

// A status says how far something gets. Each includes those before it.
type status int

const (
	refused status = iota
	translated
	executed
)

func (s status) String() string { return [...]string{"refused", "translated", "executed"}[s] }

type row struct {
	name   string
	status status
	note   string
}

// The dispatch tables cannot tell the following.
var (
	// These give a function its shape, and are read without a handler.
	structural = strings.Fields("OpFunctionParameter OpFunctionEnd OpLabel")

	// Only hardware defines what the instructions of these capabilities do.
	hardwareOnly = strings.Fields(`SubgroupAvcMotionEstimationINTEL SubgroupAvcMotionEstimationIntraINTEL
		SubgroupAvcMotionEstimationChromaINTEL AsmINTEL SubgroupImageMediaBlockIOINTEL BindlessImagesINTEL`)

	// These capabilities and extensions bring no instruction, only types, operands or decorations that are honoured.
	honoured = strings.Fields(`Linkage Vector16 Float16Buffer Float16 Float64 Int64 Int64Atomics Int16 Int8
		ImageBasic ImageReadWrite ImageMipmap Sampled1D Image1D SampledBuffer ImageBuffer StorageImageExtendedFormats
		StorageImageReadWithoutFormat StorageImageWriteWithoutFormat StorageImageArrayDynamicIndexing
		SampledImageArrayDynamicIndexing GenericPointer StorageBuffer16BitAccess UniformAndStorageBuffer16BitAccess
		StoragePushConstant16 StorageBuffer8BitAccess UniformAndStorageBuffer8BitAccess StoragePushConstant8
		DenormPreserve DenormFlushToZero SignedZeroInfNanPreserve RoundingModeRTE VulkanMemoryModel
		VulkanMemoryModelDeviceScope PhysicalStorageBufferAddresses ArbitraryPrecisionIntegersALTERA FloatControls2
		FPFastMathModeINTEL DotProductInputAll DotProductInput4x8Bit DotProductInput4x8BitPacked IndirectReferencesINTEL
		KernelAttributesINTEL UniformDecoration SPV_KHR_storage_buffer_storage_class SPV_KHR_no_integer_wrap_decoration
		SPV_KHR_linkonce_odr SPV_KHR_subgroup_uniform_control_flow SPV_KHR_maximal_reconvergence`)

	// These bring only hints, which are ignored.
	hints = strings.Fields(`OptNoneEXT FPGAMemoryAttributesALTERA FPGALoopControlsALTERA FPGAKernelAttributesINTEL
		FPGAKernelAttributesv2INTEL FPGAMemoryAccessesALTERA FPGAClusterAttributesALTERA FPGAClusterAttributesV2ALTERA
		LoopFuseALTERA FPGADSPControlALTERA FPGAInvocationPipeliningAttributesALTERA FPGABufferLocationALTERA
		FPGALatencyControlALTERA FPGAArgumentInterfacesALTERA RuntimeAlignedAttributeALTERA CacheControlsINTEL
		RegisterLimitsINTEL GlobalVariableHostAccessINTEL GlobalVariableFPGADecorationsALTERA ShaderNonUniform
		DebugInfoModuleINTEL SPV_GOOGLE_user_type`)
)

type coverage struct {
	core    *headers.Grammar
	handled map[string]bool // by the opcode's Go name, in lower case
	caps    []headers.Enumerant
}

func newCoverage(core *headers.Grammar, handlers []dispatch.Handler) *coverage {
	c := &coverage{core: core, handled: map[string]bool{}, caps: core.Kind("Capability").Enumerants}
	for _, h := range handlers {
		c.handled[key(h.Opcode)] = true
	}
	for _, name := range structural {
		c.handled[key(name)] = true
	}
	return c
}

func key(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(s string) bool { return slices.Contains(b, s) })
}

func (c *coverage) instruction(prefix string, in headers.Instruction) row {
	switch {
	case !c.handled[key(prefix+in.Name)]:
		return row{name: in.Name}
	case overlap(in.Capabilities, hardwareOnly):
		return row{name: in.Name, status: translated}
	}
	return row{name: in.Name, status: executed}
}

func (c *coverage) opcodes() []row { return c.extInsts("", c.core) }

func (c *coverage) extInsts(prefix string, set *headers.Grammar) (rows []row) {
	for _, in := range set.Instructions {
		rows = append(rows, c.instruction(prefix, in))
	}
	return rows
}

func (c *coverage) capabilities() (rows []row) {
	for _, capability := range c.caps {
		rows = append(rows, c.capability(capability.Name))
	}
	return rows
}

func (c *coverage) capability(name string) row {
	var parts []row
	for _, in := range c.core.Instructions {
		if slices.Contains(in.Capabilities, name) {
			parts = append(parts, c.instruction("", in))
		}
	}
	return summarize(name, parts)
}

func (c *coverage) extensions() (rows []row) {
	parts := map[string][]row{}
	for _, kind := range c.core.Kinds {
		for _, e := range kind.Enumerants {
			for _, name := range e.Extensions {
				if parts[name] = slices.Clip(parts[name]); kind.Name == "Capability" {
					parts[name] = append(parts[name], c.capability(e.Name))
				}
			}
		}
	}
	for _, in := range c.core.Instructions {
		for _, name := range in.Extensions {
			parts[name] = append(parts[name], c.instruction("", in))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		rows = append(rows, summarize(name, parts[name]))
	}
	return rows
}

// summarize gives a whole the least status of those of its parts that are not refused, and names the refused ones.
func summarize(name string, parts []row) row {
	if slices.Contains(hints, name) {
		return row{name, executed, "hints, ignored"}
	}
	whole, supported := row{name: name, status: executed}, slices.Contains(honoured, name)
	var missing []string
	for _, part := range parts {
		if part.status == refused {
			missing = append(missing, part.name)
		} else {
			whole.status, supported = min(whole.status, part.status), true
		}
	}
	switch {
	case !supported:
		whole.status = refused
	case len(missing) > 4:
		whole.note = fmt.Sprintf("but for %d of its %d parts", len(missing), len(parts))
	case len(missing) > 0:
		whole.note = "but for " + strings.Join(missing, ", ")
	}
	return whole
}

// refusedOfOpenCL returns the core instructions without a handler that need no capability, or one that a kernel may have.
func (c *coverage) refusedOfOpenCL() (names []string) {
	allowed := []string{"Kernel", "Addresses", "Linkage", "Groups", "GroupNonUniform"}
	for _, capability := range c.caps { // each comes after those that it implies
		if overlap(capability.Capabilities, allowed) {
			allowed = append(allowed, capability.Name)
		}
	}
	for _, in := range c.core.Instructions {
		if in.Version != "None" && (in.Capabilities == nil || overlap(in.Capabilities, allowed)) && !c.handled[key(in.Name)] {
			names = append(names, in.Name)
		}
	}
	return names
}
