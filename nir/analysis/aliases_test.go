package analysis_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/internal/nirtest"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/analysis"
)

func ExampleAliases() {
	f := nir.NewFunc("kernel", 64)
	b := nir.AtEnd(f.NewBlock())
	element := func(arg *nir.Variable, i int) nir.Value {
		return b.DerefPtrAsArray(b.DerefCast(b.Load(b.DerefVar(arg)), nir.ModeGlobal, nir.IntType(32)), b.Imm32(i))
	}
	argument := func(access nir.Access) *nir.Variable {
		return &nir.Variable{Mode: nir.ModeKernelInput, Type: nir.PointerType(nir.ModeGlobal, 64), Access: access}
	}
	store := b.Store(element(argument(0), 0), b.Imm32(1))
	plain := b.Load(element(argument(0), 1))
	restricted := b.Load(element(argument(nir.AccessRestrict), 1))
	b.Return()

	aliases := analysis.Of(f).Aliases()
	written := aliases.Access(store)
	for _, load := range []nir.Value{plain, restricted} {
		read := aliases.Access(load)
		fmt.Println("may alias:", aliases.MayAlias(&written, &read), "read-only:", read.ReadOnly)
	}
	// Output:
	// may alias: true read-only: false
	// may alias: false read-only: true
}

func ExampleAddresses() {
	f := nir.NewFunc("kernel", 64)
	b := nir.AtEnd(f.NewBlock())
	id := b.LoadLocalID(32).Lane(0)
	first := b.IShl(id, b.Imm32(4))
	second := b.IMul(b.IAdd(id, b.Imm32(2)), b.Imm32(16))
	b.Return()

	addresses := analysis.Of(f).Addresses()
	x, y := addresses.Of(first), addresses.Of(second)
	fmt.Println(x.Base == y.Base, x.To(y), y.Align())
	// Output: true 32 16
}

// aliasKernel has pointers to ints of every kind. Each case adds lines, and two stores through pointers that it names.
const aliasKernel = `nir 2
decl_var kernel_input ptr<global> a (offset=0)
decl_var kernel_input ptr<global> b (offset=8)
decl_var kernel_input ptr<global> r (offset=16, access=restrict)
decl_var kernel_input ptr<global> s (offset=24, access=restrict)
decl_var kernel_input ptr<shared> l (offset=32)
decl_var global int g
decl_var global int h
decl_var global ptr<global> cell
decl_var shared int tile
decl_var shared int placed1 (offset=0)
decl_var shared int placed2 (offset=0)
decl_var ssbo int buffer1 (binding=1)
decl_var ssbo int buffer2 (binding=2)
decl_var ssbo int own (binding=3, access=restrict)
impl f () {
decl_var function_temp int t
block start:
%aSlot = deref_var a; %aBits = load_deref %aSlot; %a = deref_cast %aBits (global int)
%bSlot = deref_var b; %bBits = load_deref %bSlot; %b = deref_cast %bBits (global int)
%rSlot = deref_var r; %rBits = load_deref %rSlot; %r = deref_cast %rBits (global int)
%sSlot = deref_var s; %sBits = load_deref %sSlot; %s = deref_cast %sBits (global int)
%lSlot = deref_var l; %lBits = load_deref %lSlot; %l = deref_cast %lBits (shared int)
%g = deref_var g; %h = deref_var h; %t = deref_var t; %tile = deref_var tile
%placed1 = deref_var placed1; %placed2 = deref_var placed2
%buffer1 = deref_var buffer1; %buffer2 = deref_var buffer2; %own = deref_var own
%cell = deref_var cell; %bits = load_deref %cell
%loaded = deref_cast %bits (global int); %any = deref_cast %bits (generic int)
%n = load_deref %g; %one = load_const (1); %c = ieq %n, %one; %i = i2i64 %n
`

func TestMayAlias(t *testing.T) {
	const loop = "goto head; block head:; 64 %phi = phi start: %r, head: %next; %p = deref_cast %phi (global int); "
	const endLoop = "; goto_if %c, head, done; block done:"
	for _, c := range []struct {
		name, lines, x, y string
		want              bool
	}{
		{"two arguments", "", "a", "b", true},
		{"an argument and a global variable", "", "a", "g", true},
		{"two variables", "", "g", "h", false},
		{"two spaces", "", "a", "l", false},
		{"a local argument and variable", "", "l", "tile", false},
		{"placed local variables", "", "placed1", "placed2", true},
		{"two buffers", "", "buffer1", "buffer2", true},
		{"a buffer and a physical pointer", "", "buffer1", "loaded", true},
		{"a restrict buffer", "", "buffer1", "own", false},
		{"restrict and plain", "", "r", "a", false},
		{"restrict and loaded", "", "r", "loaded", false},
		{"restrict that is stored", "store_deref %cell, %r", "r", "loaded", true},
		{"restrict whose slot is copied", "copy_deref %cell, %rSlot", "r", "loaded", true},
		{"restrict as an integer", "%sum = iadd %r, %i; %p = deref_cast %sum (global int)", "r", "p", true},
		{"a select with restrict", "%sel = bcsel %c, %r, %a; %p = deref_cast %sel (global int)", "r", "p", true},
		{"a select without it", "%sel = bcsel %c, %r, %a; %p = deref_cast %sel (global int)", "s", "p", false},
		{"restrict round a loop, and itself", loop + "%next = deref_ptr_as_array %p[%i]" + endLoop, "p", "r", true},
		{"restrict round a loop, and another", loop + "%next = deref_ptr_as_array %p[%i]" + endLoop, "p", "a", false},
		{"another that joins in a loop", loop + "%next = deref_ptr_as_array %s[%i]" + endLoop, "p", "s", true},
		{"a private variable", "", "t", "any", false},
		{"one that escapes", "store_deref %cell, %t", "t", "any", true},
		{"generic and local", "", "any", "tile", true},
		{"an unknown index", "%p = deref_ptr_as_array %a[%i]", "a", "p", true},
		{"the next element", "%m = iadd.nsw %n, %one; %k = i2i64 %m; %p = deref_ptr_as_array %a[%i]; %q = deref_ptr_as_array %a[%k]", "p", "q", false},
		{"the next, which may wrap", "%m = iadd %n, %one; %k = i2i64 %m; %p = deref_ptr_as_array %a[%i]; %q = deref_ptr_as_array %a[%k]", "p", "q", false},
		{"two extensions", "%k = u2u64 %n; %p = deref_ptr_as_array %a[%i]; %q = deref_ptr_as_array %a[%k]", "p", "q", true},
		{"three bytes on", "64 %k = load_const (3); %by = deref_cast %a (global char); %at = deref_ptr_as_array %by[%k]; %p = deref_cast %at (global int)", "a", "p", true},
	} {
		text := fmt.Sprintf("%s%s\nstore_deref %%%s, %%one\nstore_deref %%%s, %%one\nreturn\n}", aliasKernel, c.lines, c.x, c.y)
		f := nirtest.Parse(t, strings.ReplaceAll(text, "; ", "\n")).Funcs[0]
		aliases := analysis.Of(f).Aliases()
		var x, y analysis.Access
		for v := range f.Values() {
			if v.Op() == nir.StoreDeref {
				x = y
				y = aliases.Access(v)
			}
		}
		if aliases.MayAlias(&x, &y) != c.want || aliases.MayAlias(&y, &x) != c.want {
			t.Errorf("%s: MayAlias is not %t", c.name, c.want)
		}
	}
}
