// Package events reads what trees declare under `events` and `delegates`, and checks
// the names that rows use against that.
//
// Both go by name across all the trees of an agent. So a tag has one shape, with the
// fields that any tree gives it, and that is known only when all of them have been
// read. An extension can add tags, but no field to a tag that is already shaped.
package events
