package expr

// The functions for flags that are packed into an int, and for numbers that are kept as text.

import (
	"math"
	"strconv"
	"strings"

	"github.com/statetree-go/statetree/internal/formula"
	"github.com/statetree-go/statetree/internal/value"
)

func bitwise(operation formula.Op, op func(a, b int64) int64) builtinFunc {
	return simple(func(args []*Expr) *Expr {
		left, right := args[0].Int, args[1].Int
		return whole(value.Int, func(a agent) int64 { return op(left(a), right(a)) }).as(formula.New(operation, args[0].formula, args[1].formula))
	}, need("a", value.Int), need("b", value.Int))
}

func (c *checker) toText(_ *ast, args []*Expr) *Expr {
	return text(c.shown(args[0], c.node).String)
}

func toNumber(args []*Expr) *Expr {
	return float(apply(args[0].String, func(text string) float64 {
		number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return 0
		}
		return number
	}))
}
