package save

import (
	"github.com/statetree-go/statetree/internal/form"
	"github.com/statetree-go/statetree/internal/persist"
	"github.com/statetree-go/statetree/internal/vm"
)

// OpenAgent checks the save of one agent, and gives its mapping.
func OpenAgent(data []byte) (doc form.Doc, err error) {
	err = NewCodec().Open(OfAgent, data, &doc)
	return doc, err
}

// Heir is an agent that is to go on from a save.
type Heir struct {
	Agent   *vm.Agent
	Program *vm.Program // that it will run
	Cargo   form.Cargo
	// Ready thaws what was read for the cargo and gives the agent its program, or does neither.
	Ready func(read form.Cargo) error
}

// Load makes the heir the agent of a mapping. After an error it is as it was.
func (h Heir) Load(doc form.Doc, options Options) error {
	rebuilt, err := persist.Rebuild(h.Agent, h.Program, doc, options.Loading)
	if err != nil {
		return err
	}
	read, err := CargoOf(doc[CargoKey], h.Cargo, options.Coder)
	if err != nil {
		return err
	}
	if err := h.Ready(read); err != nil {
		return err
	}
	persist.Install(h.Agent, rebuilt)
	persist.Repair(h.Agent, rebuilt, true)
	return nil
}
