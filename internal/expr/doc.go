// Package expr compiles the expressions, texts and conditions of a tree.
//
// An expression is parsed, then checked and turned into a closure in one pass.
// A closure returns a plain Go value and reads stored values where they lie, so
// evaluating one neither allocates nor boxes, except to build a text or a list.
// Where it can, it also gets a formula, which says the same in a form that is worked
// out for many agents at once.
// Names mean what a [Scope] says. A mistake is reported once and yields an
// invalid expression, which fits anywhere without a further message.
package expr
