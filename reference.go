package statetree

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/statetree-go/statetree/internal/compile"
	"github.com/statetree-go/statetree/internal/diag"
	"github.com/statetree-go/statetree/internal/engine"
)

// Reference is a tree with values for some of its params. Whatever is given one
// checks those values, and fails without a change if they do not fit.
type Reference struct {
	tree   *Tree
	params []Setting
}

// With makes a reference to the tree.
func (t *Tree) With(params ...Setting) Reference { return Reference{t, slices.Clone(params)} }

// With returns the reference with further params, which beat those that it has.
func (r Reference) With(params ...Setting) Reference {
	return Reference{r.tree, slices.Concat(r.params, params)}
}

// Tree is the tree that is referred to.
func (r Reference) Tree() *Tree { return r.tree }

// Params lists the values that the reference gives.
func (r Reference) Params() []Setting { return slices.Clone(r.params) }

// Check reports a param that the tree does not have, or whose value does not fit.
func (r Reference) Check() error {
	if r.tree == nil {
		return errors.New("the reference has no tree: make one with Tree.With")
	}
	p := r.tree.program()
	for _, param := range r.params {
		if err := param.writeTo(p, p.Main(), func(v *engine.Variable) unsafe.Pointer { return v.Type.New() }); err != nil {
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
	instance := (*Instance)(engine.New(r.tree.program()))
	if err := errors.Join(r.giveParams(instance.agent()), instance.Configure(options...)); err != nil {
		return nil, err
	}
	return instance, nil
}

func (r Reference) giveParams(a *engine.Agent) error {
	for _, param := range r.params {
		if err := param.apply(a); err != nil {
			return err
		}
	}
	return nil
}

var errBusy = errors.New("an instance's trees cannot be changed during its own update")

func (i *Instance) unit() *compile.Unit { return compile.UnitOf(i.agent().Program()) }

func (i *Instance) canTake(r Reference) error {
	if err := r.Check(); err != nil {
		return err
	}
	if r.tree.Registry() != (*Registry)(i.unit().Registry()) {
		return fmt.Errorf("%s and %s were loaded with different registries", r.tree.Name(), i.agent().Program().Name)
	}
	if i.agent().Busy() {
		return errBusy
	}
	return nil
}

func notNamed(r Reference) error {
	return fmt.Errorf("the agent's population did not name %s beforehand", r.tree.Name())
}

// Replace stops the instance's tree and starts another. Vars keep their values
// where the new tree has one of the same name and type. A lone instance forgets
// its overrides. An agent of a crowd can take only the trees that its
// population has named.
func (i *Instance) Replace(r Reference) error {
	if err := i.canTake(r); err != nil {
		return err
	}
	a := i.agent()
	if a.InCrowd() {
		root, ok := i.unit().RootIndex(r.tree.unit())
		if !ok {
			return notNamed(r)
		}
		a.Stop()
		a.ChooseRoot(root)
	} else if err := moveTo(a, r.tree.program(), func() { a.Stop(); a.Become(r.tree.program()) }); err != nil {
		return err
	}
	return errors.Join(r.giveParams(a), i.Start())
}

// moveTo has a lone agent change programs, if it has been given all that the new one needs.
func moveTo(a *engine.Agent, p *engine.Program, move func()) error {
	supplies := suppliesOf(a)
	for _, space := range p.Spaces {
		if !space.Boxed && !space.Optional && supplyFor(space, supplies) == nil {
			return space.Missing(p)
		}
	}
	move()
	for i, space := range p.Spaces {
		if !space.Boxed {
			a.SetSpace(uint8(i+1), supplyFor(space, supplies))
		}
	}
	a.OwnHost().Owner = slices.DeleteFunc(supplies, func(s supply) bool { return slices.ContainsFunc(p.Spaces, s.fits) })
	return nil
}

// Override makes the links whose slot has exactly this tag run another tree,
// from the next time that their state is entered. The link's `with` and `share`
// apply to it, and the reference's params beat `with`.
//
// If the tree does not fit, nothing changes and the error says why. The first
// use of a tree in a slot compiles it in; later instances share that work.
func (i *Instance) Override(slot string, r Reference) error {
	if err := i.canTake(r); err != nil {
		return err
	}
	a, unit := i.agent(), i.unit()
	extension := compile.Extension{Slot: a.Program().Universe.Tags.Intern(slot), Tree: r.tree.unit()}
	if !unit.Has(extension) || slot == "" {
		if a.InCrowd() {
			return notNamed(r)
		}
		if err := i.extend(extension); err != nil {
			return err
		}
	}
	for _, o := range i.unit().Overrides() {
		if o.Extension == extension {
			o.Choose(a)
			if err := r.giveArguments(a, o); err != nil {
				return err
			}
		}
	}
	return nil
}

func (i *Instance) extend(extension compile.Extension) error {
	a, unit := i.agent(), i.unit()
	if extension.Slot == 0 {
		return errors.New("the slot has no name")
	}
	var problems diag.List
	longer, err := unit.Extend(&problems, extension)
	if err != nil {
		return err
	}
	if longer == nil {
		return slices.DeleteFunc(problemsOf(problems.Problems()), func(p Problem) bool { return p.Warning })
	}
	return moveTo(a, longer.Program(), func() {
		a.Extend(longer.Program())
		longer.CarryOverrides(a, len(unit.Overrides()))
	})
}

func (r Reference) giveArguments(a *engine.Agent, o *compile.Override) error {
	p := r.tree.program()
	for _, param := range r.params {
		if err := param.writeTo(p, p.Main(), func(v *engine.Variable) unsafe.Pointer { return o.Give(a, v.Name) }); err != nil {
			return err
		}
	}
	return nil
}

// RemoveOverride gives the slot its own tree back, from the next time that its
// state is entered. It reports whether there was an override.
func (i *Instance) RemoveOverride(slot string) (removed bool) {
	a := i.agent()
	tag, _ := a.Program().Universe.Tags.Lookup(slot)
	for _, o := range i.unit().Overrides() {
		if o.Slot == tag && o.Chosen(a) {
			a.ChooseLink(o.State, 0)
			removed = true
		}
	}
	return removed
}
