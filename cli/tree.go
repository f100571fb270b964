package cli

// The one tree that a command takes.

import (
	"fmt"
	"os"

	"github.com/statetree-go/statetree"
	"github.com/statetree-go/statetree/internal/discover"
)

// checkTreePath refuses a path that is not that of one tree.
func checkTreePath(command, path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder: %s takes one tree", path, command)
	}
	_, err := discover.Files(discover.Trees, path)
	return err
}

// loadTree reports the tree's warnings, or why it is refused.
func (f manifestFlag) loadTree(c *console, path string, own *statetree.Registry) (*statetree.Tree, error) {
	nodes, err := f.registry(c, own)
	if err != nil {
		return nil, err
	}
	tree, problems := loadTree(path, nodes)
	for _, problem := range problems {
		c.warn("%s", problem)
	}
	if tree == nil {
		return nil, errReported
	}
	return tree, nil
}
