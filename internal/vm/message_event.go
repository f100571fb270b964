package vm

// The events that a program declares.

import (
	"errors"
	"fmt"

	"github.com/statetree-go/statetree/internal/payload"
	"github.com/statetree-go/statetree/internal/value"
)

// ShapeOf is the shape of the nearest declared tag at or above tag, or nil.
func (p *Program) ShapeOf(tag value.Tag) *payload.Shape {
	for ; tag != 0 && len(p.Shapes) > 0; tag = p.Universe.Tags.Parent(tag) {
		// Every send comes here, and a search that calls back takes three times as long.
		low, high := 0, len(p.Shapes)-1
		for low < high {
			if middle := (low + high) >> 1; p.Shapes[middle].Tag < tag {
				low = middle + 1
			} else {
				high = middle
			}
		}
		if shape := p.Shapes[low]; shape.Tag == tag {
			return shape
		}
	}
	return nil
}

// Event makes an event whose fields have their defaults.
func (p *Program) Event(tag value.Tag) payload.Event {
	shape := p.ShapeOf(tag)
	if shape == nil {
		shape = p.undeclared
	}
	return shape.Event(tag)
}

// adopt lays out an event that another tree made as this one expects it.
func (p *Program) adopt(event *payload.Event) error {
	shape := p.ShapeOf(event.Tag())
	switch {
	case event.Shape() != nil && event.Shape().Universe() != p.Universe:
		return fmt.Errorf("the event %s was made for a tree of another registry", event.Describe(event.Shape().Universe()))
	case event.Tag() == 0:
		return errors.New("the event has no tag: make one with Tree.Event, NewEvent or Context.Event")
	case shape == nil && p.Closed:
		return fmt.Errorf("%s declares no event %q", p.Name, p.Universe.Tags.Name(event.Tag()))
	case shape == event.Shape() || shape == nil:
		return nil
	}
	own := p.Event(event.Tag())
	own.SetOrigin(event.Origin())
	for i := range shape.Fields {
		to := &shape.Fields[i]
		from := event.Shape().Field(to.Name)
		if from == nil {
			continue
		}
		if !to.Type.Accepts(from.Type) {
			return fmt.Errorf("%s wants %s for the event's %s, and not %s", p.Name, to.Type.Phrase(), to.Name, from.Type.Phrase())
		}
		if err := to.Type.Convert(to.Own(&own), from.Type, from.In(event)); err != nil {
			return err
		}
	}
	*event = own
	return nil
}
