package crowd

// The world as package replay sees it.

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/statetree-go/statetree/internal/pool"
	"github.com/statetree-go/statetree/internal/stage"
	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/internal/vm"
)

type door = stage.Door[stage.World]

type backstage World

func (w *World) beginAdvance(now time.Duration, all bool) {
	move := stage.Move{Kind: stage.Advance, Delta: now - w.now}
	if all {
		move.Kind = stage.Step
	}
	if delayed := w.signals.delayed; len(delayed) > 0 && delayed[0].due <= now {
		for _, signal := range w.signals.inOrder() {
			if signal.Due <= now {
				move.Due = append(move.Due, stage.Signal{Agent: signal.Agent, Name: string(signal.Signal)})
			}
		}
	}
	for _, p := range w.populations {
		p.pool.TakeAlerts()
	}
	w.recorder.Begin(move)
}

func (w *World) endMove() {
	if w.recorder != nil {
		w.recorder.End()
	}
}

func (b *backstage) SetRecorder(recorder stage.Recorder) error {
	switch {
	case recorder == nil:
	case b.busy:
		return ErrBusy
	case b.recorder != nil:
		return errors.New("the world is being recorded already")
	}
	b.recorder = recorder
	return nil
}

func (b *backstage) Options() stage.Options {
	return stage.Options{Client: b.options.Role == Client, StartBudget: b.options.StartBudget}
}

func (b *backstage) Populations() (all []stage.Population) {
	for _, p := range b.populations {
		seen := stage.Population{Unit: p.unit, Pool: p.pool, Cursor: p.cursors[0], Runs: p.runs, Driven: p.driven}
		for _, d := range p.data {
			if _, isOthers := asLooker(d.of); !isOthers && p.canReach(d) {
				seen.Data = append(seen.Data, stage.Datum{Name: d.name, Type: d.of, Shared: d.shared, Source: d.found})
			}
		}
		all = append(all, seen)
	}
	return all
}

// canReach reports whether any tree can get at some data of the population.
func (p *Population) canReach(d *provider) bool {
	return slices.ContainsFunc(p.pool.Program().Spaces, func(space vm.Space) bool { return space.Takes(d.name, d.of) }) ||
		!d.shared && slices.ContainsFunc(p.world.populations, func(other *Population) bool { return slices.Contains(other.access.looksAt, d.of) })
}

func (b *backstage) Clock() stage.Clock {
	clock := stage.Clock{Now: b.now, FirstToStart: b.firstToStart, Signals: b.signals.texts()}
	for _, p := range b.populations {
		clock.Populations = append(clock.Populations, p.pool.Counters())
	}
	return clock
}

// Deferred leaves out calls and ends, which only reach the game. Recordings hash these lines, so their wording is fixed.
func (b *backstage) Deferred() (texts []string) {
	var all []command
	for _, worker := range b.workers {
		all = append(all, worker.commands...)
	}
	slices.SortStableFunc(all, bySender)
	for _, c := range all {
		sender, target := value.Text(value.Entity(c.sender)), value.Text(value.Entity(c.target))
		own := b.populations[pool.NumberOf(value.Entity(c.sender))]
		switch c.kind {
		case sendEvent:
			tags := &own.pool.Program().Universe.Tags
			texts = append(texts, fmt.Sprintf("%s sends %s to %s", sender, tags.Name(value.Tag(c.event.Tag())), target))
		case sendSignal:
			texts = append(texts, fmt.Sprintf("%s signals %s to %s after %v", sender, c.signal, target, c.delay))
		case spawn:
			texts = append(texts, fmt.Sprintf("%s spawns in population %d", sender, cmp.Or(c.population, own).number))
		case despawn:
			texts = append(texts, fmt.Sprintf("%s despawns %s", sender, target))
		default:
		}
	}
	return texts
}

func (b *backstage) DropDeferred() {
	for _, worker := range b.workers {
		worker.commands = nil
	}
}

func (*backstage) Types(program *vm.Program) (types []reflect.Type) {
	for _, space := range program.Spaces {
		if l, isOthers := asLooker(space.Type); isOthers {
			types = append(types, l.component())
		} else if !space.Boxed {
			types = append(types, space.Type)
		}
	}
	return types
}

func (b *backstage) Add(p stage.Population) error {
	config := Config{SignalDriven: p.Driven, OnClient: p.Runs}
	for _, d := range p.Data {
		config.Data = append(config.Data, &provider{name: d.Name, of: d.Type, shared: d.Shared, announced: d.Signals, source: fixedSource(d.Source)})
	}
	_, err := (*World)(b).addPopulation(config, p.Unit)
	return err
}

func (b *backstage) SetClock(clock stage.Clock) error {
	if len(clock.Populations) != len(b.populations) {
		return damaged("the world's clock is for other populations")
	}
	if err := b.setClock(clock.Now, clock.FirstToStart); err != nil {
		return err
	}
	b.signals.names = nil
	for n, name := range clock.Signals {
		if bit, err := b.signals.bitFor(Signal(name)); err != nil || bit != n {
			return damaged("the world has too many signals, or one twice")
		}
	}
	for n, p := range b.populations {
		if err := p.pool.SetCounters(clock.Populations[n], clock.Now); err != nil {
			return err
		}
	}
	return nil
}

func (b *backstage) Play(move stage.Move) error {
	w := (*World)(b)
	for _, signal := range move.Due {
		bit, err := w.signals.bitFor(Signal(signal.Name))
		if err != nil {
			return damaged(err.Error())
		}
		w.signals.delay(w.now, signal.Agent, bit)
	}
	switch move.Kind {
	case stage.Step:
		w.Step(move.Delta)
	case stage.Advance:
		w.Advance(move.Delta)
	default:
		_ = w.Update(move.Agents...) // it passed over stale handles then too
	}
	return nil
}
