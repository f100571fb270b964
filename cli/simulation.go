package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/statetree-go/statetree"
)

// cast is who a simulation runs: one instance, or a crowd.
type cast interface {
	give(in input, now time.Duration) error
	start() error
	update(dt time.Duration)
	running() bool
}

// simulation takes a cast through the clock, and hands out the inputs on the way.
type simulation struct {
	*console
	clock
	inputs []input // those still to come, by time
	done   int     // updates
}

func (s *simulation) play(agents cast) error {
	if err := s.giveDue(agents, 0); err != nil {
		return err
	}
	if err := agents.start(); err != nil {
		return err
	}
	for ; s.done < s.ticks && agents.running(); s.done++ {
		if err := s.giveDue(agents, s.done+1); err != nil {
			return err
		}
		agents.update(s.delta)
	}
	return nil
}

func (s *simulation) giveDue(agents cast, tick int) error {
	for ; len(s.inputs) > 0 && s.inputs[0].due <= s.at(tick); s.inputs = s.inputs[1:] {
		in := s.inputs[0]
		if err := agents.give(in, s.at(tick)); errors.Is(err, statetree.ErrQueueFull) {
			s.warn("note: %s was dropped: %v", in.flag, err)
		} else if err != nil {
			return fmt.Errorf("%s: %w", in.flag, err)
		}
	}
	return nil
}

func (s *simulation) noteUnreached() {
	for _, in := range s.inputs {
		if s.reaching(in.due) > s.ticks {
			s.warn("note: %s was never reached: the run ends at %v; make it longer with --for", in.flag, s.at(s.ticks))
		} else {
			s.warn("note: %s was never reached: the tree ended at %v", in.flag, s.at(s.done))
		}
	}
}

// start leaves a fault for the ending to report.
func start(instance *statetree.Instance) error {
	if err := instance.Start(); instance.Status() != statetree.Faulted {
		return err
	}
	return nil
}
