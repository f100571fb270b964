package fast

import (
	"slices"
	"strings"

	"github.com/statetree-go/statetree/internal/vm"
)

// KnownFields is the names in knownFields.
func KnownFields() []string { return strings.Fields(knownFields) }

// DeriveForgetting derives plans as if a field had just been added. It names the states that have a plan, and those that a jump enters.
func DeriveForgetting(p *vm.Program, field string) (planned, jumpedTo []string) {
	b := newBuilder(p)
	b.unknown = findUnknownFields(strings.Join(slices.DeleteFunc(KnownFields(), func(name string) bool { return name == field }), " "))
	plans := b.derive()
	for _, s := range p.States[1:] {
		if plans.states[s.ID].active != nil {
			planned = append(planned, s.Name)
		}
		if slices.ContainsFunc(b.jumps, func(j *jump) bool { return j.leaf == s }) {
			jumpedTo = append(jumpedTo, s.Name)
		}
	}
	return planned, jumpedTo
}
