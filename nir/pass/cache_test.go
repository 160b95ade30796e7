package pass_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/spv2nir/spv2nir/internal/nirtest"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass"
)

const (
	cacheUser = `nir 1
		decl_function first (long i) -> int (linkage=import)
		decl_function second (long i) -> int (linkage=import)
		impl f (long i) -> int (linkage=export) {
			%i = load_param
			%a = call first (%i)
			%b = call second (%i)
			%sum = iadd %a, %b
			return %sum
		}`
	cacheLibrary = `nir 1
		decl_var constant int[2] table (linkage=export) = { 1, 2 }
		impl __clc_fp32_subnormals_supported () -> bool (linkage=export) {
			%no = load_const (false)
			return %no
		}
		impl first (long i) -> int (linkage=export) {
			%i = load_param
			%table = deref_var table
			%at = deref_array %table[%i]
			%x = load_deref %at
			return %x
		}
		impl second (long i) -> int (linkage=export) {
			%i = load_param
			%x = call first (%i)
			%yes = call __clc_fp32_subnormals_supported ()
			%y = b2i32 %yes
			%product = imul %x, %y
			return %product
		}`
)

func TestCacheServesTargetsConcurrently(t *testing.T) {
	library := shaderLibrary{nirtest.Parse(t, cacheLibrary)}
	before := library.String()
	lowered := func(s *nir.Shader, flush bool, cache *pass.Cache) string {
		o := pass.Options{Library: library, Cache: cache, Target: nir.Target{FlushDenormals: flush}, Validate: true}
		if err := pass.Lower(t.Context(), s, o); err != nil || len(s.Vars) != 1 {
			t.Errorf("got %v and %d variables, want the one table", err, len(s.Vars))
		}
		return s.Funcs[0].String()
	}
	want := map[bool]string{false: lowered(nirtest.Parse(t, cacheUser), false, nil), true: lowered(nirtest.Parse(t, cacheUser), true, nil)}
	if !strings.Contains(want[false], "iadd") || strings.Contains(want[true], "iadd") {
		t.Errorf("the hook does not follow the target:\n%s%s", want[false], want[true])
	}
	var cache pass.Cache
	var wg sync.WaitGroup
	for i := range 64 {
		s := nirtest.Parse(t, cacheUser)
		wg.Go(func() {
			if flush := i%2 == 0; lowered(s, flush, &cache) != want[flush] {
				t.Error("the cache changes the result")
			}
		})
	}
	wg.Wait()
	if library.String() != before {
		t.Error("the library has been written to")
	}
}
