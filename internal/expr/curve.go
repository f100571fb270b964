package expr

import (
	"errors"
	"math"

	"github.com/statetree-go/statetree/internal/formula"
	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/internal/vm"
)

var errCurve = errors.New("a curve needs points of the form [x, y], in the order of x")

func (c *checker) curve(tree *ast, args []*Expr) *Expr {
	x, list, pairs, site := args[0].Float, args[1].List, args[1].Type.Elem, c.site(tree)
	point := func(points value.List, i int) (x, y float64, ok bool) {
		pair, repr := pairs.ListAt(points.At(pairs, i)), pairs.Elem.Repr
		if pair.Len != 2 {
			return 0, 0, false
		}
		return repr.LoadFloat(pair.At(pairs.Elem, 0)), repr.LoadFloat(pair.At(pairs.Elem, 1)), true
	}
	// along is flat beyond the ends, and checks the points as far as it reads them.
	along := func(points value.List, at float64) (y float64, ok bool) {
		lastX := math.Inf(-1)
		for i := range points.Len {
			nextX, nextY, ok := point(points, i)
			switch {
			case !ok || nextX < lastX:
				return 0, false
			case at < nextX && i == 0:
				return nextY, true
			case at < nextX:
				return y + float64((nextY-y)*((at-lastX)/(nextX-lastX))), true
			}
			lastX, y = nextX, nextY
		}
		return y, points.Len > 0
	}
	var f *formula.Formula
	if args[1].Const {
		if _, ok := along(list(nil), math.Inf(1)); !ok {
			c.errorAt(tree.at, "bad-value", "%v", errCurve)
			return Invalid()
		}
		xs, ys := make([]float64, list(nil).Len), make([]float64, list(nil).Len)
		for i := range xs {
			xs[i], ys[i], _ = point(list(nil), i)
		}
		f = curveFormula(args[0].formula, xs, ys)
	}
	return float(func(a agent) float64 {
		at := x(a)
		y, ok := along(list(a), at)
		if !ok {
			vm.Raise(site, errCurve)
		}
		return y
	}).as(f)
}

// curveFormula rounds as the closure does.
func curveFormula(at *formula.Formula, xs, ys []float64) *formula.Formula {
	k := formula.OfFloat
	f := k(ys[len(ys)-1])
	for i := len(xs) - 1; i > 0; i-- {
		share := formula.New(formula.Div, formula.New(formula.Sub, at, k(xs[i-1])), k(xs[i]-xs[i-1]))
		between := formula.New(formula.Add, k(ys[i-1]), formula.New(formula.Mul, k(ys[i]-ys[i-1]), share))
		f = formula.New(formula.If, formula.New(formula.Less, at, k(xs[i])), between, f)
	}
	return formula.New(formula.If, formula.New(formula.Less, at, k(xs[0])), k(ys[0]), f)
}
