package vm

// Shortcuts are derived by running the real scan and selection on an agent
// that has no data, with an oracle answering each comparison. Every way of
// answering gives one branch of a decision tree, so the tree agrees with the
// general code by construction.

// maxQuestions bounds the conditions that one run may meet.
const maxQuestions = 48

type oracle struct {
	script    []bool // the answers to give, in order
	known     []knowledge
	questions int
	vague     bool // an answer could not be noted in known

	// A run ends with one of these, or with neither if it needs the general code.
	open *Range
	idle bool // it ran to its end and took no row
	rule *Rule
	move Move
}

// knowledge is what the answers so far say of a field: it is in the range, or NaN.
type knowledge struct {
	Range
	notNaN bool
}

// abandoned is the panic that cuts a run short.
type abandoned struct{}

// giveUp ends a run that has met something which only the general code can
// know. It does nothing on a nil oracle, which is what real agents have.
func (o *oracle) giveUp() {
	if o != nil {
		panic(abandoned{})
	}
}

func (o *oracle) conclude(rule *Rule, m Move) { o.rule, o.move = rule, m }

func (o *oracle) answer(c *Cond) bool {
	if o.questions++; c.Formula == nil || o.questions > maxQuestions {
		o.giveUp()
	}
	return o.evaluate(c.Formula)
}

func (o *oracle) evaluate(f *Formula) bool {
	switch f.Op {
	case InRange:
		return o.inRange(f.Range)
	case Not:
		return !o.evaluate(f.Left)
	case And:
		return o.evaluate(f.Left) && o.evaluate(f.Right)
	case Or:
		return o.evaluate(f.Left) || o.evaluate(f.Right)
	default:
		return f.Op == True
	}
}

func (o *oracle) inRange(r Range) bool {
	k := o.about(r.Field)
	switch {
	case r.High < k.Low || r.Low > k.High:
		return false
	case k.notNaN && r.Low <= k.Low && k.High <= r.High:
		return true
	case len(o.script) == 0:
		o.open = &r
		o.giveUp()
	}
	yes := o.script[0]
	o.script = o.script[1:]
	narrowed, ok := r, true
	if !yes {
		narrowed, ok = r.complement()
	}
	if ok {
		k.Low, k.High = max(k.Low, narrowed.Low), min(k.High, narrowed.High)
	}
	k.notNaN, o.vague = k.notNaN || yes, o.vague || !ok
	return yes
}

func (o *oracle) about(field Field) *knowledge {
	for i := range o.known {
		if o.known[i].Field == field {
			return &o.known[i]
		}
	}
	o.known = append(o.known, knowledge{Range: AnyValue(field)})
	return &o.known[len(o.known)-1]
}
