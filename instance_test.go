package statetree_test

import (
	"errors"
	"fmt"
	"io/fs"
	"testing"
	"time"

	"github.com/statetree-go/statetree"
	kit "github.com/statetree-go/statetree/internal/testkit"
)

func TestLifeOfAnInstance(t *testing.T) {
	var seen []statetree.Status
	r := start(t, nil, `states: {A: {tasks: [wait: 200ms], when_done: succeed}}`, statetree.Description("Ann"),
		statetree.OnStatus(func(_ *statetree.Instance, status statetree.Status) { seen = append(seen, status) }))
	view := r.View()
	kit.Equal(t, r.Start(), statetree.ErrRunning)
	r.Update(kit.Frame)
	r.Update(-time.Hour)
	r.Pause()
	r.Update(time.Hour)
	kit.Equal(t, fmt.Sprint(view.Description(), view.Paused(), view.Now(), view.State().Name()), "Anntrue 100msA")
	r.Resume()
	kit.Equal(t, r.Update(kit.Frame), statetree.Succeeded)
	kit.Equal(t, view.Active(), "")
	kit.OK(t, r.Start())
	kit.Equal(t, view.Now(), 0)
	r.Stop()
	r.Stop()
	kit.Equal(t, seen, []statetree.Status{statetree.Running, statetree.Succeeded, statetree.Running, statetree.Stopped})
}

type reentrant struct {
	Agent statetree.Read[*statetree.Instance]
}

func (n *reentrant) Tick(c *statetree.Context) statetree.Status {
	n.Agent.Get(c).Update(kit.Frame)
	c.Stop()
	kit.Logf(c, "self %d, client %t", c.Self(), c.IsClient())
	return statetree.Running
}

func TestCallsFromANodeWaitForTheUpdate(t *testing.T) {
	var agent *statetree.Instance
	r := start(t, withTask[reentrant]("meddle"), `tasks: [meddle, mock: {name: m}]`, statetree.Supply(&agent), statetree.Self(4), statetree.AsClient())
	agent = r.Instance
	r.step("m.enter; self 4, client true; m.tick; m.exit")
	kit.Equal(t, r.Status(), statetree.Stopped)
}

func TestSeedDecidesTheDraws(t *testing.T) {
	draw := func(seed uint64) string {
		return start(t, nil, `tasks: [log: "{random()}"]`, statetree.Seed(seed)).log.Take()
	}
	kit.Equal(t, draw(1), draw(1))
	kit.Equal(t, draw(1) == draw(2), false)
}

func TestLoadFile(t *testing.T) {
	kit.Equal(t, kit.Must(statetree.LoadFile("examples/guard/guard.tree.yaml", nil)).Name(), "guard")
	kit.Equal(t, errors.Is(kit.ErrorOf(statetree.LoadFile("absent.tree.yaml", nil)), fs.ErrNotExist), true)
}
