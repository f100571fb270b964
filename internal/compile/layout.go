package compile

// The third pass. A block has two lanes, so that single bytes waste no room
// between aligned values. In each lane a state's own memory comes after its
// parent's, and its children overlap, since only one of them is live at a time.

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"

	"github.com/statetree-go/statetree/internal/diag"
	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/internal/vm"
)

// request is memory that a state wants for as long as it is entered.
type request struct {
	size, align uint64
	cleared     bool // zeroed when the state is entered
	at          *vm.Offset
}

const (
	cleared = true
	plain   = false
)

// want asks for a number of 1, 2, 4 or 8 bytes.
func (s *state) want(at *vm.Offset, size uint64, cleared bool) {
	s.memory = append(s.memory, &request{size, size, cleared, at})
}

func (s *state) wantRecord(at *vm.Offset, size uint32, cleared bool) { //nolint:unparam // the records have one size only by chance
	s.memory = append(s.memory, &request{uint64(size), vm.RecordAlign, cleared, at})
}

// wantValue asks for room for a value: in the block if it is plain, and boxed if not.
func (b *builder) wantValue(s *state, at *vm.Loc, t *value.Type) {
	switch {
	case t.Size == 0:
	case t.Plain():
		s.memory = append(s.memory, &request{uint64(t.Size), uint64(t.Go.Align()), plain, &at.Offset})
	default:
		at.Space = b.useSpace(vm.Space{Boxed: true}, diag.Pos{})
		at.Offset = b.boxed.add(t.Go)
	}
}

// structBuilder gathers the fields of a struct that the collector can read.
type structBuilder struct {
	fields []reflect.StructField
	size   uintptr
	// named is the length of the fields' type names. A declared type's name spells out all of its parts.
	named int
}

// maxBlock bounds one agent's data, so that offsets fit 32 bits.
const maxBlock = 1 << 30

// maxNamed keeps the name of a struct cheap, and far below the length at which reflect panics.
const maxNamed = 32 << 20

func (sb *structBuilder) add(t reflect.Type) vm.Offset {
	align := uintptr(t.Align())
	offset := (sb.size + align - 1) / align * align
	sb.fields = append(sb.fields, reflect.StructField{Name: "F" + strconv.Itoa(len(sb.fields)), Type: t})
	sb.size, sb.named = offset+t.Size(), min(sb.named+len(t.String()), maxNamed+1)
	return vm.Offset(offset)
}

func (sb *structBuilder) finish() reflect.Type {
	if len(sb.fields) == 0 {
		return nil
	}
	return reflect.StructOf(sb.fields)
}

// checkStructs belongs to the last pass, since each call of a Go function adds fields.
func (b *builder) checkStructs() {
	if max(b.boxed.named, b.scratch.named) > maxNamed {
		b.tooLarge(b.top.root.pos, "the types of one agent's data take more than %d MiB to describe", maxNamed>>20)
	}
}

func (b *builder) layOutMain(region *vm.Region) {
	root := b.top.root
	root.want(&b.program.RandomAt, 8, plain)
	root.want(&b.zeroFlags, 1, plain)
	if b.alternatives {
		root.want(&region.RootAt, 2, plain)
	}
	b.layOut(root, uint64(vm.HeadSize))
	b.program.MainSize = b.program.BlockSize
}

// layOut places the new states, which hang from root, from an offset on.
func (b *builder) layOut(root *state, start uint64) {
	b.gatherRequests(root)
	end := placeLane(root, start, true)
	end = placeLane(root, end, false)
	if end > maxBlock || b.boxed.size > maxBlock {
		b.tooLarge(root.pos, "one agent would take more than %d MiB", maxBlock>>20)
	}
	b.program.BlockSize = uint32(end)
	b.placeTwins()
	for _, s := range b.states {
		s.Flags = cmp.Or(s.Flags, b.zeroFlags)
	}
}

// gatherRequests adds what could not be known while the structure was being read.
func (b *builder) gatherRequests(top *state) {
	for _, t := range b.trees {
		for _, v := range t.ordered {
			if !v.placed {
				b.wantValue(t.home, &v.At, v.Type)
			}
		}
	}
	latching := map[*vm.Region]bool{}
	if agenda := b.program.StepTable; agenda != nil {
		latching[agenda.Region] = true // it has asked for its own
	}
	for _, s := range b.states {
		if len(s.Tasks) > 0 || len(s.Links) > 0 {
			s.want(&s.Flags, 1, cleared)
		}
		if s.holder {
			s.tree.root.wantRecord(&s.Held, vm.HeldSize, cleared) // it is needed while the state still waits
		}
		if s.Slot != 0 {
			top.want(&s.SlotAt, 2, plain)
		}
		// A tree that comes later may bring an exit group.
		region := s.Tree.Region
		if (len(s.Exit.Tasks) > 0 || s.Slot != 0 || b.alternatives) && region.Latch == 0 && !latching[region] {
			latching[region] = true
			b.stateOf(region.Roots[0]).wantRecord(&region.Latch, vm.LatchSize, plain)
		}
	}
}

// placeLane places the bytes, or else the wider values, of s and of the states
// below it. It returns the end of what they take.
func placeLane(s *state, at uint64, bytes bool) uint64 {
	own := slices.DeleteFunc(slices.Clone(s.memory), func(r *request) bool { return (r.size == 1) != bytes })
	slices.SortStableFunc(own, func(a, b *request) int {
		if a.cleared != b.cleared {
			if a.cleared {
				return -1
			}
			return 1
		}
		return cmp.Compare(b.align, a.align)
	})
	var span vm.Span
	for _, r := range own {
		at = (at + r.align - 1) / r.align * r.align
		*r.at = vm.Offset(at)
		if at += r.size; r.cleared {
			span.Start = cmp.Or(span.Start, *r.at)
			span.Size = vm.Offset(at) - span.Start
		}
	}
	if span.Size > 0 {
		s.Clear = append(s.Clear, span)
	}
	for _, t := range slices.Concat(s.alongside, s.spares) {
		at = placeLane(t.root, at, bytes)
	}
	// A pushed state is live together with the siblings that it holds.
	for _, child := range s.children {
		if child.holder {
			at = placeLane(child, at, bytes)
		}
	}
	end := at
	for _, child := range s.children {
		if !child.holder {
			end = max(end, placeLane(child, at, bytes))
		}
	}
	for _, l := range s.links {
		end = max(end, placeLane(l.tree.root, at, bytes))
	}
	return end
}
