package patch

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/statetree-go/statetree/internal/form"
	"github.com/statetree-go/statetree/internal/vm"
)

var errMisfit = fmt.Errorf("%w: a change does not fit what it changes", vm.ErrDamaged)

// Draft is a value that patches are applied to in turn. It copies each mapping and
// list the first time that one reaches into it, and changes its own copy from then
// on. So many small patches to a large value cost one copy, and not one each.
type Draft struct {
	Value any
	// Weight is that of Value, if it was so at the start.
	Weight int

	own           owned
	copied, added int
}

// Unshared is the most that Value can weigh beyond what it shares with the one at the start.
func (d *Draft) Unshared() int { return min(d.copied+d.added, d.Weight) }

// mapWeight is what a mapping weighs before its first item.
const mapWeight = 8

// Weight counts the items of a value, each of which takes some 40 bytes of memory.
func Weight(v any) (weight int) {
	switch v := v.(type) {
	case nil:
		return 0
	case []any:
		for _, item := range v {
			weight += max(Weight(item), 1)
		}
	case form.Doc:
		weight = mapWeight
		for _, item := range v {
			weight += max(Weight(item), 1)
		}
	}
	return weight + 1
}

// owned is nil for a value that the draft shares with others, and else has the same for its parts.
type owned map[string]owned

// Apply leaves the draft useless after an error.
func (d *Draft) Apply(patch any) (err error) {
	d.Value, d.own, err = d.apply(d.Value, d.own, patch)
	return err
}

func (d *Draft) apply(old any, own owned, patch any) (any, owned, error) {
	switch p := patch.(type) {
	case nil:
		return old, own, nil
	case []any:
		if len(p) == 1 {
			return d.replace(old, p[0]), nil, nil
		} else if len(p) == 0 {
			return d.replace(old, nil), nil, nil
		}
	case form.Doc:
		if doc, ok := old.(form.Doc); ok && doc != nil {
			return d.applyToDoc(doc, own, p)
		} else if list, ok := old.([]any); ok {
			return d.applyToList(list, own, p)
		}
	}
	return nil, nil, errMisfit
}

func (d *Draft) replace(old, now any) any {
	weight := Weight(now)
	d.Weight, d.added = d.Weight+weight-Weight(old), d.added+weight
	return now
}

func (d *Draft) applyToDoc(doc form.Doc, own owned, parts form.Doc) (_ any, _ owned, err error) {
	if own == nil {
		doc, own, d.copied = maps.Clone(doc), owned{}, d.copied+mapWeight+len(doc)
	}
	for key, part := range parts {
		if doc[key], own[key], err = d.apply(doc[key], own[key], part); err != nil {
			return nil, nil, err
		} else if doc[key] == nil {
			delete(doc, key)
		}
	}
	return doc, own, nil
}

func (d *Draft) applyToList(list []any, own owned, parts form.Doc) (any, owned, error) {
	if own == nil {
		list, own, d.copied = slices.Clone(list), owned{}, d.copied+len(list)
	}
	for key, part := range parts {
		i, err := strconv.Atoi(key)
		if err != nil || i < 0 || i >= len(list) || key != strconv.Itoa(i) {
			return nil, nil, errMisfit
		}
		if list[i], own[key], err = d.apply(list[i], own[key], part); err != nil || list[i] == nil {
			return nil, nil, errMisfit
		}
	}
	return list, own, nil
}
