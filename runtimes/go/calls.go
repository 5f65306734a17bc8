// Functions, goroutines, and the records of calls.

package ouroboros

// Exit goes round the argument of os.Exit.
func Exit(status int) int {
	Flush()
	return status
}

type function struct {
	calls   atomic.Uint64 // toward its limit
	counted atomic.Uint64 // past it
	flushed atomic.Uint64 // the count last written as final
	name    string        // `,"fn":CUT_MARKER`
	ref     string        // `,"f":CUT_MARKER`
	minimal bool
	params  []string
	secret  []bool // by parameter
	functionProbes
}

// functionAt takes "ref|name|line|params|file". A minimal wrap puts "-" before the params.
func (p *process) functionAt(site string) *function {
	key := uint64(site[0]) | uint64(site[1])<<8 | uint64(site[2])<<16 | uint64(site[3])<<24 |
		uint64(site[4])<<32 | uint64(site[5])<<40 | uint64(site[6])<<48 | uint64(site[7])<<56
	if found := p.functions.get(key); found != nil {
		return (*function)(found)
	}
	return p.announce(key, site)
}

func (p *process) announce(key uint64, site string) *function {
	p.lock.Lock()
	defer p.lock.Unlock()
	if found := p.functions.get(key); found != nil {
		return (*function)(found)
	}
	site, probes, _ := strings.Cut(site, "\x00")
	part := strings.SplitN(site+"||||", "|", 5)
	part[4] = strings.TrimRight(part[4], "|")
	fn := &function{name: `,"fn":` + literal(part[1], 600), ref: `,"f":` + literal(part[0], 40), minimal: strings.HasPrefix(part[3], "-")}
	fn.params = strings.FieldsFunc(part[3], func(c rune) bool { return c == ',' || c == '-' })
	place := fn.name + `,"file":` + literal(part[4], 1500) + `,"line":` + part[2]
	line := `{"p":"fn"` + fn.ref + place + `,"params":[`
	for at, name := range fn.params {
		fn.secret = append(fn.secret, p.isSecret(fold(nil, name)))
		if at > 0 && len(line) < maxRecord-400 {
			line += ","
		}
		if line[len(line)-1] != '"' {
			line += literal(name, 200)
		}
	}
	if line += "]" + fn.describe(p, part, probes); fn.minimal {
		line += `,"min":true`
	}
	if p.blind != "" {
		line = `{"p":"gap"` + place + `,"why":` + literal(p.blind, 200)
	}
	p.write([]byte(line + "}\n"))
	p.known = append(p.known, fn)
	p.functions.put(key, unsafe.Pointer(fn))
	return fn
}

func (p *process) writeCount(b []byte, fn *function, n uint64, end string) []byte {
	b = append(append(append(b[:0], `{"p":"count","pr":"`...), p.tag...), '"')
	b = append(append(append(b, fn.name...), fn.ref...), `,"n":`...)
	b = append(append(strconv.AppendUint(b, n, 10), end...), "}\n"...)
	if end == "" {
		p.counting.Store(true)
	}
	if !p.stopped.Load() {
		p.write(b)
	}
	return b
}

// flushCounts writes the counts as final. The next counted call of a function writes a higher
// count, which makes it a lower bound again.
func (p *process) flushCounts() (records int64) {
	if p == nil || !p.counting.Swap(false) {
		return 0
	}
	p.lock.Lock()
	defer p.lock.Unlock()
	var b []byte
	for _, fn := range p.known {
		if n := fn.counted.Load(); n > fn.flushed.Load() {
			fn.flushed.Store(n)
			b = p.writeCount(b, fn, n, `,"end":true`)
			records++
			// Another goroutine may have counted before it could see the flush.
			if now := fn.counted.Load(); now > n {
				b = p.writeCount(b, fn, now, "")
			}
		}
	}
	return records
}

// A frame is a call in progress. A goroutine keeps one for each depth, and uses it again.
type frame struct {
	on             *goroutine
	caller, callee *frame
	fn             *function
	id             uint64 // 0 until the entry is written
	start          int64
	panics         uintptr
	argv           uintptr
	argc           int
	onStack        bool
	frameProbes
}

type goroutine struct {
	printer
	g        *gHead
	id       uint64
	thread   string // `","th":CUT_MARKER`
	top      *frame
	base     frame // stands below the first call
	line     []byte
	lengths  []byte
	muted    bool       // while the program is asked for a message or a watched value
	lastSeen [3]uintptr // the latest panic
	seenFrom *frame     // the call that it reaches next
	message  []byte
	goroutineProbes
}

// The runtime never frees a g but hands it to later goroutines, which bounds the table.
//
//go:norace
func (p *process) thisGoroutine() *goroutine {
	g := p.layout.thisG()
	key, id := uint64(uintptr(unsafe.Pointer(g))), p.layout.idOf(g)
	slot := (**goroutine)(p.goroutines.get(key))
	if slot == nil {
		var empty *goroutine
		slot = &empty
		p.goroutines.put(key, unsafe.Pointer(slot))
	}
	if *slot == nil || (*slot).id != id {
		*slot = &goroutine{printer: printer{p: p}, g: g, id: id}
		(*slot).top = &(*slot).base
	}
	return *slot
}

// push gives a frame for a call, or nil if it is not to be recorded.
//
//go:norace
func (p *process) push(site string, args []interface{}) *frame {
	if p == nil || p.stopped.Load() {
		return nil
	}
	fn := p.functionAt(site)
	if p.blind != "" {
		return nil
	}
	s := p.thisGoroutine()
	if s.muted {
		return nil
	}
	if s.top.callee == nil {
		s.top.callee = &frame{on: s, caller: s.top}
	}
	f := s.top.callee
	f.fn, f.id, f.panics, f.argc = fn, 0, s.g.panicDepth(), len(args)
	if len(args) > 0 {
		f.argv, f.onStack = s.g.anchor(unsafe.Pointer(&args[0]))
	}
	s.top = f
	return f
}

func (f *frame) isRoot() bool { return f.caller.fn == nil }

//go:norace
//go:nocheckptr
func (f *frame) arg(i int) *eface {
	return (*eface)(plus(f.on.g.resolve(f.argv, f.onStack), uintptr(i)*2*word))
}

// begin writes the entry, or else counts the call.
func (f *frame) begin(isWritten bool) {
	if s := f.on; isWritten {
		f.start = nanotime()
		f.writeEntries(false)
	} else if n := f.fn.counted.Add(1); n%COUNT_INTERVAL == 0 || n == f.fn.flushed.Load()+1 {
		if n%COUNT_INTERVAL == 0 && n < THINNING*(n&-n) {
			f.caller.writeEntries(true)
		}
		s.line = s.p.writeCount(s.line, f.fn, n, "")
	}
	f.start = nanotime()
}

// writeEntries writes what is missing of this call and its callers, the outermost first.
func (f *frame) writeEntries(isLate bool) {
	if f.fn == nil || f.id != 0 {
		return
	}
	s, at := f.on, f
	if s.thread == "" {
		s.thread = `","th":"` + s.p.pid + "." + strconv.FormatUint(s.id, 10) + `"`
		s.line, s.text = make([]byte, 0, 256), make([]byte, 0, 64)
	}
	for !at.isRoot() && at.caller.id == 0 {
		at = at.caller
	}
	for ; at != f.callee && !s.p.stopped.Load(); at = at.callee {
		at.writeEntry(isLate || at != f)
	}
}

func (f *frame) writeEntry(isLate bool) {
	s, p := f.on, f.on.p
	f.id = p.lastID.Add(1)
	b := p.appendTime(append(s.line[:0], `{"p":"in","t":"`...), f.start)
	b = p.appendID(append(b, `Z","id":"`...), f.id)
	if !f.isRoot() {
		b = p.appendID(append(b, `","pa":"`...), f.caller.id)
	}
	b = append(append(append(append(b, s.thread...), f.fn.name...), f.fn.ref...), `,"a":"`...)
	s.lengths = s.lengths[:0]
	count := 0
	for fits := !f.fn.minimal; fits && count < len(f.fn.params); count++ {
		if count > 0 {
			b = append(b, ", "...)
		}
		if f.fn.secret[count] {
			s.text = append(s.text[:0], MASKED_MARKER...)
		} else {
			s.show(f.arg(count), false, p.valueLimit)
		}
		from := len(b)
		b, fits = escape(b, s.text, maxRecord-len(s.lengths))
		s.lengths = strconv.AppendInt(append(s.lengths, ','), charactersOf(b[from:]), 10)
	}
	if b = append(b, `","k":""`...); count > 1 {
		b = append(append(append(b, `,"al":[`...), s.lengths[1:]...), ']')
	}
	if isLate {
		b = append(b, `,"late":true`...)
	}
	s.line = append(f.appendEntryKeys(b, isLate), "}\n"...)
	p.write(s.line)
}

// charactersOf counts the code points that the inside of a JSON string stands for.
func charactersOf(escaped []byte) (count int64) {
	for at := 0; at < len(escaped); at++ {
		if escaped[at]&0xc0 != 0x80 {
			count++
		}
		if escaped[at] == '\\' {
			if at++; escaped[at] == 'u' {
				at += 4
			}
		}
	}
	return count
}

// finish writes the completion of a call that raised, or whose entry was written.
func (f *frame) finish(raised bool, results []eface) {
	s, p, took := f.on, f.on.p, nanotime()-f.start
	if raised {
		f.writeEntries(true)
	}
	if f.id == 0 {
		return
	}
	b := append(append(p.appendID(append(s.line[:0], `{"p":"out","id":"`...), f.id), '"'), f.fn.name...)
	if raised {
		f.describePanic()
		b, _ = escape(append(b, `,"x":"`...), s.text, maxRecord)
	} else if b = append(b, `,"r":"`...); !f.fn.minimal {
		b = s.appendResults(b, results)
	}
	b = strconv.AppendInt(append(b, `","d":`...), took/1e9, 10)
	b = appendDigits(append(b, '.'), uint32(took%1e9), 9)
	s.line = append(f.appendExitKeys(b, raised, results), "}\n"...)
	p.write(s.line)
}

func (s *goroutine) appendResults(b []byte, results []eface) []byte {
	if len(results) == 0 {
		return append(b, "void"...)
	}
	if len(results) == 1 {
		s.show(&results[0], true, s.p.valueLimit)
		b, _ = escape(b, s.text, maxRecord)
		return b
	}
	// Each result is owed a share, so that a long first one does not hide the error after it.
	room, owed := s.p.valueLimit-2*len(results), 0
	share := room/len(results) | 1
	for i := 1; i < len(results); i++ {
		owed += s.show(&results[i], true, share)
	}
	b = append(b, '(')
	for i := range results {
		if i > 0 {
			owed -= s.show(&results[i], true, share)
			b = append(b, ", "...)
		}
		if room-owed < 1 {
			return append(b, CUT_MARKER...)
		}
		room -= s.show(&results[i], true, room-owed)
		b, _ = escape(b, s.text, maxRecord)
	}
	return append(b, ')')
}

// isNewPanic tells whether the panic that is passing began in this call.
//
//go:norace
func (f *frame) isNewPanic() bool {
	s := f.on
	value := s.p.layout.thrown(s.g)
	boxed := (*eface)(hide(unsafe.Pointer(&value)))
	seen := [3]uintptr{uintptr(boxed.typ), uintptr(boxed.data), s.g.panicDepth()}
	isNew := seen != s.lastSeen || s.seenFrom != f
	if s.lastSeen, s.seenFrom = seen, f.caller; isNew {
		s.message = s.message[:0]
	}
	return isNew
}

// describePanic leaves "Type: message" in the text. The program is asked once for each panic.
//
//go:norace
func (f *frame) describePanic() {
	s := f.on
	value := s.p.layout.thrown(s.g)
	kind := kindOf(value)
	if value == nil && isGoexit() {
		kind, value = "runtime.Goexit", "the goroutine exited"
	}
	if !f.fn.minimal && len(s.message) == 0 {
		s.showMessage(value)
		s.message = append(append(s.message, ": "...), s.text...)
	}
	if s.text = append(s.text[:0], kind...); !f.fn.minimal {
		s.text = append(s.text, s.message...)
	}
	s.cut(s.p.valueLimit)
}

func kindOf(thrown interface{}) string {
	if _, plain := thrown.(string); thrown == nil || plain {
		return "panic"
	}
	return reflect.TypeOf(thrown).String()
}

func (s *goroutine) showMessage(thrown interface{}) {
	if message, ok := s.ask(thrown); ok {
		s.text = append(s.text[:0], message...)
	} else {
		s.show((*eface)(hide(unsafe.Pointer(&thrown))), false, s.p.valueLimit)
	}
}

func (s *goroutine) ask(value interface{}) (message string, ok bool) {
	s.muted = true
	defer func() {
		s.muted = false
		_ = recover()
	}()
	if err, is := value.(error); is {
		value = err.Error()
	}
	if message, ok = value.(string); len(message) > 4*s.p.valueLimit {
		message = message[:4*s.p.valueLimit]
	}
	return message, ok
}
