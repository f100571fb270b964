package vm

// The part of the walk that is about what waits in an inbox.

import (
	"github.com/statetree-go/statetree/internal/form"
	"github.com/statetree-go/statetree/internal/payload"
	"github.com/statetree-go/statetree/internal/value"
)

func (w walker) tags(key string, tags []value.Tag) {
	if len(tags) == 0 {
		return
	}
	w.to.openList(key)
	for _, tag := range tags {
		w.to.text("", w.tagName(tag))
	}
	w.to.close()
}

func (w walker) inbox(in *inbox) {
	for i := in.next; i < len(in.queue); i++ {
		w.to.openList("events")
		w.event("", &in.queue[i])
		w.to.close()
	}
	w.to.flag("offered", in.offered)
	if in.carried.present {
		w.event("winner", &in.carried.event)
		w.to.flag("winner_kept", in.carried.keep)
	}
	for i := range in.requests {
		w.to.openList("requests")
		w.request("", &in.requests[i])
		w.to.close()
	}
	w.tags("broadcasts", in.broadcasts)
}

func (w walker) event(key string, e *payload.Event) {
	w.to.open(key)
	w.to.text("tag", w.tagName(e.Tag()))
	w.to.field("origin", w.keys.entity, e.OriginAt())
	// An event that another tree made has no fields here, unless this one declares it.
	if shape := e.Shape(); shape != nil && len(shape.Fields) > 0 && shape == w.host.Program.ShapeOf(e.Tag()) {
		w.to.open("fields")
		for i := range shape.Fields {
			field := &shape.Fields[i]
			w.to.field(field.Name, w.keys.formOf(field), field.In(e))
		}
		w.to.close()
	}
	w.to.close()
}

func (k *keys) formOf(field *payload.Field) *form.Form { return k.forms[field.Type] }

// targetKeys names the targets that a request can have, from NoTarget down.
func targetKeys() []string { return []string{"", "root", "next", "stay", "return", "succeed", "fail"} }

func (w walker) request(key string, r *Rule) {
	w.to.open(key)
	w.address("from", r.State, nil)
	if r.Target > 0 {
		w.address("target", w.state(uint16(r.Target)), r.State.Tree.Root)
	} else {
		w.to.text("to", targetKeys()[-r.Target])
	}
	w.to.number("priority", int64(r.Priority))
	w.to.flag("fallback", r.Fallback)
	if w.whole {
		w.to.text("by", r.Site.Name)
	}
	w.to.close()
}
