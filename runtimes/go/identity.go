// Tells objects apart. Go uses an address again once its object is gone, so a weak pointer stands
// guard over each. An object on a stack can have none, and gets no identity.

package ouroboros

// weakly is set by weak.go, where Go has weak pointers. What it gives tells whether the object lives.
var weakly func(object unsafe.Pointer) func() bool

type object struct {
	address uintptr
	of      *plan
}

type identity struct {
	number  int
	isAlive func() bool
}

type identities struct {
	lock  sync.Mutex
	count int
	known map[object]identity
}

// referent gives what a pointer, map or slice refers to, also from inside an interface.
//
//go:norace
//go:nocheckptr
func (p *process) referent(t *plan, at unsafe.Pointer) (*plan, unsafe.Pointer) {
	if t != nil && t.kind == reflect.Interface && (*eface)(at).typ != nil {
		held := *(*eface)(at)
		if t.methods {
			held.typ = (*eface)(held.typ).data
		}
		if t, at = p.planOf(held.typ), plus(at, word); !t.direct {
			at = held.data
		}
	}
	isMutable := t != nil && !t.isError && (t.kind == reflect.Map || t.kind == reflect.Ptr && t.elem.size > 0 ||
		t.kind == reflect.Slice && t.elem.size > 0 && (*span)(at).size > 0)
	if !isMutable {
		return nil, nil
	}
	return t, *(*unsafe.Pointer)(at)
}

func (f *frame) identityOf(t *plan, at unsafe.Pointer) int {
	all := &f.on.p.identities
	if t, at = f.on.p.referent(t, at); at == nil || weakly == nil || f.isFrugal {
		return 0
	}
	all.lock.Lock()
	defer all.lock.Unlock()
	key := object{uintptr(at), t}
	if known, ok := all.known[key]; ok && known.isAlive() {
		return known.number
	}
	isAlive := weakly(hide(at))
	if isAlive == nil {
		return 0
	} else if all.known == nil {
		all.known = map[object]identity{}
	}
	all.count++
	all.known[key] = identity{all.count, isAlive}
	return all.count
}
