package spvtest

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"sync"
	"testing"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
)

// LogVariable names the environment variable that holds the path of a file, to which tests then
// add an [Event] a line, in JSON. gen/covergen makes the coverage page from these.
const LogVariable = "SPV2NIR_TEST_LOG"

// An Event says that a test has translated a module, or has run one of its kernels to the end.
type Event struct {
	Module []byte
	Entry  string // empty if the whole module was translated
	Ran    bool
}

// modules has the module of each shader that [Translate] has made, while there is a log.
var modules sync.Map

func logTranslated(tb testing.TB, module []byte, entry string, shader *nir.Shader) {
	tb.Helper()
	if os.Getenv(LogVariable) != "" {
		modules.Store(shader, module)
		log(tb, Event{Module: module, Entry: entry})
	}
}

func log(tb testing.TB, e Event) {
	tb.Helper()
	file, err := os.OpenFile(os.Getenv(LogVariable), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err == nil {
		err = errors.Join(json.NewEncoder(file).Encode(e), file.Close())
	}
	if err != nil {
		tb.Fatal(err)
	}
}

// A Loaded is a kernel whose runs count for the coverage page.
type Loaded struct {
	*exec.Kernel
	tb     testing.TB
	shader *nir.Shader
}

// Load is [exec.Load] for a shader's only kernel.
func Load(tb testing.TB, shader *nir.Shader, options exec.Options) (*Loaded, error) {
	kernel, err := exec.Load(tb.Context(), shader, "", options)
	return &Loaded{kernel, tb, shader}, err
}

// Run is [exec.Kernel.Run].
func (k *Loaded) Run(ctx context.Context, launch exec.Launch) (exec.Result, error) {
	result, err := k.Kernel.Run(ctx, launch)
	if err != nil {
		return result, err
	}
	if module, ok := modules.LoadAndDelete(k.shader); ok {
		log(k.tb, Event{Module: module.([]byte), Entry: k.shader.Entries[0].Name, Ran: true})
	}
	return result, nil
}
