package statetreetest_test

import (
	"testing"

	"github.com/statetree-go/statetree"
	"github.com/statetree-go/statetree/statetreetest"
)

func TestTrees(t *testing.T) {
	statetreetest.Run(t, "testdata", gameNodes(), func(*testing.T) []statetree.Option {
		return []statetree.Option{statetree.Supply(&body{Health: 10})}
	})
}
