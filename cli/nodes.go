package cli

import (
	"encoding/json"
	"fmt"

	"github.com/statetree-go/statetree"
	"github.com/statetree-go/statetree/internal/catalog"
	"github.com/statetree-go/statetree/internal/compile/load"
	"github.com/statetree-go/statetree/internal/diag"
	"github.com/statetree-go/statetree/internal/syntax"
)

type nodesCommand struct{}

func (nodesCommand) Help() string {
	return `A game that builds this command around its registry prints its manifest with it. The plain
statetree command reads that with --nodes, and so checks and runs the game's trees without the game.

Examples:

	go run ./cmd/trees nodes > nodes.json
	statetree check trees/ --nodes nodes.json`
}

func (nodesCommand) Run(c *console, nodes *statetree.Registry) error {
	return sayJSON(c, json.RawMessage(nodes.Manifest()))
}

type manifestFlag struct {
	Nodes string `placeholder:"FILE" help:"Use stand-ins for a game's nodes, from the manifest that its nodes command prints."`
}

// registry is the manifest's if there is one, and otherwise the program's own.
func (f manifestFlag) registry(c *console, own *statetree.Registry) (*statetree.Registry, error) {
	if f.Nodes == "" {
		return own, nil
	}
	place, err := load.Locate(f.Nodes)
	if err != nil {
		return nil, err
	}
	var problems diag.List
	n, err := syntax.Read(place.FS, place.Name, place.Shown, &problems)
	if err != nil {
		return nil, usageError{fmt.Errorf("--nodes: cannot read %s: %w", f.Nodes, withoutPath(err))}
	}
	nodes := statetree.NewRegistry()
	(*catalog.Registry)(nodes).ReadManifest(n, &problems)
	for _, problem := range problems.Problems() {
		c.warn("%s", problem)
	}
	if problems.Failed() {
		return nil, errReported
	}
	return nodes, nil
}
