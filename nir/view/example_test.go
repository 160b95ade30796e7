package view_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass"
	"github.com/spv2nir/spv2nir/nir/view"
)

func ExampleTrace() {
	s, err := nir.ParseText([]byte("nir 1\nimpl f { %unused = load_const (1) }"), nir.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	var trace view.Trace
	trace.Add("input", s)
	if err := pass.Run(context.Background(), s, pass.Options{After: trace.Add}, "dce"); err != nil {
		log.Fatal(err)
	}
	var page strings.Builder // or a file, to open in a browser
	if err := trace.WriteHTML(&page, "f"); err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Count(page.String(), "<section"), "columns")
	// Output: 2 columns
}
