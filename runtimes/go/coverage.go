// Which functions and statements each test ran.

package ouroboros

// Each is a byte of its own, so that goroutines can set them without a lock.
type lineMarks struct{ ran, wasTrue, wasFalse bool }

// A usage is what one test did with one function.
type usage struct {
	calls, written atomic.Uint64
	fn             *function
	marks          []lineMarks
	toldCalls      uint64
	toldMarks      int
}

type usages struct {
	lock    sync.Mutex
	byIndex unsafe.Pointer // *[]unsafe.Pointer, each a *usage
	all     []*usage
}

//go:norace
func (u *usages) usageOf(fn *function) *usage {
	if known := (*[]unsafe.Pointer)(atomic.LoadPointer(&u.byIndex)); known != nil && fn.index < len(*known) {
		if found := atomic.LoadPointer(&(*known)[fn.index]); found != nil {
			return (*usage)(found)
		}
	}
	return u.addUsage(fn)
}

func (u *usages) addUsage(fn *function) *usage {
	u.lock.Lock()
	defer u.lock.Unlock()
	known := (*[]unsafe.Pointer)(u.byIndex)
	if known == nil || fn.index >= len(*known) {
		larger := make([]unsafe.Pointer, 2*fn.index+16)
		for _, use := range u.all {
			larger[use.fn.index] = unsafe.Pointer(use)
		}
		known = &larger
		atomic.StorePointer(&u.byIndex, unsafe.Pointer(known))
	}
	if (*known)[fn.index] == nil {
		use := &usage{fn: fn, marks: make([]lineMarks, fn.lines)}
		u.all = append(u.all, use)
		atomic.StorePointer(&(*known)[fn.index], unsafe.Pointer(use))
	}
	return (*usage)((*known)[fn.index])
}

//go:norace
func (use *usage) markCount() (count int) {
	for _, mark := range use.marks {
		for _, isSet := range [...]bool{mark.ran, mark.wasTrue, mark.wasFalse} {
			if isSet {
				count++
			}
		}
	}
	return count
}

//go:norace
func (use *usage) appendLines(b []byte, from, to int) []byte {
	for kind := 0; kind < 3; kind++ {
		b = append(b, ",["...)
		for at := from; at < to && at < len(use.marks); at++ {
			if mark := use.marks[at]; [...]bool{mark.ran, mark.wasTrue, mark.wasFalse}[kind] {
				b = strconv.AppendInt(separated(b), int64(use.fn.line+at), 10)
			}
		}
		b = append(b, ']')
	}
	return b
}

// separated puts a comma before the next item of a JSON list or object, unless it is the first.
func separated(b []byte) []byte {
	if last := b[len(b)-1]; last == '[' || last == '{' {
		return b
	}
	return append(b, ',')
}

// writeRan tells of the functions that a test has done more with since it was last told.
func (p *process) writeRan(t *test) (records int64) {
	const linesAtOnce = 150 // three marks on each still fit in a record
	t.lock.Lock()
	defer t.lock.Unlock()
	head := `{"p":"ran"` + t.key + `,"fns":[`
	b, item := []byte(head), []byte(nil)
	send := func() {
		if len(b) > len(head) && !p.stopped.Load() {
			p.write(append(b, "]}\n"...))
			records++
		}
		b = b[:len(head)]
	}
	for _, use := range t.all {
		calls, marks := use.calls.Load()-use.toldCalls, use.markCount()
		if calls == 0 && marks == use.toldMarks {
			continue
		}
		use.toldCalls, use.toldMarks = use.toldCalls+calls, marks
		for from := 0; from < len(use.marks); from, calls = from+linesAtOnce, 0 {
			item = append(append(append(item[:0], '['), use.fn.ref[len(`,"f":`):]...), ',')
			item = append(use.appendLines(strconv.AppendUint(item, calls, 10), from, from+linesAtOnce), ']')
			if len(b)+len(item) > maxRecord {
				send()
			}
			b = append(separated(b), item...)
		}
	}
	send()
	return records
}
