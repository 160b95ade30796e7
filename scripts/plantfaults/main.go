// Plantfaults measures how well the tests guard the optimizer. It plants one small fault at a time in
// a rule or a pass, runs the tests of that package, and reports the faults that they let through.
//
// Run it in the module's root:
//
//	go run ./scripts/plantfaults -seed 1 -count 40
//
// The sample is fixed by the seed and the source. It takes the files in turn, so that a count as
// great as their number reaches every pass. No file is changed: the go command reads the faulty
// one through an overlay. The exit status is 1 if a fault survives.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

var (
	seed  = flag.Uint64("seed", 1, "chooses the sample")
	count = flag.Int("count", 40, "how many faults of the sample to plant")
	skip  = flag.Int("skip", 0, "how many to pass over first, to run a sample in pieces")
	list  = flag.Bool("list", false, "print the faults, and plant none")
	files = flag.String("files", "nir/pass/internal/*/*.go", "a pattern for the files to plant faults in")
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("plantfaults: ")
	flag.Parse()
	sample, err := drawSample(*files, *skip+*count, rand.New(rand.NewPCG(*seed, 0)))
	if err != nil {
		log.Fatal(err)
	}
	tally := map[verdict]int{}
	for i := *skip; i < len(sample); i++ {
		result := listed
		if !*list {
			result, err = plant(sample[i])
		}
		if err != nil {
			log.Fatal(err)
		}
		tally[result]++
		fmt.Printf("%3d %-9s %s\n", i, result, sample[i])
	}
	fmt.Printf("%d caught, %d survived, %d did not compile\n", tally[caught], tally[survived], tally[invalid])
	if tally[survived] > 0 {
		os.Exit(1)
	}
}

// drawSample returns up to n faults, one from each file in turn.
func drawSample(pattern string, n int, random *rand.Rand) (sample []fault, err error) {
	paths, err := filepath.Glob(pattern)
	if err != nil {
		return nil, err
	}
	var byFile [][]fault
	for _, path := range slices.DeleteFunc(paths, isTest) {
		faults, err := faultsIn(path)
		if err != nil {
			return nil, err
		}
		byFile = append(byFile, shuffled(faults, random))
	}
	byFile = shuffled(byFile, random)
	for round := range n {
		for _, faults := range byFile {
			if round < len(faults) && len(sample) < n {
				sample = append(sample, faults[round])
			}
		}
	}
	if len(sample) == 0 {
		return nil, fmt.Errorf("no place for a fault in %s", pattern)
	}
	return sample, nil
}

func isTest(path string) bool { return strings.HasSuffix(path, "_test.go") }

func shuffled[T any](items []T, random *rand.Rand) []T {
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

type verdict string

const (
	caught   verdict = "caught"
	survived verdict = "SURVIVED"
	invalid  verdict = "invalid"
	listed   verdict = "listed"
)

// plant runs the tests with one fault. A test that hangs has caught it too.
func plant(f fault) (verdict, error) {
	scratch, err := os.MkdirTemp("", "plantfaults")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	faulty, overlay := filepath.Join(scratch, "faulty.go"), filepath.Join(scratch, "overlay.json")
	replacements, err := json.Marshal(struct{ Replace map[string]string }{map[string]string{f.path: faulty}})
	if err := errors.Join(err, os.WriteFile(faulty, f.apply(), 0o666), os.WriteFile(overlay, replacements, 0o666)); err != nil {
		return "", err
	}

	output, err := exec.Command("go", "test", "-overlay", overlay, "-vet=off", "-failfast", "-timeout=5m", testsOf(f.path)).CombinedOutput()
	var failure *exec.ExitError
	switch {
	case err == nil:
		return survived, nil
	case !errors.As(err, &failure):
		return "", err
	case strings.Contains(string(output), "[build failed]"):
		return invalid, nil
	case !strings.Contains(string(output), "\nFAIL\t") || strings.Contains(string(output), "[setup failed]"):
		return "", fmt.Errorf("go test did not run: %s", output)
	}
	return caught, nil
}

// testsOf returns the package of a file or, if that has no tests, the nearest one above it that has.
func testsOf(path string) string {
	dir := filepath.Dir(path)
	for dir != "." {
		if tests, _ := filepath.Glob(filepath.Join(dir, "*_test.go")); len(tests) > 0 {
			break
		}
		dir = filepath.Dir(dir)
	}
	return "./" + filepath.ToSlash(dir)
}
