package conform_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/clc/conform"
	"github.com/spv2nir/spv2nir/internal/testenv"
	"github.com/spv2nir/spv2nir/nir"
)

// mixedReport has overloads that pass, fail and are skipped.
func mixedReport(t *testing.T) *conform.Report {
	t.Helper()
	report := run(t, conform.Options{
		Names:   []string{"sqrt.float", "sqrt.float2", "cos.double", "s_max.char", "u_max.uchar"},
		Compile: spv2nir.Options{Libclc: &spv2nir.Libclc{Path: "none"}},
		Transform: func(s *nir.Shader) error {
			swap(nir.IMax, nir.UMax)(s.Entries[0].Func)
			return nil
		},
	})
	report.Command = "spv2nir conform --libclc=<none>"
	return report
}

func TestTable(t *testing.T) {
	var table strings.Builder
	if err := mixedReport(t).WriteTable(&table); err != nil {
		t.Fatal(err)
	}
	testenv.Golden(t, "testdata/report.txt", table.String())
}

func TestJSON(t *testing.T) {
	text, err := json.MarshalIndent(mixedReport(t), "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	testenv.Golden(t, "testdata/report.json", string(text)+"\n")
}

func TestHTML(t *testing.T) {
	var page strings.Builder
	if err := mixedReport(t).WriteHTML(&page); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"3 passed, 1 failed, 1 skipped", `<a href="#s_max.char">`, `<details id="s_max.char">`,
		"--libclc=&lt;none&gt; s_max.char", `<a href="#plot-sqrt">`, `id="plot-sqrt"`, `<path class="bars" d="M`,
	} {
		if !strings.Contains(page.String(), want) {
			t.Errorf("the page lacks %s", want)
		}
	}
	for _, outside := range []string{"http", "src=", "<link", "<script", "url("} {
		if strings.Contains(page.String(), outside) {
			t.Errorf("the page is not self-contained: it has %s", outside)
		}
	}
}
