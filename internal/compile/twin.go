package compile

import (
	"github.com/statetree-go/statetree/internal/diag"
	"github.com/statetree-go/statetree/internal/vm"
)

// Twin compiles the unit again, for a caller that wants a program of its own to change.
func (u *Unit) Twin() *Unit {
	twin, _ := u.compileWith(u.extensions, &diag.List{}) // it has compiled once
	twin.replaced = u.replaced
	return twin
}

// Explained is a twin of the unit's program whose conditions have their parts.
// Its layout is the same, so they can be read on the unit's own agents.
func (u *Unit) Explained() *vm.Program {
	options := u.options
	options.explained = true
	wordy := &Unit{program: u.program, source: u.source, registry: u.registry, options: options, base: u.base}
	twin, _ := wordy.compileWith(u.extensions, &diag.List{}) // it has compiled once
	return twin.program
}
