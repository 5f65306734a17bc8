// Package testing has no hook for a failure. So test code looks, before each statement, at whether
// its test has failed and what it has logged. That sees t.Errorf from any helper or library.

package ouroboros

const maxFailures = 20

type place struct {
	file string
	line int
}

func (at place) keys() string {
	return `,"file":` + literal(at.file, 500) + `,"line":` + strconv.Itoa(at.line)
}

type failures struct {
	noticing    sync.Mutex
	guard       *sync.RWMutex // of the testing.T, over the next three
	failed      *bool
	skipped     *bool
	output      *[]byte
	heard       []byte // stands for output under -v, where that is printed at once
	read        int
	sawFailed   bool
	lastLog     string
	isExplained atomic.Bool
	told        atomic.Int32
}

// privateField gives a pointer to a field of a struct, or nil if it is no longer there.
func privateField(pointer reflect.Value, name string) interface{} {
	if pointer.Kind() != reflect.Ptr || pointer.IsNil() {
		return nil
	}
	holds, offset := fieldOf(pointer.Type().Elem(), name)
	if holds == nil {
		return nil
	}
	return reflect.NewAt(holds, plus(pointer.UnsafePointer(), offset)).Interface()
}

func privatePointer(pointer reflect.Value, name string) reflect.Value {
	return reflect.Indirect(reflect.ValueOf(privateField(pointer, name)))
}

//go:norace
func isSet(flag interface{}) bool {
	set, _ := flag.(*bool)
	return set != nil && *set
}

// A tee stands before the writer of `go test -v`.
type tee struct {
	to       io.Writer
	p        *process
	lastName *string // of the test that is printing
}

func (w *tee) Write(text []byte) (int, error) {
	if t := w.p.testNamed(*w.lastName); t != nil && strings.HasPrefix(string(text), "    ") {
		w.p.testsLock.Lock()
		t.heard = append(t.heard, text...)
		w.p.testsLock.Unlock()
	}
	return w.to.Write(text)
}

//go:norace
func (t *test) listen(p *process, handle reflect.Value) {
	t.guard, _ = privateField(handle, "mu").(*sync.RWMutex)
	t.failed, _ = privateField(handle, "failed").(*bool)
	t.skipped, _ = privateField(handle, "skipped").(*bool)
	if t.output, _ = privateField(handle, "output").(*[]byte); t.guard == nil || t.failed == nil {
		t.output = nil
	}
	chatty := privatePointer(handle, "chatty")
	writer, _ := privateField(chatty, "w").(*io.Writer)
	lastName, _ := privateField(chatty, "lastName").(*string)
	if t.output == nil || writer == nil || lastName == nil {
		return
	}
	if t.output = &t.heard; strings.HasSuffix(reflect.TypeOf(*writer).String(), "tee") {
		return
	}
	ours := &tee{*writer, p, lastName}
	// Package testing knows the top of its tree by its having this same writer.
	for up := handle; up.IsValid() && !up.IsNil(); up = privatePointer(up, "parent") {
		if own, _ := privateField(up, "w").(*io.Writer); own != nil && *own == *writer {
			*own = ours
		}
	}
	*writer = ours
}

// Check comes before each statement of test code.
func (c Probe) Check() {
	if f := c.call(); f.on != nil {
		f.noticeFailures()
	}
}

// Logged follows t.Log and its like, whose text is no failure.
func (c Probe) Logged() {
	if f := c.call(); f.on != nil {
		for t := f.test; t != nil; t = t.parent {
			if t.hasNews() {
				t.notice(f.on.p, f, false)
			}
		}
	}
}

func (f *frame) noticeFailures() {
	for t := f.test; t != nil; t = t.parent {
		if t.hasNews() {
			t.notice(f.on.p, f, true)
		}
	}
}

//go:norace
func (t *test) hasNews() bool {
	return t.output != nil && (len(*t.output) != t.read || *t.failed != t.sawFailed)
}

// news gives the messages that the test has logged since it was last asked.
func (t *test) news(p *process) (messages []string, failed bool) {
	t.guard.RLock()
	defer t.guard.RUnlock()
	p.testsLock.Lock()
	defer p.testsLock.Unlock()
	if t.read < len(*t.output) {
		for _, line := range strings.SplitAfter(string((*t.output)[t.read:]), "\n") {
			if rest := strings.TrimPrefix(line, "        "); rest != line && len(messages) > 0 {
				if last := &messages[len(messages)-1]; len(*last) < 4*MESSAGE_CHARACTERS {
					*last += rest
				}
			} else if line != "" {
				messages = append(messages, strings.TrimPrefix(line, "    "))
			}
		}
	}
	t.heard = t.heard[:0]
	t.read = len(*t.output)
	return messages, *t.failed
}

// notice writes the failures that are new. There is no frame once the test's function has ended.
func (t *test) notice(p *process, f *frame, mayBeFailure bool) {
	if t.output == nil || t.hasEnded.Load() {
		return
	}
	t.noticing.Lock()
	defer t.noticing.Unlock()
	messages, failed := t.news(p)
	isOwn := f != nil && f.test == t
	for _, message := range messages {
		// The report of a subtest is news only if that subtest was not seen.
		if strings.HasPrefix(message, "--- ") && (t.isExplained.Load() || !strings.HasPrefix(message, "--- FAIL")) {
			continue
		} else if failed && mayBeFailure {
			t.writeLogged(p, f, message)
		} else {
			t.lastLog = message
		}
	}
	// A subtest's failure shows in its parents at once, and is explained when it is noticed there.
	if failed && !t.isExplained.Load() && (f == nil || isOwn && !t.sawFailed && !p.hasFailingSubtest(t)) {
		if t.lastLog == "" {
			t.lastLog = "the test was marked as failed, with no message"
		}
		t.writeLogged(p, f, t.lastLog)
	}
	t.sawFailed = failed
}

func (p *process) hasFailingSubtest(t *test) bool {
	for _, other := range p.runningTests() {
		if other.parent == t && isSet(other.failed) {
			return true
		}
	}
	return false
}

func (f *frame) appendStack(stack []place) []place {
	for ; f != nil && f.fn != nil && len(stack) < STACK_FRAMES; f = f.caller {
		stack = append(stack, place{f.fn.file, f.fn.line + f.at})
	}
	return stack
}

func (t *test) placeIn(stack []place) place {
	for _, at := range stack {
		if at.file == t.where.file {
			return at
		}
	}
	return t.where
}

// writeLogged takes "file.go:12: text", in which package testing has passed over helpers.
func (t *test) writeLogged(p *process, f *frame, message string) {
	stack := f.appendStack(nil)
	where := t.placeIn(stack)
	prefix, text, _ := strings.Cut(message, ": ")
	file, number, _ := strings.Cut(prefix, ":")
	if line, err := strconv.Atoi(number); err == nil {
		if message = text; strings.HasSuffix("/"+where.file, "/"+file) {
			where.line = line
		}
	}
	// Testify opens with the stack, and sets its text in a column.
	if _, text, ok := strings.Cut(message, "\tError:      \t"); ok {
		message = strings.ReplaceAll(text, "\t            \t", "")
	}
	t.writeFailure(p, strings.TrimSpace(message), where, stack)
}

func (t *test) writeFailure(p *process, message string, where place, stack []place) {
	if t.isExplained.Store(true); t.told.Add(1) > maxFailures {
		return
	}
	for before, rest, found := strings.Cut(message, "\x1b["); found; before, rest, found = strings.Cut(message, "\x1b[") {
		message = before + strings.TrimPrefix(strings.TrimLeft(rest, "0123456789;"), "m")
	}
	w := printer{text: []byte(message)}
	w.cut(MESSAGE_CHARACTERS)
	b := []byte(`{"p":"fail"` + t.key + `,"message":` + literal(string(w.text), 2800) + where.keys() + `,"stack":[`)
	for _, at := range stack {
		if item := "[" + literal(at.file, 500) + "," + strconv.Itoa(at.line) + "]"; len(b)+len(item) < maxRecord {
			b = append(separated(b), item...)
		}
	}
	p.writeRecord(string(b) + "]")
}

// noticePanic follows a panic that leaves a goroutine's first call, and may well end the process.
func (f *frame) noticePanic() {
	if s, t := f.on, f.test; f.ownsTest {
		t.hasPanicked.Store(true)
		f.describePanic()
		t.writeFailure(s.p, string(s.text), t.placeIn(s.panicStack), s.panicStack)
	}
	Flush()
}
