package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"slices"
)

// A fault replaces a piece of a file's text.
type fault struct {
	path       string
	source     []byte
	line       int
	start, end int
	with       string
}

func (f fault) apply() []byte {
	return slices.Concat(f.source[:f.start], []byte(f.with), f.source[f.end:])
}

func (f fault) String() string {
	return fmt.Sprintf("%s:%d (byte %d): %q -> %q", f.path, f.line, f.start, f.source[f.start:f.end], f.with)
}

// confusions are the operators and names that a slip would exchange: those of Go, of the IR and of the rules.
var confusions = [][2]string{
	{"==", "!="}, {"<", ">="}, {">", "<="}, {"+", "-"}, {"&&", "||"}, {"<<", ">>"},

	{"IAdd", "ISub"}, {"IAnd", "IOr"}, {"IShr", "UShr"}, {"ILt", "ULt"}, {"IGe", "UGe"}, {"IEq", "INe"},
	{"IMin", "UMin"}, {"IMax", "UMax"}, {"I2I", "U2U"}, {"FAdd", "FSub"}, {"Unpack64Low", "Unpack64High"},

	{"iadd", "isub"}, {"iand", "ior"}, {"ixor", "imul"}, {"ishr", "ushr"}, {"ishl", "urol"}, {"idiv", "udiv"},
	{"irem", "umod"}, {"ilt", "ult"}, {"ige", "uge"}, {"ieq", "ine"}, {"ineg", "inot"}, {"i2i", "u2u"},
	{"fadd", "fsub"}, {"fmul", "fdiv"}, {"fneg", "fabs"}, {"flt", "fge"}, {"zero", "one"}, {"plusZero", "minusZero"},
	{"isTrue", "isFalse"}, {"nsw", "nuw"}, {"nnan", "nsz"}, {"zeroExtend", "signExtend"},
	{"isUnsignedWord", "isSignedWord"}, {"uminOf", "umaxOf"}, {"sminOf", "smaxOf"}, {"maybeOnes", "knownOnes"},
}

// ruleConfusions are names that are exchanged only in a row: elsewhere they mean other things.
var ruleConfusions = [][2]string{{"x", "y"}, {"a", "b"}, {"n", "k"}}

func confusedWith(text string, pairs [][2]string) (other string, ok bool) {
	for _, pair := range pairs {
		if i := slices.Index(pair[:], text); i >= 0 {
			return pair[1-i], true
		}
	}
	return "", false
}

// A finder collects the faults that can be planted in the function bodies of one file.
type finder struct {
	file   *token.File
	source []byte
	faults []fault
}

func faultsIn(path string) ([]fault, error) {
	source, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	set := token.NewFileSet()
	file, err := parser.ParseFile(set, path, source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	f := finder{file: set.File(file.Pos()), source: source}
	for _, declaration := range file.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok {
			ast.Inspect(function.Body, f.visit)
		}
	}
	return f.faults, nil
}

func (f *finder) add(start, end token.Pos, with string) {
	f.faults = append(f.faults, fault{f.file.Name(), f.source, f.file.Line(start), f.file.Offset(start), f.file.Offset(end), with})
}

func (f *finder) confuse(at token.Pos, text string, pairs [][2]string) {
	if other, ok := confusedWith(text, pairs); ok {
		f.add(at, at+token.Pos(len(text)), other)
	}
}

func (f *finder) visit(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.BinaryExpr:
		f.confuse(node.OpPos, node.Op.String(), confusions)
	case *ast.Ident:
		f.confuse(node.Pos(), node.Name, confusions)
	case *ast.UnaryExpr:
		if node.Op == token.NOT {
			f.add(node.OpPos, node.X.Pos(), "")
		}
	case *ast.CallExpr:
		return f.visitCall(node)
	}
	return true
}

// visitCall drops the conditions and flags of rules, and confuses the names in their results. It leaves
// what only decides whether a rule pays, for a fault there gives no wrong result.
func (f *finder) visitCall(call *ast.CallExpr) bool {
	method, ok := call.Fun.(*ast.SelectorExpr)
	if !ok {
		return true
	}
	switch method.Sel.Name {
	case "paysIf":
		ast.Inspect(method.X, f.visit)
		return false
	case "when", "inexact":
		f.add(method.X.End(), call.End(), "")
	case "rule":
		for node := range ast.Preorder(call.Args[2]) {
			if name, ok := node.(*ast.Ident); ok {
				f.confuse(name.Pos(), name.Name, ruleConfusions)
			}
		}
	}
	return true
}
