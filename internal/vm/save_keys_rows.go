package vm

// The names of the rows and timers within a state.

import (
	"github.com/statetree-go/statetree/internal/form"
	"github.com/statetree-go/statetree/internal/value"
)

func (m keyMaker) addRows(s *State) {
	own, names := &m.states[s.ID], ordinals{}
	var add func(group string, t, parent *Task) form.Hash
	add = func(group string, t, parent *Task) form.Hash {
		if own.byKey == nil {
			own.byKey = map[string]*Task{}
		}
		row := rowKeys{key: names.next(group + "/" + t.Site.Name), parent: parent, data: m.dataOf(t)}
		switch t.Flow {
		case FlowInclude:
			row.cells = m.cellsOf(t.Tree.Variables)
		case FlowCooldown:
			root := &m.states[s.Tree.Root.ID]
			root.cooledRows = append(root.cooledRows, t)
		default:
		}
		m.rows[t.ID], own.byKey[row.key], m.restores = row, t, m.restores || t.Restored != nil
		at, sum := len(own.wordings), sumOf(group, t.Written.Text())
		own.wordings = append(own.wordings, wording{key: row.key, named: t.Written.Named})
		for _, child := range t.Children {
			sum.Word(uint64(add(group, child, t)))
		}
		own.wordings[at].sum = shortSum(sum)
		return sum
	}
	addAll := func(group string, tasks []*Task) {
		for _, t := range tasks {
			own.rows = append(own.rows, t)
			add(group, t, nil)
		}
	}
	if s.IsRoot() {
		addAll("evaluators", s.Tree.Evaluators)
	}
	addAll(s.Enter.key("enter"), s.Enter.Tasks)
	addAll(s.Body.key("tasks"), s.Body.Tasks)
	addAll("cleanup", s.Cleanup)
	addAll("exit", s.Exit.Tasks)
	for i := range own.wordings {
		row := &own.wordings[i]
		t := own.byKey[row.key]
		row.crowded = !t.Instant && (names[row.key] > 1 || names[row.key] == 0) // the first of several, or a later one
	}
	for _, rule := range s.Timed {
		kind, name := rule.kind(m.tags), rule.Site.Name
		timer := wording{key: kind, sum: shortSum(sumOf(kind, rule.Text())), named: name != "transition" && name != "effect"}
		if timer.named {
			timer.key += ":" + name
		}
		timer.key = names.next(timer.key)
		own.timers, own.wordings = append(own.timers, timer.key), append(own.wordings, timer)
	}
}

// key sets the ways to run a group apart, since a row cannot go on in another.
func (g *Group) key(name string) string {
	switch {
	case g.InOrder:
		return name + "/in_order"
	case len(g.Tasks) == 1 && g.Tasks[0].Flow == FlowBehavior:
		return "behavior"
	default:
		return name
	}
}

// kind is what a timer must have in common with one that it takes over from.
func (r *Rule) kind(tags *value.Tags) string {
	kind := [...]string{Continuous: "delay", OnEvent: "delay.event.", OnDelegate: "delay.delegate.", After: "after", Every: "every"}[r.Trigger]
	if r.Target == NoTarget {
		kind = "effect." + kind
	}
	return kind + tags.Name(r.Tag)
}
