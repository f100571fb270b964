package control

import (
	"fmt"

	"github.com/statetree-go/statetree/internal/vm"
)

// Backend carries out commands in the game's own code. Such a command occupies
// no layer. The methods are called as the other callbacks are.
type Backend interface {
	// Start begins the work. The backend then calls Finish, at once or in any later frame.
	Start(*Execution)
	// Stop says that the execution is over without a Finish, and why.
	Stop(*Execution, Reason)
}

// Execution is a backend's hold on one command. Like its agent, it is for one goroutine at a time.
type Execution struct {
	Agent   Agent
	Command Command
	// Resumed says that the command was running already, in a snapshot or a save that the agent has been given.
	Resumed bool

	over bool
}

// Finish settles the command as Succeeded, Failed or Canceled. The reason may be
// empty. It fails with [ErrSettled] once the execution is over, whatever has become of the agent.
func (e *Execution) Finish(status Status, reason Reason) error {
	why, err := reason.or(ReasonFinished)
	switch {
	case err != nil:
		return err
	case !status.Settled() || status > Canceled:
		return fmt.Errorf("a command finishes as succeeded, failed or canceled, and not as %s", status)
	case e.over:
		return ErrSettled
	}
	return e.Agent.change("Finish", func(agent *vm.Agent) error {
		e.over = true
		return settledUnless(agent.Settle(uint32(e.Command.ID.Serial), vm.Outcome{Progress: vm.Progress(status), Reason: why}))
	})
}

func (config *Config) startBackend(a *vm.Agent, c vm.Command, resumed bool) vm.Watcher {
	backend, e := config.Commands[c.Definition].Backend, &Execution{Command: commandOf(a, c), Resumed: resumed}
	later(a, func(agent Agent) {
		e.Agent = agent
		backend.Start(e)
	})
	return func(a *vm.Agent, o vm.Outcome) {
		if !e.over {
			e.over = true
			later(a, func(Agent) { backend.Stop(e, Reason(o.Reason)) })
		}
	}
}
