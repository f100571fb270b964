package debug

import (
	"time"

	"github.com/statetree-go/statetree/internal/inspect"
	"github.com/statetree-go/statetree/internal/vm"
	"github.com/statetree-go/statetree/trace"
)

// A history holds five minutes at 60 updates a second, unless the agent is large.
const (
	maxFrames      = 18_000
	maxHistorySize = 48 << 20
	entrySize      = 320
)

// frame is an agent after one update, or after a change from the page.
type frame struct {
	build *build
	after *inspect.Moment
	scans []*inspect.Moment // from within the update
	time  time.Duration
	size  int
}

// history is the latest frames of an agent. They are numbered from when it was first followed.
type history struct {
	first  int
	frames []frame
	size   int

	log    []entry
	lost   int // how many entries have been dropped
	active *vm.State
}

func (h *history) last() int { return h.first + len(h.frames) - 1 }

func (h *history) at(number int) *frame { return &h.frames[number-h.first] }

func (h *history) add(f frame, records []trace.Record) {
	number := h.last() + 1
	for _, record := range records {
		h.log = append(h.log, entry{number, record})
	}
	if active := f.after.Agent().Deepest(); active != h.active || number == 0 {
		h.active = active
		h.log = append(h.log, entry{number, trace.Record{Kind: kindActive, Time: f.time, State: active.Path()}})
	}
	f.size = f.after.Size()*(1+len(f.scans)) + entrySize*len(records)
	h.frames, h.size = append(h.frames, f), h.size+f.size
	for len(h.frames) > maxFrames || h.size > maxHistorySize && len(h.frames) > 1 {
		h.dropFirst()
	}
}

func (h *history) dropFirst() {
	h.size -= h.frames[0].size
	h.frames[0] = frame{}
	h.first, h.frames = h.first+1, h.frames[1:]
	var active entry
	for len(h.log) > 0 && h.log[0].Frame < h.first {
		if h.log[0].Kind == kindActive {
			active = h.log[0]
		}
		if len(h.log) > 1 && h.log[1].Frame < h.first || active.Kind == "" {
			h.log, h.lost = h.log[1:], h.lost+1
			continue
		}
		h.log[0] = active // a page that comes later needs to know where the timeline starts
		return
	}
}

// scansOf is for explain.
func (h *history) scansOf(number int) ([]*inspect.Moment, time.Duration) {
	return h.at(number).scans, h.at(number).time
}
