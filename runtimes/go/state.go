// The keys that `run` adds to a call: receiver, identities, changes, yields and watches.

package ouroboros

// A state is what a frame keeps between entry and exit.
type state struct {
	printer        // of its own, since any goroutine may yield
	before  []byte // the parts of each argument that can change, one after another
	ends    []int
	firsts  []int // by argument, its first part in ends; empty if the entry was late
	changed namedTexts
	watched namedTexts
	yields  int
	yielded [FIRST_YIELDS + 1][]byte
}

// A piece is a key that a record can do without. The lowest rank goes first.
type piece struct{ rank, from, to int }

func (s *goroutine) optional(b []byte, rank, from int) []byte {
	s.pieces = append(s.pieces, piece{rank, from, len(b)})
	return b
}

func (s *goroutine) fitted(b []byte) []byte {
	for rank := 0; rank < 7 && len(b) > RECORD_BYTES-8; rank++ {
		gone := 0
		for i := range s.pieces {
			at := &s.pieces[i]
			if at.from, at.to = at.from-gone, at.to-gone; at.rank == rank {
				b, gone = append(b[:at.from], b[at.to:]...), at.to-at.from
			}
		}
	}
	s.pieces = s.pieces[:0]
	return b
}

// appendNumber leaves out a zero, key and all.
func appendNumber(b []byte, key string, n int) []byte {
	if n == 0 {
		return b
	}
	return strconv.AppendInt(append(b, key...), int64(n), 10)
}

func appendText(b, text []byte) []byte {
	b, _ = escape(append(b, '"'), text, len(b)+RECORD_BYTES)
	return append(b, '"')
}

func appendName(b []byte, name string) []byte {
	b, _ = escape(append(separated(b), '"'), unsafeBytes(name), len(b)+RECORD_BYTES)
	return append(b, `":`...)
}

func unsafeBytes(text string) []byte {
	return *(*[]byte)(unsafe.Pointer(&struct {
		string
		int
	}{text, len(text)}))
}

// closed ends the object that was opened from start on, or takes it back if it is empty.
func closed(b []byte, start int, bracket byte) []byte {
	if b[len(b)-1] == '{' {
		return b[:start]
	}
	return append(b, bracket)
}

// valueCount counts the arguments and the receiver.
func (f *frame) valueCount() int {
	if f.fn.self != "" {
		return len(f.fn.params) + 1
	}
	return len(f.fn.params)
}

func (f *frame) nameOf(i int) string {
	if i == len(f.fn.params) {
		return f.fn.self
	}
	return f.fn.params[i]
}

func (f *frame) kept() *state {
	if f.state == nil {
		f.state = &state{}
	}
	return f.state
}

func (f *frame) appendEntryKeys(b []byte, isLate bool) []byte {
	s, caller := f.on, f.caller
	if f.fn.self != "" {
		s.show(f.arg(len(f.fn.params)), false, s.p.valueLimit)
		b = s.optional(appendText(append(b, `,"s":`...), s.text), 4, len(b))
	}
	if f.fn.hasState {
		start := len(b)
		b = append(b, `,"o":{`...)
		for i := 0; i < f.valueCount(); i++ {
			if id := f.identityOf(s.p.locate(f.arg(i), false)); id > 0 && f.nameOf(i) != "_" {
				b = appendNumber(appendName(b, f.nameOf(i)), "", id)
			}
		}
		b = s.optional(closed(b, start, '}'), 6, start)
		f.remember(isLate)
	}
	if b = append(b, f.test.key...); !f.isRoot() && caller.fn.hasFlow {
		b = appendNumber(b, `,"cl":`, caller.fn.line+caller.at)
	}
	if caller.hasSteps {
		b = appendNumber(b, `,"cs":`, caller.steps.next.n)
	}
	return s.fitted(f.appendWatches(b))
}

func (f *frame) appendExitKeys(b []byte, raised bool, results []eface) []byte {
	s := f.on
	if f.fn.hasFlow {
		b = appendNumber(b, `,"xl":`, f.fn.line+f.at)
	}
	if raised && isSet(f.test.skipped) {
		b = append(b, `,"skip":true`...)
	}
	if f.fn.hasState {
		if !raised && len(results) > 0 {
			if t, at := s.p.locate(&results[len(results)-1], true); t.isFailure(at) {
				s.showAt(t, at, false, s.p.valueLimit)
				b = s.optional(appendText(append(b, `,"e":`...), s.text), 6, len(b))
			}
			b = appendNumber(b, `,"ro":`, f.identityOf(s.p.locate(&results[0], true)))
		}
		b = s.optional(f.appendChangedFields(b), 3, len(b))
		b = s.optional(f.state.changed.appendAs(b, `,"ch":{`), 1, len(b))
		b = s.optional(f.state.appendYields(b), 2, len(b))
	}
	if f.beganHere && f.hasSteps {
		b = s.optional(f.steps.locals.appendAs(b, `,"lv":{`), 0, len(b))
	}
	return s.fitted(f.appendWatches(b))
}

//go:norace
//go:nocheckptr
func (t *plan) isFailure(at unsafe.Pointer) bool {
	return t.isError && (t.kind == reflect.Interface || t.kind == reflect.Ptr) && *(*unsafe.Pointer)(at) != nil
}

// isPlain tells whether a value is quick to read, and out of a callee's reach.
func (t *plan) isPlain() bool {
	return t == nil || t.kind <= reflect.Complex128 || t.kind == reflect.String || t.kind == reflect.Func
}

// parts tells how an argument is compared: by so many fields or items that lie at an address, or whole.
//
//go:norace
//go:nocheckptr
func parts(t *plan, at unsafe.Pointer) (whole *plan, address unsafe.Pointer, count int) {
	if t.kind == reflect.Ptr && *(*unsafe.Pointer)(at) != nil {
		t, at = t.elem, *(*unsafe.Pointer)(at)
	}
	if t.kind == reflect.Struct && t.special == 0 {
		count = len(t.fields)
	} else if t.kind == reflect.Slice && t.elem.kind != reflect.Uint8 && t.elem.size > 0 {
		at, count = (*span)(at).data, (*span)(at).size
	}
	if count > COMPARED_FIELDS {
		count = COMPARED_FIELDS
	}
	return t, at, count
}

// eachPart shows in turn the parts of an argument, and then any but a struct whole, as part -1.
func (f *frame) eachPart(i int, visit func(of *plan, part int)) {
	s := f.on
	t, at := s.p.locate(f.arg(i), false)
	if t.isPlain() || i < len(f.fn.secret) && f.fn.secret[i] {
		return
	}
	defer ignoreFault(debug.SetPanicOnFault(true))
	whole, address, count := parts(t, at)
	for part := 0; part < count; part++ {
		if whole.kind == reflect.Slice {
			s.showPart(whole.elem, plus(address, uintptr(part)*whole.elem.size), false)
		} else if member := &whole.fields[part]; member.secret {
			s.text = s.text[:0]
		} else {
			s.showPart(member.holds, member.within(address), whole.hasLock)
		}
		visit(whole, part)
	}
	if count == 0 || whole.kind == reflect.Slice {
		s.showPart(t, at, false)
		visit(whole, -1)
	}
}

// showPart keeps fields in their order, so that equal values read the same.
func (w *printer) showPart(t *plan, at unsafe.Pointer, guarded bool) {
	w.text, w.stop, w.visits, w.crowded = w.text[:0], w.p.valueLimit, 0, false
	w.value(t, at, 1, guarded)
	w.cut(w.p.valueLimit)
}

func (f *frame) remember(isLate bool) {
	kept := f.kept()
	kept.before, kept.ends, kept.firsts = kept.before[:0], append(kept.ends[:0], 0), kept.firsts[:0]
	for i := 0; i < f.valueCount() && !isLate; i++ {
		kept.firsts = append(kept.firsts, len(kept.ends))
		f.eachPart(i, func(*plan, int) {
			kept.before = append(kept.before, f.on.text...)
			kept.ends = append(kept.ends, len(kept.before))
		})
	}
	kept.firsts = append(kept.firsts, len(kept.ends))
}

// appendChangedFields also gathers the arguments that changed.
func (f *frame) appendChangedFields(b []byte) []byte {
	s, kept, start, told := f.on, f.state, len(b), 0
	b, kept.changed = append(b, `,"cf":{`...), kept.changed[:0]
	for i := 0; i+1 < len(kept.firsts); i++ {
		next, end, hasChanged := kept.firsts[i], kept.firsts[i+1], false
		f.eachPart(i, func(of *plan, part int) {
			// A slice behind a pointer may have grown or shrunk. It stands whole in the last place.
			at := next
			if next++; part < 0 {
				at = end - 1
			}
			if at < kept.firsts[i] || at >= end || part >= 0 && of.kind == reflect.Slice && at == end-1 {
				return
			}
			before := kept.before[kept.ends[at-1]:kept.ends[at]]
			if string(before) == string(s.text) {
				return
			}
			if hasChanged = true; part >= 0 && told < ITEMS_PER_LEVEL {
				told++
				b = append(append(separated(b), '"'), f.nameOf(i)...)
				if of.kind == reflect.Slice {
					b = append(strconv.AppendInt(append(b, '['), int64(part), 10), ']')
				} else {
					b = append(append(b, '.'), strings.TrimSuffix(of.fields[part].label, "=")...)
				}
				b = append(appendText(append(appendText(append(b, `":[`...), before), ','), s.text), ']')
			}
		})
		if hasChanged {
			s.show(f.arg(i), false, s.p.valueLimit)
			kept.changed.set(f.nameOf(i), s.text)
		}
	}
	return closed(b, start, '}')
}

// Yield takes what an iterator hands to its loop.
func (c Probe) Yield(values ...interface{}) {
	f := c.call()
	if f.id == 0 {
		return
	}
	w, kept := &f.kept().printer, f.state
	slot := &kept.yielded[FIRST_YIELDS]
	if kept.yields < FIRST_YIELDS {
		slot = &kept.yielded[kept.yields]
	}
	w.p, *slot = f.on.p, (*slot)[:0]
	kept.yields++
	for i := range values {
		if w.show((*eface)(hide(unsafe.Pointer(&values[i]))), false, w.p.valueLimit/len(values)); i > 0 {
			*slot = append(*slot, ", "...)
		}
		*slot = append(*slot, w.text...)
	}
}

func (kept *state) appendYields(b []byte) []byte {
	if kept.yields == 0 {
		return b
	}
	b = append(appendNumber(b, `,"y":{"n":`, kept.yields), `,"first":[`...)
	for i := 0; i < kept.yields && i < FIRST_YIELDS; i++ {
		b = appendText(separated(b), kept.yielded[i])
	}
	if b = append(b, ']'); kept.yields > FIRST_YIELDS {
		b = appendText(append(b, `,"last":`...), kept.yielded[FIRST_YIELDS])
	}
	return append(b, '}')
}

func (f *frame) appendWatches(b []byte) []byte {
	if len(f.fn.watches) == 0 {
		return b
	}
	kept := f.kept()
	kept.watched = kept.watched[:0]
	for i, expression := range f.fn.watches {
		f.showWatch(expression, (*(*interface{})(unsafe.Pointer(f.arg(f.valueCount() + i)))).(func() interface{}))
		kept.watched.set(expression, f.on.text)
	}
	return f.on.optional(kept.watched.appendAs(b, `,"w":{`), 5, len(b))
}

func (f *frame) showWatch(expression string, evaluate func() interface{}) {
	s, hasValue := f.on, false
	s.muted = true
	defer func() {
		if s.muted = false; !hasValue {
			thrown := recover()
			s.showMessage(thrown)
			s.cut(s.p.valueLimit)
			s.text = []byte("<raised " + kindOf(thrown) + ": " + string(s.text) + ">")
		}
	}()
	value := evaluate()
	hasValue = true
	s.showNamed(expression, (*eface)(unsafe.Pointer(&value)), false)
}
