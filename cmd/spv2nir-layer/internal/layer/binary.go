package layer

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"hash/crc32"
	"slices"

	"github.com/spv2nir/spv2nir/cmd/spv2nir-layer/internal/cl"
)

// BinaryMagic begins each binary of the layer. After it come a CRC-32 of the rest, and a stored
// product as a gob. The driver's own binary would not do, as it knows neither the kernels' names
// nor their arguments' as the module has them.
const BinaryMagic = "spv2nir-layer binary\n"

type storedProduct struct {
	Product product
	Native  []byte // the driver's binary, if the product has a native program
}

func (s *storedProduct) encode() ([]byte, cl.Status) {
	var content bytes.Buffer
	if err := gob.NewEncoder(&content).Encode(s); err != nil {
		return nil, cl.OutOfResources
	}
	header := binary.LittleEndian.AppendUint32([]byte(BinaryMagic), crc32.ChecksumIEEE(content.Bytes()))
	return append(header, content.Bytes()...), cl.Success
}

func decodeProduct(data []byte) (s storedProduct, ok bool) {
	data, ok = bytes.CutPrefix(data, []byte(BinaryMagic))
	if !ok || len(data) < crc32.Size || binary.LittleEndian.Uint32(data) != crc32.ChecksumIEEE(data[crc32.Size:]) {
		return s, false
	}
	err := gob.NewDecoder(bytes.NewReader(data[crc32.Size:])).Decode(&s)
	return s, err == nil && (len(s.Native) > 0 || len(s.Product.Modules) > 0 && s.Product.Type != cl.Executable)
}

// ProgramBinaries returns a binary for each device of a program, which is empty where nothing is
// built. They are kept, since the application first asks for their sizes.
func (l *Layer) ProgramBinaries(h cl.Program) ([][]byte, cl.Status) {
	p := l.programs.find(h)
	if p == nil {
		return nil, Pass
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	binaries := make([][]byte, len(p.devices))
	if p.product == nil || p.isBuilding {
		return binaries, cl.Success
	}
	if p.product.binaries != nil {
		return p.product.binaries, cl.Success
	}
	natives, status := l.nativeBinaries(p.product.native)
	for i, d := range p.devices {
		if status == cl.Success && p.builds[d].hasProduct {
			binaries[i], status = (&storedProduct{*p.product, natives[d]}).encode()
		}
	}
	if status != cl.Success {
		return nil, status
	}
	p.product.binaries = binaries
	return binaries, cl.Success
}

func (l *Layer) nativeBinaries(native cl.Program) (map[cl.Device][]byte, cl.Status) {
	if native == 0 {
		return nil, cl.Success
	}
	info, status := l.driver.ProgramInfo(native, cl.ProgramDevices)
	if status != cl.Success {
		return nil, status
	}
	devices := cl.WordsOf[cl.Device](info)
	binaries, status := l.driver.ProgramBinaries(native)
	byDevice := map[cl.Device][]byte{}
	for i := range min(len(devices), len(binaries)) {
		byDevice[devices[i]] = binaries[i]
	}
	return byDevice, status
}

// CreateProgramWithBinary loads binaries of the layer, one for each device. It also returns the status of each.
func (l *Layer) CreateProgramWithBinary(c cl.Context, devices []cl.Device, binaries [][]byte) (cl.Program, []cl.Status, cl.Status) {
	all, status := l.contextDevices(c)
	if status != cl.Success {
		return 0, nil, status
	}
	if slices.ContainsFunc(devices, func(d cl.Device) bool { return !slices.Contains(all, d) }) {
		return 0, nil, cl.InvalidDevice
	}
	made, natives, statuses := decodeProducts(binaries)
	if i := slices.IndexFunc(statuses, func(s cl.Status) bool { return s != cl.Success }); i >= 0 {
		return 0, statuses, statuses[i]
	}
	if len(natives[0]) > 0 {
		made.native, status = l.driver.CreateProgramWithBinary(c, devices, natives)
	}
	if status != cl.Success {
		return 0, slices.Repeat([]cl.Status{status}, len(devices)), status
	}
	h, status := l.newProgram(&program{context: c, devices: slices.Clone(devices), origin: fromBinary, product: made})
	if status != cl.Success {
		l.discard(nil, made, nil)
	}
	return h, statuses, status
}

// decodeProducts returns the product that all binaries hold, and the native binary in each.
func decodeProducts(binaries [][]byte) (made *product, natives [][]byte, statuses []cl.Status) {
	for _, data := range binaries {
		stored, ok := decodeProduct(data)
		if made == nil {
			made = &stored.Product
		}
		natives = append(natives, stored.Native)
		switch {
		case len(data) == 0:
			statuses = append(statuses, cl.InvalidValue)
		case !ok || stored.Product.Type != made.Type:
			statuses = append(statuses, cl.InvalidBinary)
		default:
			statuses = append(statuses, cl.Success)
		}
	}
	return made, natives, statuses
}
