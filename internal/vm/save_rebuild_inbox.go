package vm

// The part of rebuilding that is about what waits in an inbox.

import (
	"github.com/statetree-go/statetree/internal/form"
	"github.com/statetree-go/statetree/internal/payload"
	"github.com/statetree-go/statetree/internal/value"
)

func (r *rebuilder) tag(name string) value.Tag {
	if !r.demand(value.ValidTag(name), "a tag is not words joined by dots") {
		return 0
	}
	return r.host.Program.Universe.Tags.Intern(name)
}

func (r *rebuilder) tags(in form.Doc, key string) (tags []value.Tag) {
	for _, name := range listOf[string](&r.reader, in, key) {
		tags = append(tags, r.tag(name))
	}
	return tags
}

// event is false for one that was not saved, or that the tree no longer declares.
func (r *rebuilder) event(in form.Doc) (payload.Event, bool) {
	if in == nil {
		return payload.Event{}, false
	}
	p := r.host.Program
	event := p.Event(r.tag(r.text(in, "tag")))
	r.value("the origin of an event", r.keys.entity, event.OriginAt(), in["origin"])
	for i := range event.Shape().Fields {
		field := &event.Shape().Fields[i]
		if saved := r.doc(in, "fields")[field.Name]; saved != nil {
			r.value(r.tagName(event.Tag())+"."+field.Name, r.keys.formOf(field), field.Own(&event), saved)
		}
	}
	return event, event.Tag() != 0 && (!p.Closed || p.ShapeOf(event.Tag()) != nil)
}

func (r *rebuilder) inbox(region *Region, path form.Doc) {
	var in inbox
	for _, doc := range listOf[form.Doc](&r.reader, path, "events") {
		if event, ok := r.event(doc); ok {
			in.queue = append(in.queue, event)
		}
	}
	in.offered = r.flag(path, "offered") && len(in.queue) > 0
	if event, ok := r.event(r.doc(path, "winner")); ok && r.latchedIn(region) {
		in.carried = carriedEvent{event, true, r.flag(path, "winner_kept")}
	}
	for _, doc := range listOf[form.Doc](&r.reader, path, "requests") {
		if rule, ok := r.request(r.rootOf(region), doc); ok {
			in.requests = append(in.requests, rule)
		}
	}
	if in.broadcasts = r.tags(path, "broadcasts"); in.waiting() || in.carried.present {
		*r.needInbox(region) = in
	}
}

// request is false for one whose states are gone. It lapses, as a declined one does.
func (r *rebuilder) request(root *State, in form.Doc) (Rule, bool) {
	from := r.find(root, in, "from")
	if from == nil {
		return Rule{}, false
	}
	asked := Request{To: -Target(r.choice(in, "to", targetKeys()...)), Priority: Priority(r.number(in, "priority")), Fallback: r.flag(in, "fallback")}
	if target := r.find(from.Tree.Root, in, "target"); target != nil && !target.IsRoot() && target.Tree == from.Tree {
		asked.To = target.AsTarget()
	}
	return asked.rule(r.host.Program, from, Site{Name: r.text(in, "by")}), r.host.Program.canRequest(from, asked)
}
