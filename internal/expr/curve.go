package expr

import (
	"errors"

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
		lastX := -infinity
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
	if args[1].Const {
		if _, ok := along(list(nil), infinity); !ok {
			c.errorAt(tree.at, "bad-value", "%v", errCurve)
			return Invalid()
		}
	}
	return float(func(a agent) float64 {
		at := x(a)
		y, ok := along(list(a), at)
		if !ok {
			vm.Raise(site, errCurve)
		}
		return y
	})
}
