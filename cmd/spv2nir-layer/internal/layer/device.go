package layer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir/backend/openclc"
	"github.com/spv2nir/spv2nir/cmd/spv2nir-layer/internal/cl"
)

// extensions are those that the layer adds to a device. All but the first only say what a module may hold.
var extensions = [...]string{
	"cl_khr_il_program",
	"cl_khr_expect_assume",
	"cl_khr_spirv_extended_debug_info",
	"cl_khr_spirv_linkonce_odr",
	"cl_khr_spirv_no_integer_wrap_decoration",
}

// latestSPIRV is the minor number of the latest version of SPIR-V that is taken.
const latestSPIRV = 6

// ask returns nothing for a query that the device does not know.
func (l *Layer) ask(d cl.Device, param cl.Param) cl.Info {
	info, status := l.driver.DeviceInfo(d, param)
	if status != cl.Success {
		return nil
	}
	return info
}

// serves reports whether the layer takes the SPIR-V for a device.
func (l *Layer) serves(d cl.Device) bool {
	hasOwn := strings.Contains(l.ask(d, cl.DeviceILVersion).String(), "SPIR-V")
	return (l.settings.Force || !hasOwn) && l.ask(d, cl.DeviceCompilerAvailable).Uint() != 0
}

// ServesPlatform reports whether the layer takes the SPIR-V for any device of a platform.
func (l *Layer) ServesPlatform(p cl.Platform) bool {
	devices, status := l.driver.PlatformDevices(p)
	return status == cl.Success && slices.ContainsFunc(devices, l.serves)
}

// servedDevices returns all devices of a context, or Pass if the layer serves none of them.
func (l *Layer) servedDevices(c cl.Context) ([]cl.Device, cl.Status) {
	devices, status := l.contextDevices(c)
	if status == cl.Success && !slices.ContainsFunc(devices, l.serves) {
		return nil, Pass
	}
	return devices, status
}

func (l *Layer) contextDevices(c cl.Context) ([]cl.Device, cl.Status) {
	info, status := l.driver.ContextInfo(c, cl.ContextDevices)
	return cl.WordsOf[cl.Device](info), status
}

// DeviceInfo answers the queries about intermediate languages and extensions.
func (l *Layer) DeviceInfo(d cl.Device, param cl.Param) (cl.Info, cl.Status) {
	if !l.serves(d) {
		return nil, Pass
	}
	if param == cl.DeviceILVersion {
		var names []string
		for _, il := range languages() {
			names = append(names, fmt.Sprintf("%s_%d.%d", il.Name, il.Major, il.Minor))
		}
		return cl.Text(strings.Join(names, " ")), cl.Success
	}
	info, status := l.driver.DeviceInfo(d, param)
	if status != cl.Success { // an older driver does not know the queries with versions
		return nil, Pass
	}
	switch param {
	case cl.DeviceILsWithVersion:
		return cl.NameVersions(languages()...), cl.Success
	case cl.DeviceExtensions:
		return cl.Text(strings.Join(append([]string{strings.TrimSpace(info.String())}, l.addedExtensions(d)...), " ")), cl.Success
	case cl.DeviceExtensionsWithVersion:
		for _, name := range l.addedExtensions(d) {
			info = append(info, cl.NameVersions(cl.NameVersion{Name: name, Major: 1})...)
		}
		return info, cl.Success
	}
	return nil, Pass
}

func languages() (list []cl.NameVersion) {
	for minor := range latestSPIRV + 1 {
		list = append(list, cl.NameVersion{Name: "SPIR-V", Major: 1, Minor: minor})
	}
	return list
}

func (l *Layer) addedExtensions(d cl.Device) []string {
	own := strings.Fields(l.ask(d, cl.DeviceExtensions).String())
	return slices.DeleteFunc(slices.Clone(extensions[:]), func(name string) bool { return slices.Contains(own, name) })
}

// commonDevice returns what all of some devices accept, so that one source serves them.
func (l *Layer) commonDevice(devices []cl.Device) openclc.Device {
	common := l.describeDevice(devices[0])
	for _, d := range devices[1:] {
		other := l.describeDevice(d)
		if other.Version != common.Version { // neither of 2.0 and 3.0 contains the other
			common.Version = openclc.CL12
		}
		common.Features = slices.DeleteFunc(common.Features, func(name string) bool { return !slices.Contains(other.Features, name) })
		common.NoFMA = common.NoFMA || other.NoFMA
		common.NonUniformGroups = common.NonUniformGroups && other.NonUniformGroups && common.Version > openclc.CL12
	}
	return common
}

func (l *Layer) describeDevice(d cl.Device) openclc.Device {
	device := openclc.Device{
		Version:     l.latestLanguage(d),
		Features:    strings.Fields(l.ask(d, cl.DeviceExtensions).String()),
		AddressBits: int(l.ask(d, cl.DeviceAddressBits).Uint()),
		NoFMA:       l.ask(d, cl.DeviceSingleFPConfig).Uint()&cl.FusedMultiplyAdd == 0,
	}
	for _, feature := range l.ask(d, cl.DeviceOpenCLCFeatures).NameVersions() {
		device.Features = append(device.Features, feature.Name)
	}
	if l.ask(d, cl.DeviceImageSupport).Uint() != 0 {
		device.Features = append(device.Features, "__opencl_c_images")
	}
	if l.ask(d, cl.DeviceProfile).String() == "FULL_PROFILE" || slices.Contains(device.Features, "cles_khr_int64") {
		device.Features = append(device.Features, "__opencl_c_int64")
	}
	device.NonUniformGroups = device.Version == openclc.CL20 || device.Version == openclc.CL30 && l.ask(d, cl.DeviceNonUniformGroups).Uint() != 0
	return device
}

// latestLanguage asks for the list of versions, as a device of OpenCL 3.0 calls its OpenCL C "1.2".
func (l *Layer) latestLanguage(d cl.Device) openclc.Version {
	isThree := func(v cl.NameVersion) bool { return v.Major == 3 }
	switch {
	case slices.ContainsFunc(l.ask(d, cl.DeviceOpenCLCAllVersions).NameVersions(), isThree):
		return openclc.CL30
	case strings.HasPrefix(l.ask(d, cl.DeviceOpenCLCVersion).String(), "OpenCL C 2."):
		return openclc.CL20
	}
	return openclc.CL12
}
