package property

// Just enough YAML to write trees that a person can read when a test fails.

import (
	"fmt"
	"strconv"
	"strings"
)

// mapping keeps its keys in order, and prints in flow style.
type mapping []pair

type pair struct {
	key   string
	value any
}

// block is a mapping that prints one key to a line.
type block mapping

// list prints in flow style, except as the value of a block.
type list []any

// quoted is text that YAML must not take apart.
type quoted string

func (q quoted) String() string { return strconv.Quote(string(q)) }

func one(key string, value any) mapping { return mapping{{key, value}} }

func (m mapping) with(key string, value any) mapping { return append(m, pair{key, value}) }

func (m mapping) String() string {
	parts := make([]string, len(m))
	for i, p := range m {
		parts[i] = fmt.Sprint(p.key, ": ", p.value)
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

func (l list) String() string {
	parts := make([]string, len(l))
	for i, item := range l {
		parts[i] = fmt.Sprint(item)
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

// put leaves out an empty list.
func (b *block) put(key string, value any) {
	if items, ok := value.(list); !ok || len(items) > 0 {
		*b = append(*b, pair{key, value})
	}
}

func (b block) write(out *strings.Builder, indent string) {
	for _, p := range b {
		fmt.Fprintf(out, "%s%s:", indent, p.key)
		switch value := p.value.(type) {
		case block:
			out.WriteString("\n")
			value.write(out, indent+"  ")
		case list:
			out.WriteString("\n")
			for _, item := range value {
				fmt.Fprintf(out, "%s  - %v\n", indent, item)
			}
		default:
			fmt.Fprintf(out, " %v\n", value)
		}
	}
}
