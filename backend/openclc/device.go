package openclc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir/nir"
)

// A Version is a version of OpenCL C, written as in __OPENCL_C_VERSION__.
type Version int

// The versions that a source may need.
const (
	CL12 Version = 120
	CL20 Version = 200
	CL30 Version = 300
)

// String returns the version as the build option -cl-std takes it, like "CL1.2".
func (v Version) String() string { return fmt.Sprintf("CL%d.%d", v/100, v/10%10) }

// A Device says what a driver's compiler accepts.
type Device struct {
	// Version is the latest OpenCL C that it compiles. Zero means [CL12].
	Version Version
	// Features has its extensions, like "cl_khr_fp64", and its features of OpenCL C 3.0, like
	// "__opencl_c_subgroups". Before 3.0 these are implied by the version, except for
	// "__opencl_c_images" and "__opencl_c_int64".
	Features []string
	// AddressBits is the size of its pointers. Zero accepts any module.
	AddressBits int
	// NoFMA says that it fuses a float multiply-add only in software.
	NoFMA bool
	// FlushesDenormals says that it takes denormal floats for zero without being asked.
	FlushesDenormals bool
	// NonUniformGroups says that a launch may end in a smaller work-group, which [CL12] forbids.
	NonUniformGroups bool
}

// A feature is an extension, or an optional feature of OpenCL C 3.0.
type feature string

const (
	fp16                 feature = "cl_khr_fp16"
	fp64                 feature = "cl_khr_fp64"
	int64s               feature = "__opencl_c_int64"
	int64BaseAtomics     feature = "cl_khr_int64_base_atomics"
	int64ExtendedAtomics feature = "cl_khr_int64_extended_atomics"
	genericSpace         feature = "__opencl_c_generic_address_space"
	globalVariables      feature = "__opencl_c_program_scope_global_variables"
	acquireRelease       feature = "__opencl_c_atomic_order_acq_rel"
	sequentialOrder      feature = "__opencl_c_atomic_order_seq_cst"
	deviceScope          feature = "__opencl_c_atomic_scope_device"
	allDevicesScope      feature = "__opencl_c_atomic_scope_all_devices"
	images               feature = "__opencl_c_images"
	readWriteImages      feature = "__opencl_c_read_write_images"
	volumeWrites         feature = "cl_khr_3d_image_writes"
	depthImages          feature = "cl_khr_depth_images"
	multisampledImages   feature = "cl_khr_gl_msaa_sharing"
	mipmaps              feature = "cl_khr_mipmap_image"
	mipmapWrites         feature = "cl_khr_mipmap_image_writes"
	collectives          feature = "__opencl_c_work_group_collective_functions"
	collectiveArithmetic feature = "cl_khr_work_group_uniform_arithmetic"
	subgroups            feature = "cl_khr_subgroups"
	coreSubgroups        feature = "__opencl_c_subgroups"
	intelSubgroups       feature = "cl_intel_subgroups"
	subgroupVote         feature = "cl_khr_subgroup_non_uniform_vote"
	subgroupBallot       feature = "cl_khr_subgroup_ballot"
	subgroupArithmetic   feature = "cl_khr_subgroup_non_uniform_arithmetic"
	subgroupClusters     feature = "cl_khr_subgroup_clustered_reduce"
	subgroupShuffle      feature = "cl_khr_subgroup_shuffle"
	requiredSubgroupSize feature = "cl_intel_required_subgroup_size"
	pipes                feature = "__opencl_c_pipes"
	deviceEnqueue        feature = "__opencl_c_device_enqueue"
)

// A featureRow says what using a feature takes.
type featureRow struct {
	feature feature
	target  nir.Features // a target that lacks any of these lacks the feature
	traits  featureTraits
}

type featureTraits uint8

const (
	hasPragma featureTraits = 1 << iota // a pragma enables it
	afterCL12                           // OpenCL C 1.2 cannot use it
	inCL20                              // every compiler of OpenCL C 2.0 has it
)

// featureTable is in the order of the pragmas.
var featureTable = [...]featureRow{
	{fp16, nir.FeatureFP16, hasPragma},
	{fp64, nir.FeatureFP64, hasPragma},
	{int64s, nir.FeatureInt64, 0},
	{int64BaseAtomics, nir.FeatureInt64Atomics, hasPragma},
	{int64ExtendedAtomics, nir.FeatureInt64Atomics, hasPragma},
	{genericSpace, nir.FeatureGenericPointers, afterCL12 | inCL20},
	{globalVariables, 0, afterCL12 | inCL20},
	{acquireRelease, 0, afterCL12 | inCL20},
	{sequentialOrder, 0, afterCL12 | inCL20},
	{deviceScope, 0, afterCL12 | inCL20},
	{allDevicesScope, 0, afterCL12 | inCL20},
	{images, nir.FeatureImages, 0},
	{readWriteImages, nir.FeatureImages, afterCL12 | inCL20},
	{volumeWrites, nir.FeatureImages, hasPragma},
	{depthImages, nir.FeatureImages, hasPragma},
	{multisampledImages, nir.FeatureImages, hasPragma},
	{mipmaps, nir.FeatureImages, hasPragma | afterCL12},
	{mipmapWrites, nir.FeatureImages, hasPragma | afterCL12},
	{collectives, nir.FeatureWorkgroupCollectives, afterCL12 | inCL20},
	{collectiveArithmetic, nir.FeatureWorkgroupCollectives, afterCL12},
	{subgroups, nir.FeatureSubgroups, hasPragma | afterCL12},
	{coreSubgroups, nir.FeatureSubgroups, afterCL12},
	{intelSubgroups, nir.FeatureSubgroups, hasPragma},
	{subgroupVote, nir.FeatureSubgroups, afterCL12},
	{subgroupBallot, nir.FeatureSubgroups, afterCL12},
	{subgroupArithmetic, nir.FeatureSubgroups, afterCL12},
	{subgroupClusters, nir.FeatureSubgroups, afterCL12},
	{subgroupShuffle, nir.FeatureSubgroups, afterCL12},
	{requiredSubgroupSize, nir.FeatureSubgroups, 0},
	{pipes, nir.FeaturePipes, afterCL12 | inCL20},
	{deviceEnqueue, nir.FeatureDeviceEnqueue, afterCL12 | inCL20},
}

// DeviceFor returns a device of OpenCL C 3.0 with every feature that the target does not lack.
func DeviceFor(target nir.Target) Device {
	d := Device{Version: CL30, NoFMA: target.NoFMA, FlushesDenormals: target.FlushDenormals}
	for _, row := range featureTable {
		if target.Lacks&row.target == 0 {
			d.Features = append(d.Features, string(row.feature))
		}
	}
	return d
}

// usable returns the features that a source for d may use.
func (d Device) usable() map[feature]bool {
	set := map[feature]bool{}
	for _, name := range d.Features {
		set[feature(name)] = true
	}
	for _, row := range featureTable {
		switch {
		case d.Version < CL20 && row.traits&afterCL12 != 0:
			delete(set, row.feature)
		case d.Version == CL20 && row.traits&inCL20 != 0:
			set[row.feature] = true
		}
	}
	return set
}

// requirements returns the language and the pragmas of a source that uses the given features.
func (d Device) requirements(used map[feature]bool) (Version, string) {
	version := CL12
	needsLater := func(row featureRow) bool { return used[row.feature] && row.traits&afterCL12 != 0 }
	if d.NonUniformGroups || slices.ContainsFunc(featureTable[:], needsLater) {
		version = max(d.Version, CL12)
	}
	var pragmas strings.Builder
	for _, row := range featureTable {
		if used[row.feature] && row.traits&hasPragma != 0 {
			fmt.Fprintf(&pragmas, "#pragma OPENCL EXTENSION %s : enable\n", row.feature)
		}
	}
	return version, pragmas.String()
}
