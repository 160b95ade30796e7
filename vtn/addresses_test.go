package vtn_test

import (
	"bytes"
	"encoding/binary"
	"testing"

	"github.com/spv2nir/spv2nir/internal/spvtest"
	"github.com/spv2nir/spv2nir/internal/testenv"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
	"github.com/spv2nir/spv2nir/vtn"
)

// reference.comp adds the number at a stored address to the one at a pushed address.
func TestPhysicalStorageBuffers(t *testing.T) {
	module := testenv.Read(t, testenv.Testdata(t, "reference.spv"))
	spvtest.Stages(t, module, vtn.Options{}, func(stage string, shader *nir.Shader) {
		device := new(exec.Device)
		numbers, err := device.Map("the numbers", spvtest.Bytes(t, "u32:100,23"))
		if err != nil {
			t.Fatal(err)
		}
		stored := make(exec.Buffer, 16)
		binary.LittleEndian.PutUint64(stored, numbers.Address()+4)
		spvtest.Run(t, shader, exec.Launch{
			Device:    device,
			Push:      binary.LittleEndian.AppendUint64(nil, numbers.Address()),
			Resources: []exec.Resource{{Binding: 0, Arg: stored}, {Binding: 1, Arg: stored[:4]}},
		})
		if !bytes.Equal(numbers.Bytes(), spvtest.Bytes(t, "u32:123,23")) {
			t.Errorf("%s: got % x", stage, numbers.Bytes())
		}
	})
}
