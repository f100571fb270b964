package compile

// Calls into the game: functions in expressions, and methods through the call task.

import (
	"reflect"
	"strings"
	"unsafe"

	"github.com/statetree-go/statetree/internal/catalog"
	"github.com/statetree-go/statetree/internal/compile/ir"
	"github.com/statetree-go/statetree/internal/diag"
	"github.com/statetree-go/statetree/internal/expr"
	"github.com/statetree-go/statetree/internal/syntax"
	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/internal/vm"
)

// invocation calls a function or a method with its data and result in scratch memory.
type invocation func(a agent, receiver unsafe.Pointer) (result unsafe.Pointer, status vm.Status)

func (f *filling) invocation() (*vm.Function, invocation) {
	spec, call := f.spec, f.spec.Call
	if spec.StandIn {
		call = f.standInCall(spec, f.scope)
	}
	data, template := spec.Data, f.template
	if data.Plain() { // whole words are quicker to copy
		data = value.Opaque(reflect.ArrayOf(int(data.Size+7)/8, reflect.TypeFor[uint64]()))
		template = data.New()
		spec.Data.Copy(template, f.template)
	}
	function := vm.NewFunction(f.memory.Scratch.Add(data.Go), data, template, f.bind())
	resultAt := function.At
	if spec.Result != nil {
		resultAt = f.memory.Scratch.Add(spec.Result.Go)
	}
	// The padding keeps an empty value at the end from pointing past the scratch memory.
	f.memory.Scratch.Add(reflect.TypeFor[byte]())
	return function, func(a agent, receiver unsafe.Pointer) (unsafe.Pointer, vm.Status) {
		data, result := function.Prepare(a), unsafe.Add(a.Scratch(), resultAt)
		return result, call(data, receiver, result, a)
	}
}

func (sc scope) function(spec *catalog.Node, pos diag.Pos) *expr.Function {
	var fields []*catalog.Field
	function := &expr.Function{}
	for i := range spec.Fields {
		if field := &spec.Fields[i]; field.Settable() && field.Meaning == catalog.PlainValue {
			fields = append(fields, field)
			function.Params = append(function.Params, expr.Param{Name: field.Name, Type: field.Type, Required: field.Required()})
		}
	}
	function.Call = func(args []*expr.Expr) *expr.Expr {
		sc.checkAllowed(spec, pos)
		f := sc.newFilling(spec, pos)
		var operands []*expr.Expr
		for i, arg := range args {
			if arg != nil {
				f.setValue(fields[i], arg, pos)
				operands = append(operands, arg)
			}
		}
		f.check(func(string) diag.Pos { return pos })
		function, invoke := f.invocation()
		task := sc.newTask(spec.Name, pos)
		task.State = sc.tree.Home.State
		if spec.Test != nil && !spec.StandIn {
			function.Task, function.Test, function.BindsOnlyParams = task.ID, spec.Test, !f.varies
			return expr.Condition(function).Calling(operands...)
		}
		return expr.Indirect(spec.Result, func(a agent) unsafe.Pointer {
			outer := a.Calling(task.ID)
			result, _ := invoke(a, nil)
			a.Calling(outer)
			return result
		}).Calling(operands...)
	}
	return function
}

func (b *builder) readCall(r *ir.Row, field func(string) *syntax.Node) {
	b.builds[r] = func(sc scope) {
		datum, method := sc.findMethod(field("member"))
		if method == nil {
			return
		}
		space := spaceOf(datum)
		space.Writes = !method.Reads
		receiver := b.memory.UseSpace(space, r.Pos)
		f := sc.newFilling(method, r.Pos)
		f.setArguments(r, field("args"))
		_, invoke := f.invocation()
		store := sc.resultStore(method, field("result"))
		r.Enter = func(_ unsafe.Pointer, a agent) vm.Status {
			result, status := invoke(a, a.SpaceAt(receiver))
			if store != nil && status == vm.Succeeded {
				store(a, result)
			}
			return status
		}
	}
}

func (sc scope) findMethod(n *syntax.Node) (*catalog.Datum, *catalog.Node) {
	member, ok := n.Scalar(sc.problems, "`member`")
	if !ok || sc.tree.SchemaMissing {
		return nil, nil
	}
	owner, name, _ := strings.Cut(member, ".")
	datum := sc.tree.Schema.Datum(owner)
	if datum == nil {
		sc.problems.Error(n.Pos, "unknown-name", "the schema has no record or service %q", owner).
			Hint("write the member as name.method, where the tree's schema supplies the name")
		return nil, nil
	}
	method := sc.registry.Method(datum.Type, name)
	if method == nil {
		sc.problems.Error(n.PosAt(len(owner)+1), "unknown-name", "%s has no method %q", owner, name).
			Hint("register it from Go").Suggest(name, sc.registry.MethodNames(datum.Type))
	}
	return datum, sc.stubbed(method)
}

// setArguments takes a mapping by name, a list by position, or one value for the first field.
func (f *filling) setArguments(r *ir.Row, n *syntax.Node) {
	names := settable(f.spec)
	call := *r
	call.Name, call.Args = f.spec.Name, nil
	if given(n) {
		call.Args = n
	}
	written := func(string) *syntax.Node { return nil }
	if given(n) && n.Kind == syntax.List && len(n.Items) <= len(names) {
		written = func(name string) *syntax.Node {
			for i, item := range n.Items {
				if names[i] == name {
					return item
				}
			}
			return nil
		}
	} else if given(n) {
		written = f.fields(&call, names...)
	}
	for _, name := range names {
		if field := f.spec.Field(name); written(name) != nil {
			f.set(field, written(name), r.State)
		} else if field.Required() {
			f.problems.Error(r.Pos, "unbound-input", "%s needs its `%s`", f.spec.Name, name).Hint("add it under `args`")
		}
	}
}

func (sc scope) resultStore(method *catalog.Node, n *syntax.Node) func(agent, unsafe.Pointer) {
	if n == nil {
		return nil
	}
	place := sc.compiler().Place(n)
	switch {
	case !place.Valid():
	case method.Result == nil:
		sc.problems.Error(n.Pos, "type-mismatch", "%s gives no result to store", method.Name)
	case !place.Type.Accepts(method.Result):
		sc.problems.Error(n.Pos, "type-mismatch", "%s gives %s, and %s is %s", method.Name, method.Result.Phrase(), n.Text, place.Type.Phrase())
	default:
		site := expr.SiteAt("call", n.Pos)
		return func(a agent, result unsafe.Pointer) {
			if err := place.Type.Convert(place.Addr(a), method.Result, result); err != nil {
				vm.Raise(site, err)
			}
		}
	}
	return nil
}
