package main

import (
	"cmp"
	"embed"
	"fmt"
	"strings"

	"github.com/statetree-go/statetree"
)

//go:embed trees
var trees embed.FS

// variant is one way to write a workload. All give the same checksum.
type variant struct {
	name string
	tree string
	// tasks registers rest, walk and strike.
	tasks func(*statetree.Registry)
	// own gives each agent params of its own.
	own bool
	// accessor puts the records behind a crowd.Accessor.
	accessor bool
}

func ordinary(tree string) variant { return variant{tree: tree, tasks: ordinaryTasks} }

// variants are the other guards. One with no tree keeps the workload's.
func variants() []variant {
	return []variant{
		{name: "params", tree: "params.tree.yaml", tasks: ordinaryTasks},
		{name: "own", tree: "params.tree.yaml", tasks: ordinaryTasks, own: true},
		{name: "fields", tree: "fields.tree.yaml", tasks: ordinaryTasks},
		{name: "arithmetic", tree: "arithmetic.tree.yaml", tasks: ordinaryTasks},
		{name: "bound", tree: "bound.tree.yaml", tasks: ordinaryTasks},
		{name: "root", tree: "root.tree.yaml", tasks: ordinaryTasks},
		{name: "go", tree: "go.tree.yaml", tasks: ordinaryTasks},
		{name: "evaluator", tree: "evaluator.tree.yaml", tasks: ordinaryTasks},
		{name: "accessor", tree: "params.tree.yaml", tasks: ordinaryTasks, accessor: true},
		{name: "batch", tree: "params.tree.yaml", tasks: batchTasks},
		{name: "tuned", tasks: tunedTasks},
	}
}

func variantNames() string {
	var names []string
	for _, v := range variants() {
		names = append(names, v.name)
	}
	return strings.Join(names, ", ")
}

// vary makes the workload run as the named variant.
func (w *workload) vary(name string) error {
	if name == "" {
		return nil
	}
	for _, v := range variants() {
		if v.name != name {
			continue
		}
		if w.tasks == nil || v.tree != "" && w.tree != "guard.tree.yaml" {
			return fmt.Errorf("%s has not been written as the variant %s", w.name, name)
		}
		v.tree = cmp.Or(v.tree, w.tree)
		w.variant = v
		return nil
	}
	return fmt.Errorf("there is no variant %q: choose one of %s", name, variantNames())
}

func (v *variant) load() (*statetree.Tree, error) {
	nodes := guardNodes()
	v.tasks(nodes)
	return statetree.Load(trees, "trees/"+v.tree, nodes)
}

// thresholdsOf differ from agent to agent, but by less than a step of the sensor, so that each agent does what the baseline does.
func thresholdsOf(agent int) (sight, reach, fleeAt float64) {
	return 10 - float64(agent%101)/1000, 2 - float64(agent%103)/1000, 25 - float64(agent%107)/500
}

func ownParams(agent int) []statetree.Option {
	sight, reach, fleeAt := thresholdsOf(agent)
	return []statetree.Option{statetree.Param("sight", sight), statetree.Param("reach", reach), statetree.Param("flee_at", fleeAt)}
}
