package crowd_test

import (
	"fmt"
	"testing"

	"github.com/statetree-go/statetree"
	"github.com/statetree-go/statetree/crowd"
	kit "github.com/statetree-go/statetree/internal/testkit"
)

// regrow succeeds at a health of 3, and panics at 13.
type regrow struct {
	Body    statetree.Write[body]
	Batches statetree.Read[*int]
	Stint   int `tree:"param"` // the agents after which a batch stops short
}

func (*regrow) grow(b *body) bool {
	if b.Health++; b.Health == 13 {
		panic("unlucky")
	}
	return b.Health == 3
}

func (n *regrow) Tick(c *statetree.Context) statetree.Status {
	if n.grow(n.Body.Get(c)) {
		return statetree.Succeeded
	}
	return statetree.Running
}

func (*regrow) TickBatch(batch statetree.Batch[regrow]) {
	done := 0
	for n, agent := range batch.All() {
		*n.Batches.Of(agent)++
		if n.grow(n.Body.Of(agent)) {
			agent.Context().Finish(statetree.Succeeded)
		}
		if done++; done == n.Stint {
			break
		}
	}
}

func TestBatchDoesWhatTickDoes(t *testing.T) {
	for _, stint := range []string{"0", "2"} {
		r, bodies, batched := newRig(t, crowd.Options{}), crowd.NewColumn[body](), new(0)
		statetree.RegisterTask[regrow](r.nodes, "regrow")
		text := `states: {A: {tasks: [regrow: ` + stint + `], when_done: B}, B: }`
		agents := r.spawn(r.add(text, bodies, crowd.Service(&batched)), 20)
		for i, agent := range agents {
			bodies.Get(agent).Health = float32(i - 5)
		}
		r.steps(5)
		for i, agent := range agents {
			own := body{float32(i - 5)}
			lone := kit.Must(r.load(text).New(statetree.Supply(&own), statetree.Supply(&batched)))
			kit.OK(t, lone.Start())
			for range 5 {
				lone.Update(kit.Frame)
			}
			kit.Equal(t, fmt.Sprint(*bodies.Get(agent), r.read(agent).Status, r.read(agent).Active), fmt.Sprint(own, lone.Status().String(), lone.Active()))
		}
		kit.Equal(t, *batched > 0, true)
	}
}
