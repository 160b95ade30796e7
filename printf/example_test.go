package printf_test

import (
	"fmt"
	"log"
	"os"

	"github.com/spv2nir/spv2nir/printf"
)

func ExampleDecode() {
	table := []*printf.Info{{Strings: "item %d has %#v2hhx\n\x00", ArgSizes: []int{4, 2}}}
	buffer := printf.NewBuffer(1024)
	copy(buffer, []byte{ // as the device would
		16, 0, 0, 0, // bytes in use
		1, 0, 0, 0, // the first format
		7, 0, 0, 0,
		0xfa, 0xfb, 0, 0,
	})
	if err := printf.Decode(os.Stdout, buffer, table); err != nil {
		log.Fatal(err)
	}
	// Output: item 7 has 0xfa,0xfb
}

func ExampleConversions() {
	for c := range printf.Conversions("%s is 100%% %.2v4hlf") {
		fmt.Printf("%c %d\n", c.Verb, c.Lanes)
	}
	// Output:
	// s 1
	// f 4
}
