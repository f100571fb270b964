package vm

// Transitions that code asks for.

import "errors"

// Request is a transition that a node or the host asks for.
type Request struct {
	// To counts a state from the root of its tree, so that it means the same in every copy.
	To       Target
	Priority Priority
	Fallback bool
}

// errBadRequest is the answer to a request that no row could make.
var errBadRequest = errors.New("the request names no state of the tree, or no priority")

// Request queues a transition on behalf of the current node.
func (a *Agent) Request(r Request) error { return a.requestFor(a.currentTask("Request"), r) }

func (a *Agent) requestFor(t *Task, r Request) error { return a.request(t.State, t.Site, r) }

// HostRequest queues a transition as if the deepest state of the top tree had asked.
func (a *Agent) HostRequest(r Request) error {
	s := a.Deepest()
	if a.Status() == Unset {
		return errors.New("the tree has not started, so there is no state to leave")
	} else if s == nil {
		return ErrEnded
	}
	for s.Tree != a.Top() {
		s = s.Parent
	}
	return a.request(s, Site{Name: "host"}, r)
}

func (a *Agent) request(from *State, site Site, r Request) error {
	p := a.host.Program
	if !p.canRequest(from, r) {
		return errBadRequest
	}
	in := a.needInbox(from.Tree.Region)
	if len(in.requests) >= p.MaxEvents {
		return ErrQueueFull
	}
	in.requests = append(in.requests, r.rule(p, from, site))
	a.disturb()
	return nil
}

func (r Request) rule(p *Program, from *State, site Site) Rule {
	if state := p.StateIn(from.Tree, r.To); state != nil {
		r.To = Target(state.ID)
	} else if r.To > 0 { // a handle's request can outlast its state, by a reload
		r.To = NoTarget
	}
	return Rule{State: from, Target: r.To, Priority: r.Priority, Fallback: r.Fallback, Site: site, Cause: "request"}
}

func (p *Program) canRequest(from *State, r Request) bool {
	if r.Priority < Low || r.Priority > Critical {
		return false
	}
	if r.To > 0 {
		return p.StateIn(from.Tree, r.To) != nil
	}
	return r.To <= ToRoot && r.To >= ToFail
}

// tryRequests takes the first request within a band of priorities that is not declined.
func (f *frame) tryRequests(r *round, highest, lowest Priority) *Rule {
	in := f.inboxOf(f.region)
	for priority := highest; priority >= lowest; priority-- {
		for i := range r.requests {
			rule := &in.requests[i]
			root := rule.State.Tree.Root
			if rule.Priority == priority && f.onPath(root) && f.take(rule, nil) {
				return rule
			}
		}
	}
	return nil
}

// askTasks gives running tasks their chance to request a transition, from the leaf up.
func (f *frame) askTasks() {
	if plan := f.path[f.entered()-1].Plan; plan != nil && !plan.alwaysGeneral {
		return
	}
	for depth := f.entered() - 1; depth >= 0; depth-- {
		for _, t := range f.path[depth].Tasks {
			if t.Decide != nil && *f.mark(t) == markRunning {
				f.notify(t, t.Decide)
			}
		}
	}
}
