package statetreetest_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/statetree-go/statetree"
	"github.com/statetree-go/statetree/statetreetest"
)

type body struct{ Health int }

type heal struct{ Body statetree.Write[body] }

func (h *heal) Enter(c *statetree.Context) statetree.Status {
	h.Body.Get(c).Health += 5
	return statetree.Succeeded
}

func gameNodes() *statetree.Registry {
	nodes := statetree.NewRegistry()
	statetree.RegisterTask[heal](nodes, "heal")
	statetree.RegisterSchema(nodes, "actor", statetree.ActorSchema[body]())
	return nodes
}

func TestEachTestIsSetUpAfresh(t *testing.T) {
	var bodies []*body
	statetreetest.Run(t, "testdata", gameNodes(), func(*testing.T) []statetree.Option {
		bodies = append(bodies, &body{Health: 10})
		return []statetree.Option{statetree.Supply(bodies[len(bodies)-1])}
	})
	if len(bodies) != 2 || bodies[0].Health != 15 || bodies[1].Health != 6 {
		t.Errorf("got the bodies %+v, want two, with health 15 and 6", bodies)
	}
}

// A failing subtest fails its parent, so this one runs in a process of its own.
func TestMismatchFailsItsSubtest(t *testing.T) {
	const inner = "STATETREETEST_INNER"
	if os.Getenv(inner) != "" {
		statetreetest.Run(t, "testdata/heal.test.yaml", gameNodes())
		return
	}
	t.Setenv(inner, "1")
	output, err := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$").CombinedOutput()
	for _, want := range []string{"FAIL: " + t.Name() + "/heal.test.yaml/heals_the_supplied_body", "expected: 15", "actual:   5"} {
		if err == nil || !strings.Contains(string(output), want) {
			t.Errorf("want a failure with %q, got %v:\n%s", want, err, output)
		}
	}
}
