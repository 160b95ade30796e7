package nir_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/internal/nirtest"
	"github.com/spv2nir/spv2nir/nir"
)

// The parser runs the validator, so most rules can be broken in text.
func TestInstructionRules(t *testing.T) {
	const before = `nir 1
		struct s { int; float }
		decl_printf 1 "%d" (arg_sizes=[4])
		decl_function g (int) -> float
		impl f (int) {
		decl_var function_temp struct s v
		block top:
		1 %c = undefined
		32 %x = undefined
		32x2 %pair = undefined
		64 %long = undefined
		%s = deref_var v
		%p = deref_struct %s->0
	`
	for text, message := range map[string]string{
		"»iadd %x":                               "iadd has 1 sources, not 2",
		"»iadd %x, %long":                        "cannot take 64 bits as source 1",
		"»fneg %c":                               "cannot take 1 bits as source 0",
		"»32 %y = load_deref %long":              "is no deref",
		"»store_deref %p, %pair.x":               "is swizzled",
		"»ineg %pair.z":                          "names a lane that %pair does not have",
		"»64 %y = ineg %x":                       "cannot give 64 bits",
		"»i2f8 %x":                               "cannot give 8 bits",
		"»iadd.sat %x, %x":                       "cannot have the flags sat",
		"»f2f16.ru.rd %x":                        "cannot have the flags ru|rd",
		"»load_deref %p (align=3)":               "has a bad align",
		"»deref_mode_is %p (mode=global|shared)": "has a bad mode",
		"»load_function_address":                 "has a bad callee",
		"»32x3 %y = vec %x, %x":                  "2 sources for 3 lanes",
		"»64 %y = load_param":                    "no parameter 0 of 64 bits",
		"»call g ()":                             "takes 1 arguments, not 0",
		"»call g (%long)":                        "the parameter is a int",
		"»64 %y = call g (%x)":                   "returns 32 bits, not 64",
		"»return %x":                             "returns void bits, not 32",
		"»deref_var v (global)":                  "cannot give a pointer to global",
		"»deref_array %p[%long]":                 "deref_array cannot give",
		"»deref_ptr_as_array %p[%long] (function_temp float)": "deref_ptr_as_array cannot give",
		"»deref_struct %s->2":                                 "has no field 2",
		"»deref_struct %s->1 (function_temp int)":             "deref_struct cannot give",
		"»deref_convert %p (global)":                          "cannot be converted to global",
		"»64 %y = load_deref %p":                              "does not match a pointer to int",
		"»store_deref %s, %x":                                 "does not match a pointer to struct s",
		"»copy_deref %s, %p":                                  "cannot be copied",
		"»printf %s (fmt_idx=1)":                              "the arguments of printf",
		"»switch %x, default: a, 1: a, 1: a\nblock a:":        "repeated or out of range",
		"»switch %x, default: a, 4294967296: a\nblock a:":     "repeated or out of range",

		"»%y = ineg %y": "%y, does not dominate",
		"goto_if %c, a, b\nblock a:\n%y = ineg %x\nblock b:\n»ineg %y":            "%y, does not dominate",
		"goto_if %c, a, b\nblock a:\n%y = ineg %x\nblock b:\n»phi top: %y, a: %y": "source 0, %y, does not dominate",
		"goto_if %c, a, b\nblock a:\nblock b:\n»phi a: %x":                        "1 sources for 2 predecessors",
		"goto_if %c, a, b\nblock a:\nblock b:\n»phi a: %x, a: %x":                 "no source for top",
		"goto_if %c, a, b\nblock a:\nblock b:\n»phi top: %x, a: %c":               "cannot take 1 bits",
		"block »a:\nineg %x\n%late = phi top: %x":                                 "the phi %late follows",
		"block »a:\ngoto top": "no edge may lead to top",
		"if %c { block »a: goto out }\nblock next:\nblock out:":                      "does not fall through, break or continue",
		"if %c { block »a: goto_if %c, out, out }\nblock out:":                       "no if follows it",
		"block »a:\ngoto_if %c, b, out\nloop { block b: break }\nblock out:\nreturn": "where the tree needs goto",
	} {
		wantRefusal(t, before+text+"\n}", nir.Limits{}, nir.ErrInvalid, message)
	}
}

func TestRulesThatOnlyCodeCanBreak(t *testing.T) {
	const text = `nir 1
		decl_printf 1 "hello"
		struct none {}
		decl_var kernel_input int n
		decl_var global long g = {} relocs { 0: &g }
		entry f { arg n }
		impl f {
			decl_var function_temp struct none args
			%args = deref_var args
			printf %args (fmt_idx=1)
			%g = deref_var g
			load_deref %g
			call h ()
		}
		impl h { loop { block a: break } }`
	for message, damage := range map[string]func(s *nir.Shader, f *nir.Func, g *nir.Variable){
		"pointers have 0 bits": func(s *nir.Shader, _ *nir.Func, _ *nir.Variable) { s.PointerBits = 0 },
		"differ in size":       func(s *nir.Shader, _ *nir.Func, _ *nir.Variable) { s.PointerBits = 32 },
		"listed twice":         func(s *nir.Shader, f *nir.Func, _ *nir.Variable) { s.Funcs = append(s.Funcs, f) },
		"lists nil": func(s *nir.Shader, _ *nir.Func, _ *nir.Variable) {
			s.Vars[1] = nil
			s.Funcs[1] = nil
			s.Printfs[0] = nil
		},
		"not list the function":      func(s *nir.Shader, _ *nir.Func, _ *nir.Variable) { s.Funcs = s.Funcs[:1] },
		"not list the variable":      func(s *nir.Shader, _ *nir.Func, _ *nir.Variable) { s.Vars = s.Vars[:1] },
		"not list the printf":        func(s *nir.Shader, _ *nir.Func, _ *nir.Variable) { s.Printfs = nil },
		"a function of the shader":   func(s *nir.Shader, _ *nir.Func, _ *nir.Variable) { s.Entries[0].Func = nil },
		"not a placed kernel_input":  func(s *nir.Shader, _ *nir.Func, _ *nir.Variable) { s.Vars[0].Placed = false },
		"does not fall through":      func(s *nir.Shader, _ *nir.Func, _ *nir.Variable) { dropLastNode(s.Funcs[1]) },
		"do not end in a NUL":        func(s *nir.Shader, _ *nir.Func, _ *nir.Variable) { s.Printfs[0].Strings = "a" },
		"address format is unknown":  func(s *nir.Shader, _ *nir.Func, _ *nir.Variable) { s.Addresses.Buffer = 99 },
		"access or linkage":          func(_ *nir.Shader, _ *nir.Func, g *nir.Variable) { g.Linkage = 99 },
		"inline hint":                func(_ *nir.Shader, f *nir.Func, _ *nir.Variable) { f.Inline = 99 },
		"has no type":                func(_ *nir.Shader, _ *nir.Func, g *nir.Variable) { g.Type = nil },
		"cannot have the mode":       func(_ *nir.Shader, _ *nir.Func, g *nir.Variable) { g.Mode = nir.ModeGeneric },
		"offset is out of range":     func(_ *nir.Shader, _ *nir.Func, g *nir.Variable) { g.Offset = -1 },
		"power of two":               func(_ *nir.Shader, _ *nir.Func, g *nir.Variable) { g.Align = 12 },
		"relocation lies outside":    func(_ *nir.Shader, _ *nir.Func, g *nir.Variable) { g.Init.Relocs[0].Offset = 1 },
		"relocation names neither":   func(_ *nir.Shader, _ *nir.Func, g *nir.Variable) { g.Init.Relocs[0].Var = nil },
		"local variable":             func(_ *nir.Shader, f *nir.Func, _ *nir.Variable) { f.Locals()[0].Align = 3 },
		"has a body unless":          func(_ *nir.Shader, f *nir.Func, _ *nir.Variable) { f.Linkage = nir.Import },
		"has no terminator":          func(_ *nir.Shader, f *nir.Func, _ *nir.Variable) { f.Entry().Terminator().Remove() },
		"follows the terminator":     func(_ *nir.Shader, f *nir.Func, _ *nir.Variable) { nir.After(find(f, nir.Return)).Imm32(0) },
		"has been removed":           func(_ *nir.Shader, f *nir.Func, _ *nir.Variable) { find(f, nir.LoadDeref).Src(0).Remove() },
		"no edge may lead":           func(s *nir.Shader, _ *nir.Func, _ *nir.Variable) { s.Funcs[1].Entry().Succ(0).Remove() },
		"0 sources for 0":            func(_ *nir.Shader, f *nir.Func, _ *nir.Variable) { nir.AtStart(f.Entry()).Phi(nir.ShapeOf(8, 1)) },
		"parameter 0 is not a value": func(s *nir.Shader, _ *nir.Func, _ *nir.Variable) { s.Funcs = append(s.Funcs, withParam(nil)) },
	} {
		t.Run(message, func(t *testing.T) {
			s := nirtest.Parse(t, text)
			damage(s, s.Funcs[0], s.Vars[1])
			err := s.Validate()
			e, ok := errors.AsType[*nir.ValidationError](err)
			if !ok || !errors.Is(err, nir.ErrInvalid) || !strings.Contains(err.Error(), message) {
				t.Fatalf("got %v", err)
			}
			// The printer is needed most when the IR is broken.
			if listing := e.Listing(); strings.Count(listing, message) != 1 || s.WriteText(io.Discard) != nil {
				t.Errorf("the listing is:\n%s", listing)
			}
		})
	}
}

func withParam(t *nir.Type) *nir.Func {
	f := nir.NewFunc("g", 64)
	f.Params, f.Linkage = []nir.Param{{Type: t}}, nir.Import
	return f
}

// dropLastNode leaves the block after a loop out of the tree.
func dropLastNode(f *nir.Func) { f.SetTree(f.Tree()[:len(f.Tree())-1]) }
