// Values as text, read straight from memory.

package ouroboros

const maxDepth = 5
const maxBigWords = 64

type printer struct {
	p       *process
	text    []byte
	folded  []byte
	stop    int // the length of text past which the value is sure to be cut
	path    [2 * maxDepth]visit
	visits  int
	crowded bool // the value did not fit, and is being shown again
}

// A visit is a pointer that was followed to the value being shown.
type visit struct {
	address uintptr
	to      *plan
}

// locate gives the type and the address of a value, or of what it points to. It has no type if nil.
//
//go:norace
func (p *process) locate(value *eface, pointed bool) (*plan, unsafe.Pointer) {
	if value.typ == nil {
		return nil, nil
	}
	t := p.planOf(value.typ)
	if pointed {
		return t.elem, hide(value.data)
	} else if t.direct {
		return t, hide(unsafe.Pointer(&value.data))
	}
	return t, hide(value.data)
}

// show leaves a value, or what it points to, in w.text, and returns a bound on its characters.
func (w *printer) show(value *eface, pointed bool, limit int) int {
	t, at := w.p.locate(value, pointed)
	return w.showAt(t, at, false, limit)
}

func (w *printer) showAt(t *plan, at unsafe.Pointer, guarded bool, limit int) int {
	w.text, w.stop, w.visits, w.crowded = w.text[:0], limit, 0, false
	if t == nil {
		w.put("nil")
	} else if t.kind <= reflect.Complex128 {
		w.value(t, at, 0, false)
	} else if !w.tryValue(t, at, guarded, limit) {
		w.text = append(w.text[:0], NOT_CAPTURED_MARKER...)
	}
	return w.cut(limit)
}

// Memory behind a pointer may be unmapped, or half written by another goroutine.
func (w *printer) tryValue(t *plan, at unsafe.Pointer, guarded bool, limit int) bool {
	defer ignoreFault(debug.SetPanicOnFault(true))
	if w.value(t, at, 0, guarded); w.crowded || len(w.text) > w.stop {
		// Stopping early leaves room to say how long it is.
		w.text, w.stop, w.crowded = w.text[:0], limit-len(`…(len 1000000)"]`)-limit/20, true
		w.value(t, at, 0, guarded)
	}
	return true
}

func (w *printer) cut(limit int) (chars int) {
	if len(w.text) <= limit {
		return len(w.text)
	}
	last := 0
	for at := range *(*string)(unsafe.Pointer(&w.text)) {
		if chars == limit {
			w.text = append(w.text[:last], CUT_MARKER...)
			break
		}
		chars, last = chars+1, at
	}
	return chars
}

func (w *printer) put(text string) {
	w.text = append(w.text, text...)
	for i := 0; i < len(text); i++ {
		if text[i]&0xc0 == 0x80 {
			w.stop++
		}
	}
}

// next begins item i of a level, or says that no more are shown, and of how many if that is known.
func (w *printer) next(i, depth, length int) bool {
	if i > 0 {
		w.text = append(w.text, ", "...)
	}
	if i == ITEMS_PER_LEVEL || depth >= maxDepth || len(w.text) > w.stop {
		w.putCut(length)
		return false
	}
	return true
}

func (w *printer) putCut(length int) {
	if w.put(CUT_MARKER); length > 0 {
		w.text = append(strconv.AppendInt(append(w.text, "(len "...), int64(length), 10), ')')
	}
}

//go:norace
//go:nocheckptr
func unsigned(at unsafe.Pointer, size uintptr) uint64 {
	switch size {
	case 1:
		return uint64(*(*uint8)(at))
	case 2:
		return uint64(*(*uint16)(at))
	case 4:
		return uint64(*(*uint32)(at))
	}
	return *(*uint64)(at)
}

func signed(at unsafe.Pointer, size uintptr) int64 {
	return int64(unsigned(at, size)<<(64-8*size)) >> (64 - 8*size)
}

//go:norace
//go:nocheckptr
func floating(at unsafe.Pointer, size uintptr) float64 {
	if size == 4 {
		return float64(*(*float32)(at))
	}
	return *(*float64)(at)
}

func (w *printer) number(n float64, size uintptr) {
	format := byte('g')
	if n >= 1 && n < 1e21 || n <= -1 && n > -1e21 {
		format = 'f'
	}
	w.text = strconv.AppendFloat(w.text, n, format, -1, int(8*size))
}

// value prints what lies at an address. Beside a lock it is guarded: other goroutines write there,
// so nothing is followed whose two words might disagree.
//
//go:norace
//go:nocheckptr
func (w *printer) value(t *plan, at unsafe.Pointer, depth int, guarded bool) {
	switch kind := t.kind; {
	case t.special == asDuration:
		w.put(time.Duration(signed(at, 8)).String())
	case t.special == asErrno:
		w.labelled("error", syscall.Errno(unsigned(at, t.size)).Error())
	case kind == reflect.Bool:
		w.put(strconv.FormatBool(unsigned(at, 1) != 0))
	case kind <= reflect.Int64:
		w.text = strconv.AppendInt(w.text, signed(at, t.size), 10)
	case kind <= reflect.Uintptr:
		w.text = strconv.AppendUint(w.text, unsigned(at, t.size), 10)
	case kind <= reflect.Float64:
		w.number(floating(at, t.size), t.size)
	case kind <= reflect.Complex128:
		w.put("complex(")
		w.number(floating(at, t.size/2), t.size/2)
		w.put(", ")
		w.number(floating(plus(at, t.size/2), t.size/2), t.size/2)
		w.put(")")
	case kind == reflect.String:
		w.quote(*(*string)(at))
	case kind == reflect.Struct:
		w.record(t, at, depth, guarded)
	case kind == reflect.Array:
		w.list(t.elem, span{at, t.length}, depth, guarded)
	case *(*unsafe.Pointer)(at) == nil:
		w.put("nil")
	case kind == reflect.Ptr:
		w.follow(t.elem, *(*unsafe.Pointer)(at), depth, guarded)
	case kind == reflect.Slice && t.elem.kind == reflect.Uint8 && t.elem.name == "uint8":
		w.labelled("[]byte", *(*string)(at))
	case kind == reflect.Slice && (!guarded || t.elem.flat):
		w.list(t.elem, *(*span)(at), depth, guarded)
	case kind == reflect.Interface && !guarded:
		w.boxed(t, at, depth)
	case kind == reflect.Map:
		w.entries(t, *(*unsafe.Pointer)(at), depth, guarded)
	case kind == reflect.Slice || kind == reflect.Interface:
		w.put(NOT_CAPTURED_MARKER)
	default:
		w.put(t.name)
	}
}

func (w *printer) follow(to *plan, at unsafe.Pointer, depth int, guarded bool) {
	here := visit{uintptr(at), to}
	for _, outer := range w.path[:w.visits] {
		if outer == here {
			w.put("<cycle>")
			return
		}
	}
	if to.special != asError {
		w.put("&")
	}
	if w.visits == len(w.path) {
		w.put(CUT_MARKER)
		return
	}
	w.path[w.visits] = here
	w.visits++
	w.value(to, at, depth, guarded)
	w.visits--
}

func (w *printer) labelled(name, text string) {
	w.put(name)
	w.put("(")
	w.quote(text)
	w.put(")")
}

//go:norace
//go:nocheckptr
func (w *printer) boxed(t *plan, at unsafe.Pointer, depth int) {
	held := *(*eface)(at)
	if t.methods {
		held.typ = (*eface)(held.typ).data // an itab names the type in its second word
	}
	if inner := w.p.planOf(held.typ); inner.direct {
		w.value(inner, hide(unsafe.Pointer(&held.data)), depth, false)
	} else {
		w.value(inner, held.data, depth, false)
	}
}

//go:norace
func (w *printer) quote(text string) {
	b := append(w.text, '"')
	for at, c := range text {
		if len(b) > w.stop {
			w.text = b
			w.putCut(len(text))
			b = w.text
			break
		}
		switch {
		case c >= ' ' && c < 0x7f && c != '"' && c != '\\':
			b = append(b, byte(c))
		case c == '"' || c == '\\':
			b = append(b, '\\', byte(c))
		case c >= '\a' && c <= '\r':
			b = append(b, '\\', "abtnvfr"[c-'\a'])
		case c < 0x80 || c == unicode.ReplacementChar && (len(text) < at+3 || text[at:at+3] != "\uFFFD"):
			b = appendHex(append(b, `\x`...), text[at])
		default:
			before := len(b)
			b = append(b, string(c)...)
			w.stop += len(b) - before - 1
		}
	}
	w.text = append(b, '"')
}

func (w *printer) list(elem *plan, items span, depth int, guarded bool) {
	w.text = append(w.text, '[')
	for i := 0; i < items.size && w.next(i, depth, items.size); i++ {
		w.value(elem, plus(items.data, uintptr(i)*elem.size), depth+1, guarded)
	}
	w.text = append(w.text, ']')
}
