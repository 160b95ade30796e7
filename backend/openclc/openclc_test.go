package openclc_test

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/backend/openclc"
	"github.com/spv2nir/spv2nir/internal/nirtest"
	"github.com/spv2nir/spv2nir/internal/spvtest"
	"github.com/spv2nir/spv2nir/internal/testenv"
	"github.com/spv2nir/spv2nir/nir"
)

// plainDevice has OpenCL C 1.2 with the usual extensions, and no half.
var plainDevice = openclc.Device{Features: []string{
	"__opencl_c_int64", "__opencl_c_images", "cl_khr_fp64", "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics",
}}

var devices = map[string]openclc.Device{
	"":      plainDevice,
	"full":  openclc.DeviceFor(nir.Target{}),
	"2.0":   {Version: openclc.CL20, Features: []string{"__opencl_c_int64", "cl_khr_subgroups"}, NonUniformGroups: true},
	"float": {Features: []string{"__opencl_c_int64"}, NoFMA: true},
}

func compile(tb testing.TB, module []byte, o openclc.Options) (*openclc.Source, error) {
	tb.Helper()
	p, err := spv2nir.Open(module, nir.Limits{})
	if err != nil {
		tb.Fatal(err)
	}
	return openclc.Compile(tb.Context(), p, nil, o)
}

// TestCases checks the text of the cases in testdata, which have these keys besides those of an spvtest.Case:
//
//	device          a key of devices
//	has, lacks      text that the source has, or lacks
//	unsupported     text of the error that refuses it
//	want, prints    the output's literals and the lines printed, for the test on PoCL
func TestCases(t *testing.T) {
	for _, c := range spvtest.ReadCases(t, "testdata/*.txtar") {
		t.Run(c.Name, func(t *testing.T) {
			source, err := compile(t, c.Assemble(t), openclc.Options{Device: devices[c.Key("device")]})
			if text := c.Key("unsupported"); text != "" {
				if !errors.Is(err, nir.ErrUnsupported) || !strings.Contains(err.Error(), text) {
					t.Fatalf("got the error %v, want one that says %q", err, text)
				}
				return
			}
			if err != nil || c.Key("has") == "" {
				t.Fatalf("the case is refused (%v), or expects nothing", err)
			}
			for key, wanted := range map[string]bool{"has": true, "lacks": false} {
				for _, text := range c.Keys[key] {
					if strings.Contains(source.Text, text) != wanted {
						t.Errorf("%s: %s\n%s", key, text, source.Text)
					}
				}
			}
		})
	}
}

func TestGolden(t *testing.T) {
	source, err := compile(t, testenv.Read(t, testenv.Testdata(t, "histogram.spv")), openclc.Options{Device: devices["full"]})
	if err != nil {
		t.Fatal(err)
	}
	testenv.Golden(t, "testdata/histogram.cl", source.Text)
}

func TestRandomKernelsAreWritten(t *testing.T) {
	for seed := range uint64(60) {
		for name, device := range map[string]openclc.Device{"plain": plainDevice, "full": devices["full"]} {
			var texts [2]string
			for i := range texts {
				source, err := openclc.Generate(t.Context(), nirtest.RandomKernel(seed, nirtest.RandomOptions{}), openclc.Options{Device: device, Jobs: 1 + i})
				if err != nil {
					t.Fatalf("seed %d for the %s device: %v", seed, name, err)
				}
				texts[i] = source.Text
			}
			if texts[0] != texts[1] {
				t.Fatalf("seed %d for the %s device gives two texts", seed, name)
			}
		}
	}
}

// kernelsNamed returns a shader with a kernel of each name, which has an argument of each name.
func kernelsNamed(names []string) *nir.Shader {
	s := &nir.Shader{PointerBits: 64}
	for _, name := range names {
		e := &nir.Entry{Name: name, Func: nir.NewFunc(name, 64)}
		nir.AtEnd(e.Func.NewBlock()).Return()
		for i, name := range names {
			e.Args = append(e.Args, nir.Arg{Var: &nir.Variable{Name: name, Type: nir.IntType(32), Mode: nir.ModeKernelInput, Offset: int64(4 * i), Placed: true}})
		}
		s.Entries = append(s.Entries, e)
	}
	s.Collect()
	return s
}

var (
	usableNames = []string{"saxpy", "A", "add", "a_b", "kernel_sin", "Main2", "FFT", "v", "interval"}
	otherNames  = []string{
		"", "a.b", "a@b", "sin", "sinf", "kernel", "float4", "get_global_id", "M_PI", "INTTYPE", "cles_khr_int64", "modff", "modf", "float4x4", "block7", "NULL", "__x", "9lives", "v1", "any_float", "image2d_t",
		"größe", "x\n#error", "*/", "\"", "end\\", "??/", "\xff\x00", strings.Repeat("long", 100), strings.Repeat("long", 101),
	}
)

func TestNames(t *testing.T) {
	names := slices.Concat(otherNames, usableNames)
	source, err := openclc.Generate(t.Context(), kernelsNamed(names), openclc.Options{})
	if err != nil {
		t.Fatal(err)
	}
	symbols := map[string]bool{}
	for i, k := range source.Kernels {
		if k.Name != names[i] || symbols[k.Symbol] || (k.Symbol == k.Name) != slices.Contains(usableNames, k.Name) || len(k.Symbol) > 200 {
			t.Errorf("the kernel %q is %+v", names[i], k)
		}
		symbols[k.Symbol] = true
	}
	wellFormed := regexp.MustCompile(`^(|[{}]|// Written .*|// The module calls this kernel "([ !#->@-\[\]-~]|\\["\\?n]|\\[0-7]{3})*"\.|kernel void \w+\((int \w+(, )?)*\))\n$`)
	for line := range strings.Lines(source.Text) {
		if !wellFormed.MatchString(line) {
			t.Errorf("a name has become code in %q", line)
		}
	}
}

func TestLinkable(t *testing.T) {
	main := testenv.Read(t, testenv.Testdata(t, "link-main.spv"))
	if _, err := compile(t, main, openclc.Options{Device: devices["full"]}); !errors.Is(err, nir.ErrInvalid) || !strings.Contains(err.Error(), "unresolved") {
		t.Errorf("an import gives the error %v", err)
	}
	for name, declaration := range map[string]string{"link-main.spv": `(?m)^\w+ \w+\(.*\);$`, "link-lib.spv": `(?m)^(int|float|void) \w+\(.*\)$`} {
		source, err := compile(t, testenv.Read(t, testenv.Testdata(t, name)), openclc.Options{Device: devices["full"], Linkable: true})
		if err != nil {
			t.Fatal(err)
		}
		if !regexp.MustCompile(declaration).MatchString(source.Text) {
			t.Errorf("%s has nothing like %s:\n%s", name, declaration, source.Text)
		}
	}
}

func TestRefusedShaders(t *testing.T) {
	for _, c := range []struct {
		file    string
		build   spv2nir.Options
		device  openclc.Device
		message string
	}{
		{"offset.spv", openclc.BuildOptions(), plainDevice, "Vulkan shader"},
		{"saxpy.spv", spv2nir.Options{Preset: "gpu"}, plainDevice, "derefs are not lowered"},
		{"saxpy.spv", openclc.BuildOptions(), openclc.Device{AddressBits: 32}, "64-bit addresses"},
		{"saxpy.spv", openclc.BuildOptions(), openclc.Device{}, "__opencl_c_int64"},
	} {
		p, err := spv2nir.Open(testenv.Read(t, testenv.Testdata(t, c.file)), nir.Limits{})
		if err != nil {
			t.Fatal(err)
		}
		s, err := p.Build(t.Context(), "", c.build)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := openclc.Generate(t.Context(), s, openclc.Options{Device: c.device}); !errors.Is(err, nir.ErrUnsupported) || !strings.Contains(err.Error(), c.message) {
			t.Errorf("%s: got the error %v, want one that says %q", c.file, err, c.message)
		}
	}
}

func TestCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := openclc.Generate(ctx, kernelsNamed(usableNames), openclc.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got the error %v", err)
	}
}

// nested returns a kernel with n ifs inside each other. It stores how many it has entered, which is 3 or more if n is.
func nested(n int) spvtest.Kernel {
	var body strings.Builder
	body.WriteString("%p = OpBitcast %global_u32 %out\n%x = OpLoad %u32 %p Volatile\n")
	for i := range n {
		fmt.Fprintf(&body, "%%c%[1]d = OpINotEqual %%bool %%x u32:%[2]d\nOpBranchConditional %%c%[1]d %%in%[1]d %%end%[1]d\n%%in%[1]d = OpLabel\nOpStore %%p u32:%[3]d Volatile\n", i, i^3, i+1)
	}
	for i := n - 1; i >= 0; i-- {
		fmt.Fprintf(&body, "OpBranch %%end%[1]d\n%%end%[1]d = OpLabel\n%%y%[1]d = OpLoad %%u32 %%p Volatile\n", i)
	}
	return spvtest.Kernel{Body: body.String()}
}

func chained(n int) spvtest.Kernel {
	var body strings.Builder
	body.WriteString("%p = OpBitcast %global_u32 %out\n%x0 = OpLoad %u32 %p\n")
	for i := range n {
		fmt.Fprintf(&body, "%%x%d = OpUDiv %%u32 %%x0 %%x%d\n", i+1, i)
	}
	return spvtest.Kernel{Body: body.String() + "OpStore %p %x" + strconv.Itoa(n)}
}

// switched returns a kernel with a switch of n cases, which stores 7.
func switched(n int) spvtest.Kernel {
	var targets, cases, sources strings.Builder
	for i := range n {
		fmt.Fprintf(&targets, " %d %%case%d", i^5, i)
		fmt.Fprintf(&cases, "%%case%[1]d = OpLabel\n%%y%[1]d = OpLoad %%u32 %%p Volatile\n%%z%[1]d = OpIAdd %%u32 %%y%[1]d u32:%[2]d\nOpBranch %%end\n", i, i+2)
		fmt.Fprintf(&sources, " %%z%[1]d %%case%[1]d", i)
	}
	return spvtest.Kernel{Body: "%p = OpBitcast %global_u32 %out\n%x = OpLoad %u32 %p Volatile\nOpSwitch %x %end" + targets.String() + "\n" +
		cases.String() + "%end = OpLabel\n%r = OpPhi %u32 %x %entry" + sources.String()}
}

func TestSwitchIsAChain(t *testing.T) {
	const cases = 200
	source, err := compile(t, switched(cases).Assemble(t), openclc.Options{Device: plainDevice})
	if err != nil {
		t.Fatal(err)
	}
	if strings.Count(source.Text, "\n\t} else if (") != cases-1 || strings.Count(source.Text, "\n\tuint v") != 2 {
		t.Errorf("the cases should follow each other, and assign one variable:\n%s", source.Text)
	}
}

// TestLargeKernels checks that a C compiler can take the text, and that it grows as the kernel does.
func TestLargeKernels(t *testing.T) {
	const clangsNesting = 256
	for name, kernel := range map[string]func(int) spvtest.Kernel{"nested": nested, "chained": chained, "switched": switched} {
		var sizes []int
		for _, n := range []int{600, 2400} {
			source, err := compile(t, kernel(n).Assemble(t), openclc.Options{Device: plainDevice})
			if err != nil {
				t.Fatal(err)
			}
			depth, deepest := 0, 0
			for _, c := range source.Text {
				depth += strings.Count("({[", string(c)) - strings.Count(")}]", string(c))
				deepest = max(deepest, depth)
			}
			if depth != 0 || deepest >= clangsNesting {
				t.Errorf("%s: brackets nest %d deep, and %d stay open", name, deepest, depth)
			}
			sizes = append(sizes, len(source.Text))
		}
		if sizes[1] > 5*sizes[0] {
			t.Errorf("%s: four times the kernel takes the text from %d to %d bytes", name, sizes[0], sizes[1])
		}
	}
}

func FuzzGenerate(f *testing.F) {
	for _, name := range []string{"saxpy.spv", "histogram.spv", "tour.spv", "features.spv", "tour.nir"} {
		f.Add(testenv.Read(f, testenv.Testdata(f, name)))
	}
	for _, c := range spvtest.ReadCases(f, "testdata/*.txtar") {
		f.Add(c.Assemble(f))
	}
	f.Fuzz(func(t *testing.T, module []byte) {
		limits := nir.Limits{IDBound: 1 << 16, VariableBytes: 1 << 20, ConstantBytes: 1 << 20, Instructions: 1 << 16}
		p, err := spv2nir.Open(module, limits)
		if err != nil {
			return
		}
		for _, device := range []openclc.Device{plainDevice, devices["full"]} {
			_, err := openclc.Compile(t.Context(), p, nil, openclc.Options{Device: device, Limits: limits, Linkable: true, Jobs: 1})
			if err != nil && !errors.Is(err, nir.ErrInvalid) && !errors.Is(err, nir.ErrUnsupported) && !errors.Is(err, nir.ErrLimit) {
				t.Errorf("an error of no kind: %v", err)
			}
		}
	})
}
