// Package dispatch finds the instruction handlers in the translator's source. A handler is either
//
//   - a method named op*, cl* or glsl* whose only parameter is a view from package spirv, or
//   - a row of a package-level table whose doc comment holds "//vtn:dispatch receiver.method".
//
// A row is an opcode constant, or a struct literal that starts with one.
package dispatch

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"strings"
)

// Set is an instruction set, by the prefix of its names in package spirv.
type Set string

// The instruction sets.
const (
	Core Set = ""
	CL   Set = "CL"
	GLSL Set = "GLSL"
)

// Handler is the code that translates one opcode.
type Handler struct {
	Receiver, Method string
	Set              Set
	Opcode           string // the constant's name in package spirv
	View             string // the method's parameter type, or "" for a row
	Table            string // the table that has the row, or ""
	Row              int
	TakesRow         bool // the row is a struct, which the method is given too
	Pos              token.Position
}

const directive = "//vtn:dispatch "

var (
	handlerName = regexp.MustCompile(`^(op|cl|glsl)[A-Z]`)
	opcodeName  = regexp.MustCompile(`^(CL|GLSL|)Op[A-Z]`)
)

type scanner struct {
	files    *token.FileSet
	handlers []Handler
}

// Scan returns the handlers of the package in dir, in the order of its files.
func Scan(dir string) ([]Handler, error) {
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return nil, err
	}
	s := scanner{files: token.NewFileSet()}
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") || strings.HasSuffix(path, "_gen.go") {
			continue
		}
		if err := s.file(path); err != nil {
			return nil, err
		}
	}
	return s.handlers, checkUnique(s.handlers)
}

func (s *scanner) file(path string) error {
	file, err := parser.ParseFile(s.files, path, nil, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			s.method(decl)
		case *ast.GenDecl:
			if err := s.table(decl); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *scanner) method(decl *ast.FuncDecl) {
	prefix := handlerName.FindStringSubmatch(decl.Name.Name)
	if prefix == nil || decl.Recv == nil || decl.Type.Params.NumFields() != 1 || decl.Type.Results != nil {
		return
	}
	view := spirvName(decl.Type.Params.List[0].Type)
	if view == "" || view == "Inst" || view == "ID" {
		return
	}
	set := map[string]Set{"op": Core, "cl": CL, "glsl": GLSL}[prefix[1]]
	name := strings.TrimPrefix(view, string(set))
	if view != "ExtInst" {
		name = strings.TrimSuffix(name, "Inst")
	}
	s.handlers = append(s.handlers, Handler{
		Receiver: typeName(decl.Recv.List[0].Type), Method: decl.Name.Name,
		Set: set, Opcode: string(set) + "Op" + name, View: view, Pos: s.files.Position(decl.Pos()),
	})
}

func (s *scanner) table(decl *ast.GenDecl) error {
	receiver, method, ok := strings.Cut(target(decl.Doc), ".")
	if !ok {
		return nil
	}
	name, rows := tableRows(decl)
	if rows == nil {
		return fmt.Errorf("%s: %smust precede one variable with a literal list of rows", s.files.Position(decl.Pos()), directive)
	}
	for i, row := range rows {
		h := Handler{Receiver: receiver, Method: method, Table: name, Row: i, Pos: s.files.Position(row.Pos())}
		if fields, ok := row.(*ast.CompositeLit); ok && len(fields.Elts) > 0 {
			h.TakesRow = true
			row = fields.Elts[0]
			if keyed, ok := row.(*ast.KeyValueExpr); ok {
				row = keyed.Value
			}
		}
		h.Opcode = spirvName(row)
		set := opcodeName.FindStringSubmatch(h.Opcode)
		if set == nil {
			return fmt.Errorf("%s: the row does not start with an opcode", h.Pos)
		}
		h.Set = Set(set[1])
		s.handlers = append(s.handlers, h)
	}
	return nil
}

// target returns what follows the directive in doc, or "".
func target(doc *ast.CommentGroup) string {
	if doc != nil {
		for _, c := range doc.List {
			if rest, ok := strings.CutPrefix(c.Text, directive); ok {
				return strings.TrimSpace(rest)
			}
		}
	}
	return ""
}

func tableRows(decl *ast.GenDecl) (name string, rows []ast.Expr) {
	if len(decl.Specs) != 1 {
		return "", nil
	}
	if spec, ok := decl.Specs[0].(*ast.ValueSpec); ok && len(spec.Values) == 1 {
		if list, ok := spec.Values[0].(*ast.CompositeLit); ok {
			return spec.Names[0].Name, list.Elts
		}
	}
	return "", nil
}

// spirvName returns X for the expression spirv.X, and otherwise "".
func spirvName(e ast.Expr) string {
	if selector, ok := e.(*ast.SelectorExpr); ok && typeName(selector.X) == "spirv" {
		return selector.Sel.Name
	}
	return ""
}

func typeName(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.StarExpr:
		return typeName(e.X)
	case *ast.Ident:
		return e.Name
	}
	return ""
}

func checkUnique(handlers []Handler) error {
	seen := map[[2]string]Handler{}
	for _, h := range handlers {
		key := [2]string{h.Receiver, h.Opcode}
		if first, ok := seen[key]; ok {
			return fmt.Errorf("%s: %s already handles %s at %s", h.Pos, h.Receiver, h.Opcode, first.Pos)
		}
		seen[key] = h
	}
	return nil
}
