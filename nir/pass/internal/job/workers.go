package job

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/spv2nir/spv2nir/nir/analysis"
)

// EachFunc applies a pass to every function that has a body. Large shaders are shared among workers.
func (j *Job) EachFunc(pass FuncPass) error {
	funcs, size := j.Shader.Funcs, 0
	for _, f := range funcs {
		size += f.ValueBound()
	}
	j.workgroups = analysis.Workgroups(j.Shader)
	defer func() { j.workgroups = nil }()
	return j.Share(len(funcs), size, func(i int, j *Job) {
		if f := funcs[i]; f.HasBody() {
			j.Begin(f)
			pass(f, j)
		}
	})
}

// Share does n tasks, which together have about size instructions, on as many workers as that is
// worth. Each worker has a job of its own.
func (j *Job) Share(n, size int, task func(i int, j *Job)) error {
	const worthAWorker = 4096 // instructions
	workers := min(n, size/worthAWorker)
	if workers > 1 {
		workers = min(workers, cmp.Or(j.Workers, runtime.GOMAXPROCS(0)))
	}
	var taken atomic.Int64
	work := func(j *Job) {
		for i := taken.Add(1) - 1; i < int64(n) && !j.Cancelled(); i = taken.Add(1) - 1 {
			task(int(i), j)
		}
	}
	var helpers sync.WaitGroup
	for range workers - 1 {
		helper := New(j.Settings)
		helpers.Go(func() {
			defer helper.Release()
			work(helper)
		})
	}
	work(j)
	helpers.Wait()
	return j.Ctx.Err()
}
