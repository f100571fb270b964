package cli

import (
	"time"

	"github.com/statetree-go/statetree"
)

// alone is the cast of one instance.
type alone struct {
	*statetree.Instance
	timeline *timeline // nil for none
}

func (cmd *runCommand) runAlone(s *simulation, instance *statetree.Instance) error {
	agent := alone{Instance: instance}
	if !cmd.JSON {
		agent.timeline = newTimeline(s.console, s.clock, agentOf(instance).Program(), cmd.Verbose)
		if err := instance.Configure(statetree.Tracer(agent.timeline)); err != nil {
			return err
		}
	}
	if err := s.play(agent); err != nil {
		return err
	}
	e := endingOf(instance)
	e.States[e.Active] = 1
	if !cmd.JSON {
		agent.timeline.release()
		s.say("\nafter %v (%s)", s.at(s.done), counted(s.done, "update"))
		e.sayAgent(s.console)
	}
	return e.conclude(s, cmd.JSON)
}

func (a alone) give(in input, now time.Duration) error {
	err := in.apply(agentOf(a.Instance))
	if err == nil && a.timeline != nil && in.change != "" {
		a.timeline.note(now, "set", in.change)
	}
	return err
}

func (a alone) start() error { return start(a.Instance) }

func (a alone) update(dt time.Duration) { a.Update(dt) }

func (a alone) running() bool { return a.Status() == statetree.Running }
