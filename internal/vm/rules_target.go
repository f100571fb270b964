package vm

// What a row's target means: the table of targets in section 7.

// MoveKind is what a transition does to the path.
type MoveKind uint8

// The kinds of move.
const (
	MoveNone MoveKind = iota // the row is declined
	moveStay
	MoveSwitch
	MovePush       // to come back by moveResume
	MovePushAfresh // to come back by moveReenter
	MoveResume
	MoveReenter
	MoveSucceed
	MoveFail
)

// Move is a transition that selection has settled on.
type Move struct {
	Kind MoveKind
	Base int    // how many states of the path stay as they are
	Leaf *State // the end of the new path
}

// Resolve selects where a row leads, and changes no state.
func (f *Frame) Resolve(rule *Rule, result Status) Move {
	root := rule.State.Tree.Root
	switch {
	case rule.Resume && rule.Any && rule.Target != ToRoot:
		return Move{} // it names its own state, which is on the path
	case rule.Resume:
		return f.chooseAgain(rule.State)
	case rule.Target == ToStay:
		return Move{Kind: moveStay}
	case rule.Target == ToRoot:
		return switchTo(f.SelectBelow(root, nil), root.Depth+1)
	case rule.Target == ToReturn:
		return f.resolveReturn(root.Tree)
	case rule.Target == ToSucceed || rule.Target == ToFinish && result == Succeeded:
		return Move{MoveSucceed, root.Depth + 1, root}
	case rule.Target == ToFail || rule.Target == ToFinish:
		return Move{MoveFail, root.Depth + 1, root}
	}
	target := rule.Destination(f.host.Program)
	if target == nil || rule.Any && f.OnPath(target) {
		return Move{}
	}
	m := switchTo(f.selectTarget(target, rule.Fallback))
	if rule.Push && m.Kind != MoveNone {
		return f.asPush(m, rule.Reenter)
	}
	return m
}

func switchTo(leaf *State, base int) Move {
	if leaf == nil {
		return Move{}
	}
	return Move{MoveSwitch, base, leaf}
}

func (f *Frame) asPush(m Move, afresh bool) Move {
	// If the topmost new state is neither, then no state below it is.
	if top := m.Leaf.AncestorAt(m.Base); f.OnPath(top) || f.Suspended(top) {
		return Move{}
	}
	m.Kind = MovePush
	if afresh {
		m.Kind = MovePushAfresh
	}
	return m
}

// chooseAgain is reenter: resume.
func (f *Frame) chooseAgain(s *State) Move {
	if f.Flags(s).EntryFailed() {
		return Move{}
	}
	if len(s.Children) == 0 {
		return Move{Kind: moveStay}
	}
	var current *State
	if s.Depth+1 < len(f.Path) {
		current = f.Path[s.Depth+1]
	}
	leaf := f.SelectBelow(s, current)
	if leaf == s || leaf == current {
		return Move{}
	}
	return switchTo(leaf, s.Depth+1)
}

func (f *Frame) resolveReturn(tree *Tree) Move {
	for depth := len(f.Path) - 1; depth > tree.Root.Depth; depth-- {
		if s := f.Path[depth]; s.Tree == tree {
			if h := f.HeldBy(s); h != nil {
				return Move{h.By, depth, f.State(h.Leaf)}
			}
		}
	}
	return Move{}
}
