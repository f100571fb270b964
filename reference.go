package statetree

import (
	"errors"
	"slices"
	"unsafe"

	"github.com/statetree-go/statetree/internal/vm"
)

// Reference is a tree with values for some of its params. Whatever is given one
// checks those values, and fails without a change if they do not fit.
type Reference struct {
	tree   *Tree
	params []Setting
}

// Runnable is what an agent can be given to run: a [*Tree] as it is, or a
// [Reference] to one, with values for its params.
type Runnable interface {
	With(params ...Setting) Reference
}

// With makes a reference to the tree.
func (t *Tree) With(params ...Setting) Reference { return Reference{t, slices.Clone(params)} }

// With returns the reference with further params, which beat those that it has.
func (r Reference) With(params ...Setting) Reference {
	return Reference{r.tree, append(slices.Clip(r.params), params...)}
}

// Tree is the tree that is referred to.
func (r Reference) Tree() *Tree { return r.tree }

// Params lists the values that the reference gives.
func (r Reference) Params() []Setting { return slices.Clone(r.params) }

// Check reports a param that the tree does not have, or whose value does not fit.
func (r Reference) Check() error {
	if err := r.tree.check(); err != nil {
		return err
	}
	p := r.tree.program()
	for _, param := range r.params {
		if err := param.writeTo(p, p.Main(), func(v *vm.Variable) unsafe.Pointer { return v.Type.New() }); err != nil {
			return err
		}
	}
	return nil
}

// New makes an instance, which is yet to be started.
func (r Reference) New(options ...Option) (*Instance, error) {
	if err := r.Check(); err != nil {
		return nil, err
	}
	instance := (*Instance)(vm.New(r.tree.program()).Wrapper())
	if err := errors.Join(r.giveParams(instance.agent()), instance.Configure(options...)); err != nil {
		return nil, err
	}
	return instance, nil
}

func (r Reference) giveParams(a *vm.Agent) error {
	for _, param := range r.params {
		if err := param.apply(a); err != nil {
			return err
		}
	}
	return nil
}
