package statetree_test

import (
	"strings"
	"testing"

	"github.com/statetree-go/statetree"
	"github.com/statetree-go/statetree/cli"
	"github.com/statetree-go/statetree/statetreetest"
)

func TestCallScenarios(t *testing.T) {
	type purse struct{ Coins int }
	type price struct{ Amount int }
	nodes := statetree.NewRegistry()
	statetree.RegisterSchema(nodes, "shop", statetree.Schema{Context: []statetree.Data{statetree.DataOf[purse]("purse")}})
	statetree.RegisterMethod(nodes, "pay", func(_ *statetree.Context, p *purse, args price) int {
		p.Coins -= args.Amount
		return p.Coins
	})
	statetree.RegisterMethod(nodes, "afford", func(_ *statetree.Context, p *purse, args price) statetree.Status {
		if p.Coins < args.Amount {
			return statetree.Failed
		}
		return statetree.Succeeded
	}, statetree.ReadOnly())
	statetreetest.Run(t, "testdata/scenarios/call.yaml", nodes)

	var out strings.Builder
	if cli.Run([]string{"test", "--no-fast-paths", "testdata/scenarios/call.yaml"}, &out, &out, nodes) != 0 {
		t.Error(&out)
	}
}
