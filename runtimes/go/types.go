// How each type is printed, worked out once.

package ouroboros

// A plan says how to print a type straight from memory, which allocates nothing and calls no method.
type plan struct {
	kind      reflect.Kind
	special   specialKind
	name      string
	size      uintptr
	align     uintptr
	length    int
	key, elem *plan
	fields    []field
	direct    bool // an interface holds the value itself, not a pointer to it
	flat      bool // holds no pointer that a torn read could misplace
	hasLock   bool
	hasHidden bool
	methods   bool
	isError   bool
	of        reflect.Type
}

type field struct {
	label  string
	offset uintptr
	holds  *plan
	secret bool
	last   uint32 // a hash of what it held when its struct last did not fit
	varies bool
}

type specialKind uint8

const asTime specialKind = 1
const asDuration specialKind = 2
const asError specialKind = 3
const asLock specialKind = 4
const asErrno specialKind = 5
const asText specialKind = 6 // its first field is its content, and any second is where that starts
const asBigInt specialKind = 7

// The private fields of these standard packages are machinery, and differ from run to run.
const machinery = " bufio compress context crypto database html internal log net os reflect runtime sync testing text time "

func (p *process) planOf(typ unsafe.Pointer) *plan {
	key := uint64(uintptr(typ))
	if found := p.types.get(key); found != nil {
		return (*plan)(found)
	}
	return p.addPlan(key)
}

func (p *process) addPlan(key uint64) *plan {
	p.lock.Lock()
	defer p.lock.Unlock()
	var sample interface{}
	(*eface)(unsafe.Pointer(&sample)).typ = toPointer(uintptr(key))
	made := p.makePlan(reflect.TypeOf(sample))
	p.types.put(key, unsafe.Pointer(made))
	return made
}

func (p *process) makePlan(t reflect.Type) *plan {
	if known := p.plans[t]; known != nil {
		return known
	}
	made := &plan{of: t, kind: t.Kind(), name: t.Name(), size: t.Size(), align: uintptr(t.Align())}
	p.plans[t] = made
	made.flat = made.kind <= reflect.Complex128
	made.name, _, _ = strings.Cut(made.name, "[")
	if made.size == word && !made.flat {
		zero := reflect.Zero(t).Interface()
		made.direct = (*eface)(unsafe.Pointer(&zero)).data == nil
	}
	made.isError = t.Implements(reflect.TypeOf((*error)(nil)).Elem())
	var telling []string
	switch t.PkgPath() + "." + made.name {
	case "syscall.Errno":
		made.special = asErrno
	case "strings.Builder":
		made.special, telling = asText, []string{"buf"}
	case "bytes.Buffer":
		made.special, telling = asText, []string{"buf", "off"}
	case "regexp.Regexp":
		made.special, telling = asText, []string{"expr"}
	case "math/big.Int":
		made.special, telling = asBigInt, []string{"neg", "abs"}
	case "testing.T", "testing.B", "testing.F":
		telling = []string{"name"}
	case "net/http.Request":
		telling = []string{"Method", "URL", "Header"}
	case "net/http.Response":
		telling = []string{"StatusCode", "ContentLength", "Header"}
	case "net/http/httptest.ResponseRecorder":
		telling = []string{"Code", "Body", "HeaderMap"}
	case "net/url.URL":
		telling = []string{"Scheme", "Host", "Path", "RawQuery"}
	case "time.Time":
		made.special = asTime
	case "time.Duration":
		made.special = asDuration
	case "errors.errorString", "fmt.wrapError", "fmt.wrapErrors":
		made.special = asError
	case "sync.Mutex", "sync.RWMutex":
		made.special = asLock
	}
	switch made.kind {
	case reflect.Array:
		made.length, made.elem = t.Len(), p.makePlan(t.Elem())
		made.flat = made.elem.flat
	case reflect.Map:
		made.key, made.elem = p.makePlan(t.Key()), p.makePlan(t.Elem())
	case reflect.Ptr, reflect.Slice:
		made.elem = p.makePlan(t.Elem())
	case reflect.Interface:
		made.methods = t.NumMethod() > 0
	case reflect.Chan, reflect.UnsafePointer:
		made.name = t.String()
	case reflect.Func:
		made.name = "func"
	case reflect.Struct:
		p.planFields(made, t)
		p.keepOnly(made, telling)
	}
	return made
}

// fieldOf finds a field by name, through structs that are embedded by value.
func fieldOf(t reflect.Type, name string) (holds reflect.Type, offset uintptr) {
	found, ok := t.FieldByName(name)
	for _, index := range found.Index {
		if ok = ok && t.Kind() == reflect.Struct; ok {
			t, offset = t.Field(index).Type, offset+t.Field(index).Offset
		}
	}
	if !ok {
		return nil, 0
	}
	return t, offset
}

// keepOnly narrows a standard type to the fields that tell, or finds that it is no longer built so.
func (p *process) keepOnly(t *plan, names []string) {
	var kept []field
	for _, name := range names {
		if holds, offset := fieldOf(t.of, name); holds != nil {
			kept = append(kept, field{label: name + "=", offset: offset, holds: p.makePlan(holds)})
		}
	}
	if len(kept) != len(names) {
		t.special = 0
	} else if len(kept) > 0 {
		t.fields, t.hasHidden = kept, true
	}
}

func (p *process) planFields(made *plan, t reflect.Type) {
	family, _, _ := strings.Cut(t.PkgPath(), "/")
	opaque := strings.Contains(machinery, " "+family+" ") && t.PkgPath() != "sync/atomic"
	if opaque {
		made.name = family + "." + made.name
		if family != t.PkgPath() {
			made.name, _, _ = strings.Cut(t.String(), "[")
		}
	}
	for i := 0; i < t.NumField(); i++ {
		f := t.Field(i)
		if opaque && f.PkgPath != "" {
			made.hasHidden = true
		} else if holds := p.makePlan(f.Type); holds.special == asLock || holds.kind == reflect.Ptr && holds.elem != nil && holds.elem.special == asLock {
			made.hasLock = true
		} else if f.Name != "_" {
			made.fields = append(made.fields, field{label: f.Name + "=", offset: f.Offset, holds: holds, secret: p.isSecret(fold(nil, f.Name))})
		}
	}
}

//go:norace
func fold(b []byte, name string) []byte {
	for at, c := range name {
		if at > 4*VALUE_CHARACTERS {
			break
		} else if c >= 0x80 {
			b = append(b, string(unicode.ToLower(c))...)
		} else if c != '_' && c != '-' {
			b = append(b, byte(unicode.ToLower(c)))
		}
	}
	return b
}

func (p *process) isSecret(folded []byte) bool {
	for _, secret := range p.secrets {
		if strings.Contains(*(*string)(unsafe.Pointer(&folded)), secret) {
			return true
		}
	}
	return false
}
