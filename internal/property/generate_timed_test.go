package property

// The parts of a timed tree: states that end by a wait, rows with timers, and
// the small things that a jump does on its way. Other profiles seldom bring
// enough of them together, with nothing else, to reach the jumps.

// often decides on a feature of timed trees.
func (g *generator) often(percent int) bool { return g.timed && g.percent(percent) }

// timedGroup has no task that hears of Completed, so that its wait can end it quietly.
func (g *generator) timedGroup() list {
	rows := g.listOf(0, 2, func() any {
		row := oneOf(g.dice,
			one("stepper", one("stride", g.between(1, 99))), one("onlooker", one("upon", 1)), one("onlooker", one("upon", g.between(-1, 4))),
			g.probe(oneOf(g.dice, "enter_tick", "enter_only", "exit_only"), false),
		)
		return row.with("background", g.percent(90))
	})
	if len(rows) == 0 || g.percent(70) {
		rows = append(rows, one("wait", g.duration()))
	}
	return rows
}

func (g *generator) timedRow(at place) mapping {
	row := oneOf(g.dice,
		one("every", g.duration()), one("after", g.duration()), one("if", g.condition()).with("delay", g.duration()),
		one("event", g.tag()).with("delay", g.duration()),
	)
	if g.percent(15) {
		row = row.with("jitter", "50ms")
	}
	if g.percent(30) {
		row = row.with("set", g.assignment())
	}
	return g.withTarget(row, at)
}

func (g *generator) timedEffect() any {
	return g.withActions(oneOf(g.dice, one("every", g.duration()), one("after", g.duration()), one("event", g.tag()), one("event", g.tag())))
}
