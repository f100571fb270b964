package main

import "sync/atomic"

// A loop is hand-written AI: it updates the agents in [from, to).
type loop func(frame, from, to int)

// share is how many agents a goroutine takes at a time.
const share = 2048

func handWritten(update loop, agents, goroutines int) runner {
	if goroutines == 1 {
		return &serial{update, agents}
	}
	p := &parallel{serial: serial{update, agents}, wake: make(chan struct{}, goroutines-1)}
	p.next.Store(int64(agents))
	for range goroutines - 1 {
		go func() {
			for range p.wake {
				p.work()
			}
		}()
	}
	return p
}

type serial struct {
	update loop
	agents int
}

func (s *serial) frame(number int, _ []int) error {
	s.update(number, 0, s.agents)
	return nil
}

// parallel runs a loop on several goroutines. The others are parked between frames, since a game needs its cores.
// The caller never waits for one to wake: it takes shares until none is left, and spins only for those under way.
type parallel struct {
	serial
	wake       chan struct{}
	number     int
	next, left atomic.Int64 // the first agent that nobody has taken; how many are not yet updated
}

func (p *parallel) frame(number int, _ []int) error {
	p.number = number
	p.left.Store(int64(p.agents))
	p.next.Store(0)
	for range cap(p.wake) - len(p.wake) {
		p.wake <- struct{}{}
	}
	for p.left.Load() > 0 {
		p.work()
	}
	return nil
}

func (p *parallel) work() {
	for int(p.next.Load()) < p.agents {
		from := int(p.next.Add(share)) - share
		if to := min(from+share, p.agents); from < to {
			p.update(p.number, from, to)
			p.left.Add(int64(from - to))
		}
	}
}

// Close ends the other goroutines.
func (p *parallel) Close() error { //nolint:unparam // it is an io.Closer
	close(p.wake)
	return nil
}
