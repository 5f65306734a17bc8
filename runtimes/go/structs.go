// Structs as text.

package ouroboros

//go:norace
//go:nocheckptr
func (w *printer) record(t *plan, at unsafe.Pointer, depth int, guarded bool) {
	switch t.special {
	case asTime:
		w.text = (*(*time.Time)(at)).UTC().AppendFormat(w.text, time.RFC3339Nano)
		return
	case asError:
		w.labelled("error", *(*string)(at))
		return
	case asText:
		text := *(*string)(plus(at, t.fields[0].offset))
		if len(t.fields) > 1 {
			text = text[*(*int)(plus(at, t.fields[1].offset)):]
		}
		w.labelled(t.name, text)
		return
	case asBigInt:
		if digits := *(*[]uintptr)(plus(at, t.fields[1].offset)); len(digits) <= maxBigWords {
			w.put("big.Int(")
			if *(*bool)(plus(at, t.fields[0].offset)) {
				w.put("-")
			}
			w.decimal(digits)
			w.put(")")
			return
		}
	}
	w.put(t.name)
	w.text = append(w.text, '(')
	if guarded = guarded || t.hasLock; depth == 0 && w.crowded {
		w.tellingFields(t, at, guarded)
	} else {
		i := 0
		for ; i < len(t.fields) && w.next(i, depth, 0); i++ {
			w.member(&t.fields[i], at, depth, guarded)
		}
		if t.hasHidden && i == len(t.fields) {
			w.next(i, maxDepth, 0)
		}
		w.crowded = w.crowded || depth == 0 && i < len(t.fields)
	}
	w.text = append(w.text, ')')
}

// within gives a field's address. That of an empty one may lie past the object.
func (f *field) within(object unsafe.Pointer) unsafe.Pointer {
	if f.holds.size == 0 {
		return object
	}
	return plus(object, f.offset)
}

func (w *printer) member(f *field, object unsafe.Pointer, depth int, guarded bool) {
	if w.put(f.label); f.secret {
		w.put(MASKED_MARKER)
	} else {
		w.value(f.holds, f.within(object), depth+1, guarded)
	}
}

// memberWithin shows a field in about so many characters.
func (w *printer) memberWithin(room int, f *field, object unsafe.Pointer, guarded bool) {
	spare := w.stop - len(w.text) - room
	if spare < 0 {
		spare = 0
	}
	w.stop -= spare
	w.member(f, object, 0, guarded)
	w.stop += spare
}

// tellingFields shows first the fields that have differed, and shares the room among the long ones.
//
//go:norace
func (w *printer) tellingFields(t *plan, at unsafe.Pointer, guarded bool) {
	const short = 32
	fields, start, stop := t.fields, len(w.text), w.stop
	if len(fields) > COMPARED_FIELDS {
		fields = fields[:COMPARED_FIELDS]
	}
	var varies [COMPARED_FIELDS]bool
	room, long := stop-start, 0
	for i := range fields {
		f, hash := &fields[i], uint32(1)
		w.memberWithin(2*short, f, at, guarded)
		for _, c := range w.text[start:] {
			hash = hash*16777619 ^ uint32(c)
		}
		f.varies, f.last = f.varies || f.last != 0 && f.last != hash, hash
		if varies[i] = f.varies; len(w.text)-start > short {
			long++
		} else {
			room -= len(w.text) - start + len(", ")
		}
		w.text, w.stop = w.text[:start], stop
	}
	if long > 0 {
		room = room/long - len("…(len 100), ")
	}
	if room < short {
		room = short
	}
	shown := 0
	for _, first := range [...]bool{true, false} {
		for i := range fields {
			if varies[i] != first {
				continue
			} else if !w.next(shown, 0, 0) {
				return
			}
			w.memberWithin(room, &fields[i], at, guarded)
			shown++
		}
	}
	if t.hasHidden {
		w.next(shown, maxDepth, 0)
	}
}

// decimal prints a number that is given as words, the least significant first.
//
//go:norace
func (w *printer) decimal(words []uintptr) {
	var billions [3 * maxBigWords]uint64 // its digits in base 1e9, in the same order
	last := 0
	for half := len(words)*int(word/4) - 1; half >= 0; half-- {
		carry := uint64(uint32(uint64(words[half/int(word/4)]) >> uint(half%int(word/4)*32)))
		for at := 0; at <= last || carry > 0; at++ {
			carry += billions[at] << 32
			billions[at], carry = carry%1e9, carry/1e9
			if at > last {
				last = at
			}
		}
	}
	w.text = strconv.AppendUint(w.text, billions[last], 10)
	for at := last - 1; at >= 0; at-- {
		w.text = appendDigits(w.text, uint32(billions[at]), 9)
	}
}
