package debug

import (
	"slices"
	"time"

	"github.com/statetree-go/statetree/internal/inspect"
	"github.com/statetree-go/statetree/trace"
)

// lookBack bounds the scans that are searched for one that had a say.
const lookBack = 256

// scansOf gives the moments within a frame at which a scan decided something, and the frame's time.
type scansOf func(frame int) ([]*inspect.Moment, time.Duration)

// explain answers for a place in a frame. It searches for scans as far back as first.
func explain(at place, b *build, after *inspect.Moment, frame, first int, scans scansOf) *answer {
	found := &answer{At: at}
	q := b.explainer().Ask(func(row trace.Row) bool { return row.Line == at.Line && b.placeOf(row) == at })
	if q == nil {
		return found
	}
	found.Now = new(q.Answer(after))
	for number, searched := frame, 0; number >= first && searched < lookBack; number-- {
		moments, when := scans(number)
		for _, m := range slices.Backward(moments) {
			if searched++; !q.Concerns(m) {
				continue
			}
			if why := q.Answer(m); number == frame {
				found.Now = &why
			} else {
				found.Earlier = &earlier{number, when, why}
			}
			return found
		}
	}
	return found
}
