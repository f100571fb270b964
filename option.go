package statetree

import (
	"errors"
	"log/slog"

	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/internal/vm"
	"github.com/statetree-go/statetree/trace"
)

// Option sets up an instance, in [Tree.New] or [Instance.Configure].
type Option interface {
	apply(*vm.Agent) error
}

type optionFunc func(*vm.Agent) error

func (f optionFunc) apply(a *vm.Agent) error { return f(a) }

func agentOption(set func(*vm.Agent)) Option {
	return optionFunc(func(a *vm.Agent) error {
		set(a)
		return nil
	})
}

var errInCrowd = errors.New("in a crowd this is set for the population or the world, and not for one agent")

// hostOption sets something that the agents of a crowd have in common.
func hostOption(set func(*vm.Host)) Option {
	return optionFunc(func(a *vm.Agent) error {
		if a.InCrowd() {
			return errInCrowd
		}
		set(a.OwnHost())
		return nil
	})
}

// Seed starts the instance's random stream. The default is 0, so give each agent its own.
func Seed(seed uint64) Option { return agentOption(func(a *vm.Agent) { a.Seed(seed) }) }

// Description names the instance in faults, logs and dumps.
func Description(text string) Option { return agentOption(func(a *vm.Agent) { a.Describe(text) }) }

// Tracer tells tracer what happens to the instance. Nil turns that off.
func Tracer(tracer trace.Tracer) Option {
	return agentOption(func(a *vm.Agent) { a.SetTracer(tracer) })
}

// Self is the entity that expressions know as self.
func Self(self Entity) Option {
	return hostOption(func(h *vm.Host) { h.Self = value.Entity(self) })
}

// AsClient hides the values that have `authority: server` from the instance's conditions.
func AsClient() Option { return hostOption(func(h *vm.Host) { h.Client = true }) }

// Logger receives the tree's messages at level Info, and dropped events at Warn. The default is slog's.
func Logger(logger *slog.Logger) Option {
	return hostOption(func(h *vm.Host) { h.Logger = logger })
}

// OnStatus calls changed after each Start, Update or Stop that changed the status.
func OnStatus(changed func(*Instance, Status)) Option {
	return hostOption(func(h *vm.Host) {
		h.OnStatus = nil
		if changed != nil {
			h.OnStatus = func(a *vm.Agent, status vm.Status) { changed((*Instance)(a.Wrapper()), Status(status)) }
		}
	})
}
