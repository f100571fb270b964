package vm

// Census counts a pool's agents.
type Census struct{ Awake, Asleep, Unstarted, Ended int }

// Census counts the agents. Those that are paused or between turns are asleep.
func (p *Pool) Census() Census {
	census := Census{Unstarted: p.unstarted}
	for _, ch := range p.chunks {
		census.Awake += ch.awake.count()
		census.Asleep += ch.running.count() - ch.awake.count()
	}
	census.Ended = p.count - census.Awake - census.Asleep - census.Unstarted
	return census
}

// ByState counts the running agents by the ID of their deepest entered state.
func (p *Pool) ByState() []int {
	counts := make([]int, len(p.program.States))
	a := Agent{host: &p.program.defaultHost}
	for _, ch := range p.chunks {
		for i := range ch.running.all() {
			a.block = p.blockAt(ch, i)
			counts[a.Deepest().ID]++
		}
	}
	return counts
}
