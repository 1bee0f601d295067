// Package number reads numbers as a study writes them: decimals, formulas in n, ranges, lists and matrices.
package number

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"specgrid/internal/document"
	"specgrid/internal/lazy"

	"go.yaml.in/yaml/v3"
)

const (
	// DecimalPattern matches a plain number.
	DecimalPattern = `[+-]?(\d+(_\d+)*(\.\d*)?|\.\d+)([eE][+-]?\d{1,3})?`
	maxDigits      = 64
)

var (
	decimalForm = lazy.Regexp(`^` + DecimalPattern + `$`)
	commaForm   = lazy.Regexp(`^[+-]?[\d.]+(,[\d.]+)+$`)
	// A whole number typed as 1.000 is more likely a thousand than one.
	dottedThousands = lazy.Regexp(`^[1-9]\d{0,2}\.\d{3}$`)
	digitsForm      = lazy.Regexp(`^\d+$`)
)

// Parse reads a number as a study may write it: a decimal such as 0.3, 1e-3 or 1_000, or, for graphs of n vertices,
// a formula such as log(n)/n. Leading zeros mean nothing. With n = 0 only decimals pass.
func Parse(text string, n int) (float64, error) {
	x, err := decimal(text)
	if err == nil || !strings.ContainsAny(text, "nN+-*/^(") || decimalForm().MatchString(strings.TrimSpace(text)) {
		return x, err
	}
	switch x, err = formula(text, float64(n)); {
	case err != nil:
		return 0, err
	case n == 0:
		return 0, fmt.Errorf("%.40q is a formula, which needs n, and that is not known here; write a plain number", text)
	case math.IsInf(x, 0) || math.IsNaN(x):
		return 0, fmt.Errorf("%.40q has no finite value at n = %d; see that it never divides by zero, or takes the root or logarithm of too small a number", text, n)
	case x == 0:
		return 0, nil // never -0
	}
	return x, nil
}

func decimal(text string) (float64, error) {
	text = strings.TrimSpace(text)
	if commaForm().MatchString(text) {
		return 0, fmt.Errorf("%.40q has a comma; write decimals with a point (0.5), thousands without a comma (1000), and lists in brackets ([1, 2])", text)
	}
	if len(text) > maxDigits || !decimalForm().MatchString(text) {
		return 0, notNumber(text)
	}
	x, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	if err != nil {
		return 0, fmt.Errorf("%s is too large; write a smaller number", text)
	}
	if x == 0 {
		return 0, nil // -0 would print, and so hash, as another parameter
	}
	return x, nil
}

func notNumber(text string) error {
	return fmt.Errorf("%.40q is not a finite number; write one such as 0.3, 1e-3 or 1_000, or a formula such as 2*log(n)/n with + - * / ^ and %s",
		text, strings.Join(Functions(), ", "))
}

// Format writes a number for a message.
func Format(x float64) string {
	if x == math.Trunc(x) && math.Abs(x) < 1e15 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

// Read reads v for graphs of n vertices, or with n = 0 where no size applies.
func Read(v document.Value, n int) float64 {
	x, err := Parse(v.Scalar("a number"), n)
	if err != nil {
		v.Fail("%v", err)
	}
	return x
}

// ReadWhole reads a whole number exactly, however large.
func ReadWhole(v document.Value, least, most uint64) uint64 {
	Read(v, 0)
	refuseDottedThousands(v)
	text := strings.TrimSpace(v.Node.Value)
	x, ok := new(big.Rat).SetString(strings.ReplaceAll(text, "_", ""))
	if !ok || !x.IsInt() || !x.Num().IsUint64() || x.Num().Uint64() < least || x.Num().Uint64() > most {
		v.Fail("%s is outside the limits; give a whole number from %d to %d", text, least, most)
	}
	return x.Num().Uint64()
}

func refuseDottedThousands(v document.Value) {
	if text := v.Node.Value; dottedThousands().MatchString(text) {
		v.Fail("%s is ambiguous for a whole number; write it without a point, such as %s", text, strings.ReplaceAll(text, ".", ""))
	}
}

// refuseSplitNumbers refuses a list such as [0,5] or [1,000], where YAML takes a number's comma for a separator.
// Lists typed without spaces, such as [50,100] of whole numbers or [1,2,3], pass.
func refuseSplitNumbers(v document.Value, integer bool) {
	if !v.IsList() {
		return
	}
	items := v.Node.Content
	touches := func(i int) bool {
		return i > 0 && i < len(items) && items[i].Kind == yaml.ScalarNode && items[i].Line == items[i-1].Line &&
			items[i].Column == items[i-1].Column+len(items[i-1].Value)+1
	}
	for i := 1; i < len(items); i++ {
		left, right := items[i-1].Value, items[i].Value
		if !touches(i) || !digitsForm().MatchString(left) || !digitsForm().MatchString(right) {
			continue
		}
		pair := !touches(i-1) && !touches(i+1)
		if len(right) > 1 && right[0] == '0' || pair && !integer {
			v.Line = items[i].Line
			v.Fail("%s,%s could be one number or two; write decimals with a point, thousands without a comma, and a space after each comma of a list", left, right)
		}
	}
}
