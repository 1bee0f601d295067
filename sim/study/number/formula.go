package number

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"specgrid/internal/document"
	"specgrid/internal/lazy"
)

const (
	maxFormulaBytes = 200
	// power stands in for ^, which Go would rank with + and -.
	power = token.AND_NOT

	// RootFormula is the one formula that rounds down by itself.
	RootFormula = "sqrt(n)"
)

var (
	formulaToken = lazy.Regexp(`[a-z][a-z0-9]*|[\d.][\d._]*(e[+-]?\d+)?|\*\*|\S`)
	// unroundedForm matches n-K, n/K and K/n. Stored results are keyed by all the digits of their values.
	unroundedForm = lazy.Regexp(`^(n[-/]` + DecimalPattern + `|` + DecimalPattern + `/n)$`)

	errNoFormula = errors.New("no formula")

	functions = map[string]func(float64) float64{
		"sqrt": math.Sqrt, "exp": math.Exp, "log": math.Log, "ln": math.Log, "log2": math.Log2, "log10": math.Log10,
		"floor": func(x float64) float64 { return math.Floor(significant(x)) },
		"ceil":  func(x float64) float64 { return math.Ceil(significant(x)) },
		"round": func(x float64) float64 { return math.Round(significant(x)) },
	}
	operators = map[token.Token]func(x, y float64) float64{
		token.ADD: func(x, y float64) float64 { return x + y }, token.SUB: func(x, y float64) float64 { return x - y },
		token.MUL: func(x, y float64) float64 { return x * y }, token.QUO: func(x, y float64) float64 { return x / y },
		power: math.Pow,
	}
)

// Functions lists those that a formula may call.
func Functions() []string { return slices.Sorted(maps.Keys(functions)) }

// significant keeps 12 digits, so that 0.07*n is whole at n = 100, and machines agree on log(n).
func significant(x float64) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', 11, 64), 64)
	return x
}

// compact spells a formula without spaces or capitals.
func compact(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), "")) }

// formula returns the value of a formula at n, which need not be finite.
func formula(text string, n float64) (float64, error) {
	if compact(text) == RootFormula {
		return math.Floor(math.Sqrt(n)), nil
	}
	if len(text) > maxFormulaBytes {
		return 0, fmt.Errorf("%.40q passes the limit of %d characters for a formula; shorten it", text, maxFormulaBytes)
	}
	// Go would read 010 as 8, and // as a comment. So it gets each token apart, and each number respelled.
	tokens := formulaToken().FindAllString(strings.ToLower(text), -1)
	for i, t := range tokens {
		switch x, err := decimal(t); {
		case err == nil:
			tokens[i] = strconv.FormatFloat(x, 'e', -1, 64)
		case t == "^" || t == "**":
			tokens[i] = power.String()
		}
	}
	tree, err := parser.ParseExpr(strings.Join(tokens, " "))
	var x float64
	if err == nil {
		x, err = evaluate(tree, n)
	}
	if err != nil {
		return 0, notNumber(text)
	}
	if !unroundedForm().MatchString(compact(text)) {
		x = significant(x)
	}
	return x, nil
}

func evaluate(tree ast.Expr, n float64) (float64, error) {
	switch e := tree.(type) {
	case *ast.BasicLit:
		return decimal(e.Value)
	case *ast.Ident:
		if e.Name == "n" {
			return n, nil
		}
	case *ast.ParenExpr:
		return evaluate(e.X, n)
	case *ast.UnaryExpr:
		if e.Op == token.ADD || e.Op == token.SUB {
			x, err := evaluate(e.X, n)
			return operators[e.Op](0, x), err
		}
	case *ast.CallExpr:
		if name, ok := e.Fun.(*ast.Ident); ok && functions[name.Name] != nil && len(e.Args) == 1 {
			x, err := evaluate(e.Args[0], n)
			return functions[name.Name](x), err
		}
	case *ast.BinaryExpr:
		// Go ranks power with * and /, and below a sign. It belongs to the last factor alone.
		if left, ok := e.X.(*ast.BinaryExpr); ok && e.Op == power {
			return evaluate(&ast.BinaryExpr{X: left.X, Op: left.Op, Y: &ast.BinaryExpr{X: left.Y, Op: power, Y: e.Y}}, n)
		}
		if left, ok := e.X.(*ast.UnaryExpr); ok && e.Op == power {
			return evaluate(&ast.UnaryExpr{Op: left.Op, X: &ast.BinaryExpr{X: left.X, Op: power, Y: e.Y}}, n)
		}
		if apply := operators[e.Op]; apply != nil {
			x, errX := evaluate(e.X, n)
			y, errY := evaluate(e.Y, n)
			return apply(x, y), errors.Join(errX, errY)
		}
	}
	return 0, errNoFormula
}

// MentionsSize reports whether any number in v is a formula in n.
func MentionsSize(v document.Value) bool {
	if !v.Given() {
		return false
	}
	return slices.ContainsFunc(v.Children(), MentionsSize) ||
		v.Node.Kind == yaml.ScalarNode && slices.Contains(formulaToken().FindAllString(strings.ToLower(v.Node.Value), -1), "n")
}

// FormulaOf spells a number, a list or a matrix as model.Format does, but with its formulas. It is empty if v has none.
func FormulaOf(v document.Value) string {
	if !MentionsSize(v) {
		return ""
	}
	return spell(v)
}

func spell(v document.Value) string {
	if !v.IsList() {
		return compact(v.Node.Value)
	}
	var items []string
	for _, item := range v.Items() {
		items = append(items, spell(item))
	}
	if depth(v) > 1 {
		return strings.Join(items, ";")
	}
	return strings.Join(items, ",")
}

// FormulaAt returns the formula of a span's i-th number.
func (s Span) FormulaAt(i int) string {
	if !s.At.IsMapping() {
		return FormulaOf(s.At)
	}
	m := s.At.Mapping(rangeExample)
	switch from, step := m.Get("from"), m.Get("step"); {
	case i == 0:
		return FormulaOf(from)
	case MentionsSize(step):
		return fmt.Sprintf("%s+%d*(%s)", spell(from), i, spell(step))
	case MentionsSize(from):
		return spell(from) + "+" + Format(significant(float64(i)*s.step))
	}
	return ""
}
