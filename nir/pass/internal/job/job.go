// Package job holds what every pass is given: the shader, the target, the analyses of the function
// at hand, a budget, and storage to reuse.
package job

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"strconv"
	"sync"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/analysis"
)

// Settings is what all workers on one shader share.
type Settings struct {
	Ctx     context.Context
	Shader  *nir.Shader
	Target  nir.Target
	Limits  nir.Limits
	Workers int // 0 means one for each core

	workgroups map[*nir.Func]analysis.Workgroup // during EachFunc
	memory     *memory
}

// A Job is one goroutine's work on a shader. Its analyses are those of the function that it has begun last.
type Job struct {
	Settings
	analysis.Cache

	// Budget is how many more instructions the present pass may add to the present function, so
	// that its cost stays in proportion to the code. Once it is spent, the rest is left unoptimized.
	Budget int

	scratch map[reflect.Type]any
}

// A FuncPass works on one function, and reports whether it has changed it. It touches nothing
// else of the shader, as other functions are worked on at the same time.
type FuncPass func(f *nir.Func, j *Job) (changed bool)

var pool = sync.Pool{New: func() any { return &Job{scratch: map[reflect.Type]any{}} }}

// New returns a job, with the storage of an earlier one if there is any.
func New(s Settings) *Job {
	j := pool.Get().(*Job)
	j.Settings = s
	j.Limits = s.Limits.OrDefault()
	if j.memory == nil {
		j.memory = new(memory)
	}
	return j
}

// Release ends the use of j.
func (j *Job) Release() {
	j.Settings = Settings{}
	pool.Put(j)
}

// Scratch returns the job's one T, in which a pass keeps its tables from one function to the next.
func Scratch[T any](j *Job) *T {
	key := reflect.TypeFor[T]()
	storage, ok := j.scratch[key].(*T)
	if !ok {
		storage = new(T)
		j.scratch[key] = storage
	}
	return storage
}

// Begin turns j to f, with a fresh budget: twice the size of f, and its share of an allowance
// that lets real code, however small, have all that it needs.
func (j *Job) Begin(f *nir.Func) {
	const allowance, leastShare = 1 << 18, 1 << 10
	j.SetFunc(f)
	j.Budget = 2*f.ValueBound() + max(allowance/max(len(j.Shader.Funcs), 1), leastShare)
}

// Spend takes n from the budget, unless that is already spent or the work is cancelled.
func (j *Job) Spend(n int) bool {
	if j.Budget <= 0 || j.Cancelled() {
		return false
	}
	j.Budget -= n
	return true
}

// Cancelled reports whether the caller has given up. A pass may then stop anywhere.
func (j *Job) Cancelled() bool { return j.Ctx.Err() != nil }

// Has reports whether a pass may build an ALU op for a first source and a result of the given bit sizes.
func (j *Job) Has(op nir.Op, srcBits, bits int) bool { return j.Target.Computes(op, srcBits, bits) }

// Workgroup returns what the shader and the target say of the work-groups that run the present function.
func (j *Job) Workgroup() analysis.Workgroup {
	w := j.workgroups[j.Func()]
	w.MaxItems = cmp.Or(w.MaxItems, j.Target.MaxWorkgroupItems)
	w.IsWhole = w.IsWhole || j.Target.UniformWorkgroups
	return w
}

// TooLarge is the error for some work on f that would pass the limit on instructions.
func (j *Job) TooLarge(work string, f *nir.Func) error {
	return fmt.Errorf("%w: %s %s would add more than %d instructions (Limits.Instructions)",
		nir.LimitInstructions, work, NameOf(f), j.Limits.Instructions)
}

// NameOf names a function for a message.
func NameOf(f *nir.Func) string {
	if f.Name == "" {
		return "a function without a name"
	}
	return strconv.Quote(clc.Readable(f.Name))
}
