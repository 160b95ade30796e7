package spirv_test

import (
	"fmt"
	"log"

	"github.com/spv2nir/spv2nir/vtn/spirv"
)

func Example() {
	data := []byte("\x03\x02\x23\x07\x00\x00\x01\x00\x00\x00\x00\x00\x02\x00\x00\x00\x00\x00\x00\x00" +
		"\x11\x00\x02\x00\x06\x00\x00\x00" +
		"\x0f\x00\x04\x00\x06\x00\x00\x00\x01\x00\x00\x00add\x00")
	m, err := spirv.Parse(data)
	if err != nil {
		log.Fatal(err)
	}
	for in, err := range m.Insts() {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(in)
		if in.Op() == spirv.OpEntryPoint {
			fmt.Println("a kernel named", spirv.EntryPoint(in).Name())
		}
	}
	// Output:
	// OpCapability Kernel
	// OpEntryPoint Kernel %1 "add"
	// a kernel named add
}
