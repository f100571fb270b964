// Package column works out formulas for a whole chunk of agents, into masks.
//
// A [Program] holds every formula of a tree as one list of operations, in which
// equal ones occur once. An [Evaluator] is told which tests are wanted, and runs
// the operations that those need, a tile of agents at a time: it gathers each stored
// value into a dense column, computes on columns, and compares them into bits.
//
// Formulas only read, and an operation that would fault gives an arbitrary value.
// So it does no harm to work them out for agents that do not need them.
package column

import (
	"github.com/statetree-go/statetree/internal/formula"
	"github.com/statetree-go/statetree/internal/simd"
)

// ID is the place of an operation in its program. Zero is none.
type ID int32

// Program is immutable once its tests have been added.
type Program struct {
	ops   []op
	known map[operation]ID
	// columns and masks count the operations that need one. The largest formula needs up to widest columns.
	columns, masks, widest int
}

// operation is all that makes two operations equal.
type operation struct {
	op       formula.Op
	kind     formula.Kind // of its operands
	operands [3]ID
	place    formula.Place
	bits     uint64
}

type op struct {
	operation
	isBool   bool
	mask     int          // its place among the masks, if it is a bool
	constant simd.Operand // if it is a constant number
}

// Test is a formula that gives a bool.
type Test struct {
	// Holds is the operation that works it out. One serves for both `a < b` and `a >= b`.
	Holds ID
	// Result is the operation whose mask has the answer.
	Result ID
	// Negated says that the formula holds where the mask of Result is not set.
	Negated bool
	// Faults is set for the agents that must be asked one by one. It may be zero.
	Faults ID
}

// NewProgram makes a program with no tests.
func NewProgram() *Program { return &Program{ops: make([]op, 1), known: map[operation]ID{}} }

// Len is one more than the greatest ID.
func (p *Program) Len() int { return len(p.ops) }

// Add includes a test.
func (p *Program) Add(f *formula.Formula) (t Test) {
	if f.Faults != nil {
		p.widest = max(p.widest, f.Faults.Size)
		t.Faults = p.add(f.Faults)
	}
	for f.Op == formula.Not {
		f, t.Negated = f.Operands[0], !t.Negated
	}
	p.widest = max(p.widest, f.Size)
	t.Result = p.add(f)
	if t.Holds = t.Result; f.Op == formula.AtLeast {
		t.Holds = p.ops[t.Result].operands[0]
	}
	return t
}

func (p *Program) add(f *formula.Formula) ID {
	key := operation{op: f.Op, kind: f.Kind, place: f.Place, bits: f.Bits}
	for i, operand := range f.Operands {
		if operand != nil {
			key.operands[i], key.kind = p.add(operand), operand.Kind
		}
	}
	switch f.Op {
	case formula.Fault:
		key.op = formula.Const
	case formula.AtLeast: // it is the second result of Less
		key.op = formula.Less
		key = operation{op: formula.AtLeast, operands: [3]ID{p.intern(key, true)}}
	default:
	}
	return p.intern(key, f.Kind == formula.Bool)
}

func (p *Program) intern(key operation, isBool bool) ID {
	if id, ok := p.known[key]; ok {
		return id
	}
	o := op{operation: key, isBool: isBool, mask: p.masks}
	switch {
	case key.op == formula.AtLeast:
		o.mask = p.ops[key.operands[0]].mask + 1
	case key.op == formula.Less:
		p.masks += 2
	case isBool:
		p.masks++
	case key.op == formula.Const:
		o.constant = new(simd.Constant).Fill(key.bits)
	default:
		p.columns++
	}
	id := ID(len(p.ops))
	p.ops, p.known[key] = append(p.ops, o), id
	return id
}
