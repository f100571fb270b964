package replay

// One agent through a recording.

import (
	"bytes"
	"errors"
	"sort"

	"github.com/fxamacker/cbor/v2"

	"github.com/statetree-go/statetree"
	"github.com/statetree-go/statetree/internal/form"
	"github.com/statetree-go/statetree/internal/patch"
	"github.com/statetree-go/statetree/trace"
)

// ErrNoAgent is the answer to asking for an agent in a frame where it does not
// exist, or for a frame that the recording does not have.
var ErrNoAgent = errors.New("the recording has no such agent at that time")

// Between two checkpoints lie at least stride entries, with bytesPerItem bytes for each item that the later does not share.
const (
	stride       = 64
	bytesPerItem = 2
)

// agentHistory is all that a recording has of one agent.
type agentHistory struct {
	entries     []frameEntry
	checkpoints []checkpoint // as far as they have been needed
}

// checkpoint is an agent's mapping after some of its entries, so that reading need not begin at the first.
type checkpoint struct {
	entries int
	doc     form.Doc
	weight  int
}

func (m checkpoint) draft() *patch.Draft { return &patch.Draft{Value: m.doc, Weight: m.weight} }

// frameEntry is an entry of the agent's, with its frame.
type frameEntry struct {
	*entry
	frame  int
	exists bool
}

func (r *Recording) noteEntry(frame int, e *entry) {
	h := r.histories[e.Agent]
	if h == nil {
		h = &agentHistory{}
		r.histories[e.Agent] = h
	}
	m := h.at(frame)
	m.entry, m.frame = e, frame
	for _, change := range [...]cbor.RawMessage{e.Input, e.Outcome} {
		const removal = "\x80" // an empty list
		m.exists = len(change) == 0 && m.exists || len(change) > 0 && !bytes.Equal(change, []byte(removal))
	}
	h.entries = append(h.entries, m)
}

// upTo is the number of entries up to and including a frame.
func (h *agentHistory) upTo(frame int) int {
	if h == nil {
		return 0
	}
	return sort.Search(len(h.entries), func(i int) bool { return h.entries[i].frame > frame })
}

// at is the last entry up to a frame, or zero.
func (h *agentHistory) at(frame int) frameEntry {
	if n := h.upTo(frame); n > 0 {
		return h.entries[n-1]
	}
	return frameEntry{}
}

// entryAt is empty for a frame in which nothing happened to the agent.
func (h *agentHistory) entryAt(frame int) *entry {
	if m := h.at(frame); m.entry != nil && m.frame == frame {
		return m.entry
	}
	return &entry{}
}

// mappingAt is nil for an agent that does not exist after the frame.
func (r *Recording) mappingAt(frame int, agent statetree.Entity) (form.Doc, error) {
	h := r.histories[agent]
	end := h.upTo(frame)
	if end == 0 {
		return nil, nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	var from checkpoint
	known := sort.Search(len(h.checkpoints), func(i int) bool { return h.checkpoints[i].entries > end })
	if known > 0 {
		from = h.checkpoints[known-1]
	}
	draft, read, extending := from.draft(), 0, known == len(h.checkpoints)
	for n := from.entries; n < end; n++ {
		for _, change := range [...]cbor.RawMessage{h.entries[n].Input, h.entries[n].Outcome} {
			if err := applyEncoded(draft, change); err != nil {
				return nil, err
			}
			read += len(change)
		}
		// A checkpoint keeps what the draft does not share, so there must be bytes of the file to show for that.
		if extending && n+1 >= from.entries+stride && read >= draft.Unshared()*bytesPerItem {
			from = checkpoint{n + 1, docOf(draft), draft.Weight}
			h.checkpoints, draft, read = append(h.checkpoints, from), from.draft(), 0
		}
	}
	return docOf(draft), nil
}

func (r *Recording) exists(frame int, agent statetree.Entity) bool {
	return r.has(frame) && r.histories[agent].at(frame).exists && (agent != 0) == r.body.World && populationOf(agent) < len(r.setups[frame].Populations)
}

// Agents lists the agents that exist after a frame, by population and index.
func (r *Recording) Agents(frame int) (agents []statetree.Entity) {
	for _, agent := range r.order {
		if r.exists(frame, agent) {
			agents = append(agents, agent)
		}
	}
	return agents
}

// Records lists what an agent's tracer was told in a frame, and since the frame before.
// It is empty for an agent or a frame that does not exist.
func (r *Recording) Records(frame int, agent statetree.Entity) (records []trace.Record) {
	for _, record := range r.histories[agent].entryAt(frame).Trace {
		records = append(records, record.unpacked())
	}
	return records
}
