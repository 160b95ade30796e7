// Package cl is the part of OpenCL's API that the layer needs, without cgo: handles, constants, and
// a driver as an interface.
package cl

import (
	"encoding/binary"
	"math/bits"
	"strings"
)

// The handles of a driver's objects.
type (
	// A Platform is a cl_platform_id.
	Platform uintptr
	// A Device is a cl_device_id.
	Device uintptr
	// A Context is a cl_context.
	Context uintptr
	// A Program is a cl_program.
	Program uintptr
	// A Kernel is a cl_kernel.
	Kernel uintptr
)

// A Driver is all that lies below the layer: further layers, and the real drivers. Its methods are
// OpenCL's calls, and return when these have finished.
type Driver interface {
	PlatformDevices(Platform) ([]Device, Status)
	DeviceInfo(Device, Param) (Info, Status)
	ContextInfo(Context, Param) (Info, Status)

	CreateProgramWithSource(c Context, text string) (Program, Status)
	CreateProgramWithBinary(c Context, devices []Device, binaries [][]byte) (Program, Status)
	BuildProgram(p Program, devices []Device, options string) Status
	CompileProgram(p Program, devices []Device, options string) Status
	LinkProgram(c Context, devices []Device, options string, inputs []Program) (Program, Status)
	RetainProgram(Program) Status
	ReleaseProgram(Program) Status
	ProgramInfo(Program, Param) (Info, Status)
	ProgramBuildInfo(Program, Device, Param) (Info, Status)
	// ProgramBinaries returns one binary for each of the program's devices.
	ProgramBinaries(Program) ([][]byte, Status)

	CreateKernel(p Program, name string) (Kernel, Status)
	CloneKernel(Kernel) (Kernel, Status)
	ReleaseKernel(Kernel) Status
	// RunOnce launches a kernel without arguments as one work-item, on a queue of its own.
	RunOnce(Context, Device, Kernel) Status
}

// A Status is the result of a call.
type Status int32

// The statuses, with the values of CL_SUCCESS and so on.
const (
	Success                  Status = 0
	OutOfResources           Status = -5
	BuildProgramFailure      Status = -11
	CompileProgramFailure    Status = -15
	LinkProgramFailure       Status = -17
	InvalidValue             Status = -30
	InvalidDevice            Status = -33
	InvalidContext           Status = -34
	InvalidBinary            Status = -42
	InvalidBuildOptions      Status = -43
	InvalidProgram           Status = -44
	InvalidProgramExecutable Status = -45
	InvalidKernelName        Status = -46
	InvalidArgIndex          Status = -49
	InvalidOperation         Status = -59
	InvalidCompilerOptions   Status = -66
	InvalidLinkerOptions     Status = -67
	InvalidSpecID            Status = -71
)

// A Param names what a query asks for.
type Param uint32

// The queries, with the values of CL_DEVICE_ADDRESS_BITS and so on.
const (
	DeviceAddressBits           Param = 0x100D
	DeviceImageSupport          Param = 0x1016
	DeviceSingleFPConfig        Param = 0x101B
	DeviceCompilerAvailable     Param = 0x1028
	DeviceProfile               Param = 0x102E
	DeviceVersion               Param = 0x102F
	DeviceExtensions            Param = 0x1030
	DeviceOpenCLCVersion        Param = 0x103D
	DeviceILVersion             Param = 0x105B
	DeviceExtensionsWithVersion Param = 0x1060
	DeviceILsWithVersion        Param = 0x1061
	DeviceNonUniformGroups      Param = 0x1065
	DeviceOpenCLCAllVersions    Param = 0x1066
	DeviceOpenCLCFeatures       Param = 0x106F

	ContextDevices Param = 0x1081

	ProgramReferenceCount Param = 0x1160
	ProgramContext        Param = 0x1161
	ProgramNumDevices     Param = 0x1162
	ProgramDevices        Param = 0x1163
	ProgramSource         Param = 0x1164
	ProgramBinarySizes    Param = 0x1165
	ProgramNumKernels     Param = 0x1167
	ProgramKernelNames    Param = 0x1168
	ProgramIL             Param = 0x1169
	ProgramHasCtors       Param = 0x116A
	ProgramHasDtors       Param = 0x116B

	ProgramBuildStatus  Param = 0x1181
	ProgramBuildOptions Param = 0x1182
	ProgramBuildLog     Param = 0x1183
	ProgramBinaryType   Param = 0x1184

	KernelFunctionName Param = 0x1190
	KernelProgram      Param = 0x1194
	KernelAttributes   Param = 0x1195

	KernelArgAddressQualifier Param = 0x1196
	KernelArgAccessQualifier  Param = 0x1197
	KernelArgTypeName         Param = 0x1198
	KernelArgTypeQualifier    Param = 0x1199
	KernelArgName             Param = 0x119A
)

// A BuildStatus is a cl_build_status.
type BuildStatus int32

// The states of a build.
const (
	BuildSuccess    BuildStatus = 0
	BuildNone       BuildStatus = -1
	BuildError      BuildStatus = -2
	BuildInProgress BuildStatus = -3
)

// A BinaryType is a cl_program_binary_type.
type BinaryType uint32

// What a program may hold.
const (
	NoBinary       BinaryType = 0
	CompiledObject BinaryType = 1
	Library        BinaryType = 2
	Executable     BinaryType = 4
)

// The answers about a kernel's arguments, and the one bit of a device's floating-point abilities that matters here.
const (
	ArgGlobal   = 0x119B
	ArgLocal    = 0x119C
	ArgConstant = 0x119D
	ArgPrivate  = 0x119E

	ArgReadOnly  = 0x11A0
	ArgWriteOnly = 0x11A1
	ArgReadWrite = 0x11A2
	ArgNoAccess  = 0x11A3

	ArgConst    = 1 << 0
	ArgRestrict = 1 << 1
	ArgVolatile = 1 << 2
	ArgPipe     = 1 << 3

	FusedMultiplyAdd = 1 << 5
)

// An Info is the answer to a query, as it lies in the host's memory.
type Info []byte

// Text returns the answer that is a string.
func Text(s string) Info { return Info(s + "\x00") }

// Uint32 returns the answer that is a cl_uint or a cl_int.
func Uint32[T ~uint32 | ~int32 | ~int](n T) Info {
	return binary.NativeEndian.AppendUint32(nil, uint32(n))
}

// Uint64 returns the answer that is a cl_bitfield.
func Uint64(n uint64) Info { return binary.NativeEndian.AppendUint64(nil, n) }

// Bool returns the answer that is a cl_bool.
func Bool(truth bool) Info {
	if truth {
		return Uint32(1)
	}
	return Uint32(0)
}

const wordSize = bits.UintSize / 8

// Words returns the answer that is an array of handles or of size_t.
func Words[T ~uintptr | ~int](words ...T) Info {
	info := Info{}
	for _, word := range words {
		if wordSize == 4 {
			info = append(info, Uint32(uint32(word))...)
		} else {
			info = append(info, Uint64(uint64(word))...)
		}
	}
	return info
}

// WordsOf reads an array of handles or of size_t.
func WordsOf[T ~uintptr | ~int](info Info) (words []T) {
	for ; len(info) >= wordSize; info = info[wordSize:] {
		words = append(words, T(info[:wordSize].Uint()))
	}
	return words
}

// Uint reads a number of 1, 2, 4 or 8 bytes. Any other answer gives 0.
func (i Info) Uint() uint64 {
	switch len(i) {
	case 1:
		return uint64(i[0])
	case 2:
		return uint64(binary.NativeEndian.Uint16(i))
	case 4:
		return uint64(binary.NativeEndian.Uint32(i))
	case 8:
		return binary.NativeEndian.Uint64(i)
	}
	return 0
}

// String reads a string.
func (i Info) String() string {
	s, _, _ := strings.Cut(string(i), "\x00")
	return s
}

// A NameVersion is a cl_name_version.
type NameVersion struct {
	Name         string
	Major, Minor int
}

const nameVersionSize = 4 + 64

// NameVersions returns the answer that is an array of cl_name_version.
func NameVersions(list ...NameVersion) Info {
	info := make(Info, len(list)*nameVersionSize)
	for i, item := range list {
		entry := info[i*nameVersionSize:][:nameVersionSize-1]
		copy(entry, Uint32(item.Major<<22|item.Minor<<12))
		copy(entry[4:], item.Name)
	}
	return info
}

// NameVersions reads an array of cl_name_version.
func (i Info) NameVersions() (list []NameVersion) {
	for ; len(i) >= nameVersionSize; i = i[nameVersionSize:] {
		version := i[:4].Uint()
		list = append(list, NameVersion{i[4:nameVersionSize].String(), int(version >> 22), int(version >> 12 & 0x3ff)})
	}
	return list
}
