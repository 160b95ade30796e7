package nir_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/internal/nirtest"
	"github.com/spv2nir/spv2nir/nir"
)

func newBuilder() *nir.Builder { return nir.AtEnd(nir.NewFunc("f", 64).NewBlock()) }

// wantBody compares a valid function with statements as ParseText takes them.
func wantBody(t *testing.T, f *nir.Func, body string) {
	t.Helper()
	if err := f.Validate(); err != nil {
		t.Fatal(err)
	}
	sameText(t, "the function", parseBody(t, body).String(), f.String())
}

func parseBody(t *testing.T, body string) *nir.Func {
	t.Helper()
	return nirtest.Parse(t, "nir 1\nimpl f {\n"+body+"\n}").Funcs[0]
}

func TestBuilderInfersShapesAndKeepsFittingFlags(t *testing.T) {
	b := newBuilder()
	b.Flags = nir.Exact | nir.NoSignedWrap
	v, x := b.Undef(nir.ShapeOf(32, 4)), b.Undef(nir.ShapeOf(32, 1))
	b.FLt(b.FAdd(v, x), x)
	b.IAdd(x, x)
	b.Convert(nir.F2I, v, 8, nir.Saturate|nir.RoundUp)
	if b.I2I(v, 32) != v {
		t.Error("a conversion to the same size adds an instruction")
	}
	b.Return()
	wantBody(t, b.Func(), `
		32x4 %v = undefined
		32 %x = undefined
		32x4 %sum = fadd.exact %v, %x.xxxx
		1x4 %less = flt.exact %sum, %x.xxxx
		32 %twice = iadd.nsw %x, %x
		8x4 %bytes = f2i8.exact.sat.ru %v`)
}

func TestBuilderAddsMovWhereNoSwizzleMayBe(t *testing.T) {
	b := newBuilder()
	array := b.DerefVar(b.Func().NewLocal("a", nir.ArrayType(floatType, 4, 0)))
	v := b.Undef(nir.ShapeOf(32, 2))
	b.Store(b.DerefArray(array, v.Lane(0)), v.Lane(1))
	b.DerefArray(array, b.Imm(8, -1))
	b.Return()
	wantBody(t, b.Func(), `
		decl_var function_temp float[4] a
		%a = deref_var a
		32x2 %v = undefined
		%index = i2i64 %v.x
		%element = deref_array %a[%index]
		%y = mov %v.y
		store_deref %element, %y
		8 %small = load_const (-1)
		64 %wide = load_const (-1)
		deref_array %a[%wide]`)
}

func TestBuilderSplitsBlocksForIfAndFor(t *testing.T) {
	f := parseBody(t, "1 %c = undefined\n32 %n = undefined\nbarrier")
	c, n := f.Value(1), f.Value(2)
	b := nir.After(n)
	end := b.If(c, func() nir.Value { return b.INeg(n) }, func() nir.Value { return n })
	b.For(n, end, n, func(i nir.Value) { b.Mov(i) })
	wantBody(t, f, `
		1 %c = undefined
		32 %n = undefined
		goto_if %c, yes, no
	block yes:
		%minus = ineg %n
		goto join
	block no:
		goto join
	block join:
		%end = phi yes: %minus, no: %n
	block header:
		%i = phi join: %n, body: %next
		%more = ult %i, %end
		goto_if %more, body, rest
	block body:
		mov %i
		%next = iadd %i, %n
		goto header
	block rest:
		barrier`)
}

func TestBuilderRefusesWhatDoesNotFit(t *testing.T) {
	b := newBuilder()
	word := b.Imm32(1)
	long := b.Imm(64, 1)
	truth := b.ImmBool(true)
	pair, triple := b.Zero(nir.ShapeOf(32, 2)), b.Zero(nir.ShapeOf(32, 3))
	pointer := b.DerefCast(long, nir.ModeGlobal, intType)
	foreign := newBuilder()
	for message, build := range map[string]func(){
		"cannot take 64 bits":             func() { b.IAdd(word, long) },
		"cannot take 1 bits":              func() { b.FNeg(truth) },
		"lane counts":                     func() { b.IAdd(pair, triple) },
		"another function":                func() { b.INeg(foreign.Imm32(1)) },
		"local variable belongs":          func() { b.DerefVar(foreign.Func().NewLocal("x", intType)) },
		"cannot give that bit size":       func() { b.I2F(word, 8) },
		"a lane that the value":           func() { pair.Lane(2) },
		"more than 16 lanes":              func() { b.Vec(word.Splat(16), word) },
		"differ in bit size":              func() { b.Vec(word, long) },
		"not the result of a deref":       func() { b.Load(long) },
		"does not match a pointer":        func() { b.Store(pointer, long) },
		"power of two":                    func() { b.LoadDeref(pointer, 0, 3) },
		"no such field":                   func() { b.DerefStruct(pointer, 0) },
		"has elements":                    func() { b.DerefArray(pointer, word) },
		"cannot be converted":             func() { b.DerefConvert(pointer, nir.ModeShared) },
		"no such parameter":               func() { b.LoadParam(0) },
		"takes 0 arguments":               func() { b.Call(foreign.Func(), word) },
		"changes the number of bits":      func() { b.Bitcast(triple, 64) },
		"a replacement has another shape": func() { word.ReplaceWith(long) },
		"no integer type":                 func() { nir.IntType(24) },
		"no vector type":                  func() { nir.VectorType(intType, 17) },
	} {
		t.Run(message, func(t *testing.T) {
			defer func() {
				if e, ok := recover().(*nir.BuildError); !ok || !strings.Contains(e.Error(), message) {
					t.Errorf("got %v", e)
				}
			}()
			build()
		})
	}
}

func TestConstants(t *testing.T) {
	b := newBuilder()
	minus := b.Imm(16, -2)
	if bits, _ := minus.Uint(); bits != 0xfffe {
		t.Errorf("the bits are %#x", bits)
	}
	if n, ok := minus.Int(); n != -2 || !ok {
		t.Errorf("the value is %d, %v", n, ok)
	}
	mixed := b.Const(64, 1<<40, 7, 1<<40)
	if _, ok := mixed.Uint(); ok {
		t.Error("lanes that differ give one number")
	}
	if bits, ok := mixed.Swizzle(2, 0).Uint(); bits != 1<<40 || !ok {
		t.Errorf("equal lanes give %#x, %v", bits, ok)
	}
	for bits, want := range map[int]uint64{16: 0xc100, 32: 0xc0200000, 64: 0xc004 << 48} {
		if got := b.ImmFloat(bits, -2.5).ConstLane(0); got != want {
			t.Errorf("-2.5 in %d bits is %#x", bits, got)
		}
	}
}

func channels(v nir.Value) (lanes []int) {
	for i := range v.Lanes() {
		lanes = append(lanes, v.Channel(i))
	}
	return lanes
}

func TestSwizzles(t *testing.T) {
	b := newBuilder()
	v := b.Undef(nir.ShapeOf(8, 16))
	backward := []int{15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0}
	reversed := v.Swizzle(backward...)
	for name, test := range map[string]struct {
		view nir.Value
		want []int
	}{
		"all lanes":            {reversed, backward},
		"a slice of a swizzle": {reversed.Slice(13, 16), []int{2, 1, 0}},
		"a swizzle of a slice": {v.Slice(8, 12).Swizzle(3, 3, 0), []int{11, 11, 8}},
		"a splat of a lane":    {reversed.Lane(1).Splat(2), []int{14, 14}},
		"a vec of one value":   {b.Vec(v.Lane(9), reversed.Slice(0, 2)), []int{9, 15, 14}},
		"a source of a view":   {b.INeg(reversed).Slice(1, 3).Src(0), []int{14, 13}},
	} {
		if got := channels(test.view); !slices.Equal(got, test.want) || test.view.Def() != v {
			t.Errorf("%s shows the lanes %v of %s", name, got, test.view)
		}
	}
	if reversed.Swizzle(backward...) != v || reversed.Lane(0) != v.Lane(15) {
		t.Error("equal views are not equal Values")
	}
}

func TestArenaKeepsFunctionsApart(t *testing.T) {
	var arena nir.Arena
	var funcs []*nir.Func
	sizes := []int{3, 1, 400, 2, 50, 0, 9}
	for _, size := range sizes {
		f := nir.NewFunc("f", 64)
		arena.Begin(f, 10) // right for some, far too little for others
		b := nir.AtEnd(f.NewBlock())
		for range size {
			b.Imm32(size)
		}
		b.Return()
		arena.End(f)
		funcs = append(funcs, f)
	}
	for _, f := range funcs {
		nir.AtEnd(f.Entry()).Imm32(-1)
	}
	for i, size := range sizes {
		line := "load_const (" + strconv.Itoa(size) + ")\n"
		wantBody(t, funcs[i], strings.Repeat(line, size)+"load_const (-1)")
	}
}
