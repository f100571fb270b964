package vm

// Children is how a node of the game's runs the nodes below it.
type Children struct {
	agent         *Agent
	parent, rival *Task
}

// Len is the number of children.
func (c Children) Len() int { return len(c.parent.Children) }

// Run gives child i its part in this cycle.
func (c Children) Run(i int) Status {
	result := c.agent.runNode(c.parent.Children[i], c.rival)
	c.agent.task = c.parent.ID
	return result
}

// Running reports whether child i has a place to resume from.
func (c Children) Running(i int) bool { return c.agent.mark(c.parent.Children[i]).running() }

// Cancel cancels child i if it is running.
func (c Children) Cancel(i int) {
	c.agent.exitTask(c.parent.Children[i])
	c.agent.task = c.parent.ID
}
