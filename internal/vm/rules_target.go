package vm

// What a row's target means: the table of targets in section 7.

type moveKind uint8

const (
	moveNone moveKind = iota // the row is declined
	moveStay
	moveSwitch
	movePush       // to come back by moveResume
	movePushAfresh // to come back by moveReenter
	moveResume
	moveReenter
	moveSucceed
	moveFail
)

// move is a transition that selection has settled on.
type move struct {
	kind moveKind
	base int    // how many states of the path stay as they are
	leaf *State // the end of the new path
}

func (f *frame) resolve(rule *Rule, result Status) move {
	root := rule.State.Tree.Root
	switch {
	case rule.Resume && rule.Any && rule.Target != ToRoot:
		return move{} // it names its own state, which is on the path
	case rule.Resume:
		return f.chooseAgain(rule.State)
	case rule.Target == ToStay:
		return move{kind: moveStay}
	case rule.Target == ToRoot:
		return switchTo(f.selectBelow(root, nil), root.Depth+1)
	case rule.Target == ToReturn:
		return f.resolveReturn(root.Tree)
	case rule.Target == ToSucceed || rule.Target == ToFinish && result == Succeeded:
		return move{moveSucceed, root.Depth + 1, root}
	case rule.Target == ToFail || rule.Target == ToFinish:
		return move{moveFail, root.Depth + 1, root}
	}
	target := rule.Destination(f.host.Program)
	if target == nil || rule.Any && f.onPath(target) {
		return move{}
	}
	m := switchTo(f.selectTarget(target, rule.Fallback))
	if rule.Push && m.kind != moveNone {
		return f.asPush(m, rule.Reenter)
	}
	return m
}

func switchTo(leaf *State, base int) move {
	if leaf == nil {
		return move{}
	}
	return move{moveSwitch, base, leaf}
}

func (f *frame) asPush(m move, afresh bool) move {
	f.oracle.giveUp()
	// If the topmost new state is neither, then no state below it is.
	if top := m.leaf.ancestorAt(m.base); f.onPath(top) || f.suspended(top) {
		return move{}
	}
	m.kind = movePush
	if afresh {
		m.kind = movePushAfresh
	}
	return m
}

// chooseAgain is reenter: resume.
func (f *frame) chooseAgain(s *State) move {
	if f.flags(s).entryFailed() {
		return move{}
	}
	if len(s.Children) == 0 {
		return move{kind: moveStay}
	}
	var current *State
	if s.Depth+1 < len(f.path) {
		current = f.path[s.Depth+1]
	}
	leaf := f.selectBelow(s, current)
	if leaf == s || leaf == current {
		return move{}
	}
	return switchTo(leaf, s.Depth+1)
}

func (f *frame) resolveReturn(tree *Tree) move {
	f.oracle.giveUp()
	for depth := len(f.path) - 1; depth > tree.Root.Depth; depth-- {
		if s := f.path[depth]; s.Tree == tree {
			if h := f.heldBy(s); h != nil {
				return move{h.by, depth, f.state(h.leaf)}
			}
		}
	}
	return move{}
}
