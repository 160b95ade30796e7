package vtn_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn"
)

func ExampleModule_Translate() {
	data, err := os.ReadFile("../testdata/tour.spv")
	if err != nil {
		log.Fatal(err)
	}
	module, err := vtn.Open(data, nir.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	shader, err := module.Translate(context.Background(), vtn.Options{Entry: "tour"})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range shader.Funcs {
		if f.Linkage == nir.Import {
			fmt.Println("calls", f.Name)
		}
	}
	// Output: calls _Z3sinf
}
