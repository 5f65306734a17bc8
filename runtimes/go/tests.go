// The tests of `go test`: where each begins and ends, and which goroutines are its own.

package ouroboros

// A goroutine hands its profiler labels to those that it starts. Go keeps these two open as well.

//go:linkname setLabels runtime/pprof.runtime_setProfLabel
func setLabels(labels unsafe.Pointer)

//go:linkname getLabels runtime/pprof.runtime_getProfLabel
func getLabels() unsafe.Pointer

// A label reads to the profiler as an empty set of labels.
type label struct {
	empty [4]unsafe.Pointer
	test  *test
}

// A runner is a *testing.T or a *testing.F.
type runner interface {
	Name() string
	Failed() bool
	Skipped() bool
	Cleanup(func())
}

type test struct {
	usages
	hasEnded    atomic.Bool
	hasPanicked atomic.Bool
	name, id    string
	key         string // `,"te":"…"`
	where       place
	parent      *test
	label       *label
	isSidelined bool // there is a focus, and this test is not in it
	isLate      bool
	runner      runner
	failures
}

// findTest finds the test of a goroutine's first call: the one that it is given, or that started it.
func (f *frame) findTest() {
	p, s := f.on.p, f.on
	t := (*test)(p.labels.get(uint64(uintptr(getLabels()))))
	if s.beginsExample {
		s.beginsExample, f.ownsTest = false, true
	} else if f.isRoot() {
		f.depth = 2
		if given := f.givenTest(); given != nil {
			t = given
			t.adopt()
		}
	}
	if f.ownsTest {
		f.depth = 1
	}
	for t != nil && t.hasEnded.Load() {
		t = t.parent
	}
	if f.test = t; t == nil {
		f.test = p.outside
	}
}

// adopt makes this goroutine, and those that it starts, part of the test.
func (t *test) adopt() { setLabels(unsafe.Pointer(t.label)) }

// runnerWithin finds a *testing.T or *testing.F, also where a suite keeps it in a field.
//
//go:norace
//go:nocheckptr
func runnerWithin(t *plan, at unsafe.Pointer, depth int) (*plan, unsafe.Pointer) {
	if t != nil && t.kind == reflect.Ptr {
		if t, at = t.elem, *(*unsafe.Pointer)(at); at == nil {
			return nil, nil
		} else if t.name == "testing.T" || t.name == "testing.F" {
			return t, at
		}
	}
	for i := 0; t != nil && depth > 0 && i < len(t.fields); i++ {
		if held, address := runnerWithin(t.fields[i].holds, t.fields[i].within(at), depth-1); held != nil {
			return held, address
		}
	}
	return nil, nil
}

func (f *frame) givenTest() *test {
	if !f.fn.seesTests {
		return nil
	}
	defer ignoreFault(debug.SetPanicOnFault(true))
	for i := 0; i < f.argc; i++ {
		t, at := f.on.p.locate(f.arg(i), false)
		if t, at = runnerWithin(t, at, 3); t != nil && !f.on.g.holds(at) {
			return f.testOf(reflect.NewAt(t.of, at))
		}
	}
	return nil
}

func (g *gHead) holds(at unsafe.Pointer) bool {
	_, onStack := g.anchor(at)
	return onStack
}

func (f *frame) testOf(handle reflect.Value) *test {
	p, r := f.on.p, handle.Interface().(runner)
	if known := p.testNamed(r.Name()); r.Name() == "" || known != nil && known.name == r.Name() {
		return known
	} else if isSet(privateField(handle, "finished")) {
		return nil
	}
	t := &test{name: r.Name(), where: place{f.fn.file, f.fn.line}, runner: r}
	t.listen(p, handle)
	p.beginTest(t)
	f.ownsTest = true
	stopWatching := p.watchForHang(t)
	// The first clean-up function runs last, after parallel subtests too.
	r.Cleanup(func() {
		stopWatching()
		failed := r.Failed() || t.hasPanicked.Load()
		if t.notice(p, nil, true); failed {
			p.endTest(t, "failed")
		} else if r.Skipped() {
			p.endTest(t, "skipped")
		} else {
			p.endTest(t, "passed")
		}
	})
	return t
}

// testNamed gives the running test of this name, or else the nearest that it is a subtest of.
func (p *process) testNamed(name string) *test {
	p.testsLock.Lock()
	defer p.testsLock.Unlock()
	for p.running[name] == nil && strings.Contains(name, "/") {
		name = name[:strings.LastIndex(name, "/")]
	}
	return p.running[name]
}

func (p *process) runningTests() (all []*test) {
	p.testsLock.Lock()
	defer p.testsLock.Unlock()
	for _, t := range p.running {
		all = append(all, t)
	}
	return all
}

func (p *process) beginTest(t *test) {
	os.Getenv(TRACE_VARIABLE) // go test notes this, and caches no result across two traces
	p.writeRan(p.outside)
	number := p.lastID.Add(1)
	t.id, t.isLate = `"`+string(p.appendID(nil, number))+`"`, number > SUITE_CALLS
	t.key, t.parent, t.label = `,"te":`+t.id, p.testNamed(t.name), &label{test: t}
	t.isSidelined = p.focus != nil && !p.focus[t.name] && (t.parent == nil || t.parent.isSidelined)
	record := `{"p":"test","id":` + t.id + `,"name":` + literal(t.name, 2000)
	if t.parent != nil {
		record += `,"pa":` + t.parent.id
	}
	p.writeRecord(record + t.where.keys())
	p.labels.put(uint64(uintptr(unsafe.Pointer(t.label))), unsafe.Pointer(t))
	p.testsLock.Lock()
	defer p.testsLock.Unlock()
	p.running[t.name] = t
}

func (p *process) endTest(t *test, outcome string) {
	t.hasEnded.Store(true)
	p.writeRan(t)
	p.writeRecord(`{"p":"end"` + t.key + `,"outcome":"` + outcome + `"`)
	if t.parent == nil {
		p.flushCounts()
	} else if outcome == "failed" {
		t.parent.isExplained.Store(true)
	}
	t.lock.Lock()
	t.all = nil
	atomic.StorePointer(&t.byIndex, nil)
	t.lock.Unlock()
	p.testsLock.Lock()
	defer p.testsLock.Unlock()
	delete(p.running, t.name)
}

func (p *process) writeRecord(unclosed string) {
	if !p.stopped.Load() {
		p.write([]byte(unclosed + "}\n"))
	}
}

// watchForHang tells what a slow test has run and where it stands, at doubling intervals and just
// before its deadline. With no deadline there is no timer, which would hide a deadlock from Go.
func (p *process) watchForHang(t *test) (stop func()) {
	timed, ok := t.runner.(interface{ Deadline() (time.Time, bool) })
	var deadline time.Time
	if ok = ok && !strings.Contains(t.name, "/") && t.parent == nil; ok {
		deadline, ok = timed.Deadline()
	}
	if !ok {
		return func() {}
	}
	var timer atomic.Value
	var wait func(time.Duration)
	wait = func(span time.Duration) {
		if left := time.Until(deadline) - 200*time.Millisecond; left <= 0 {
			return
		} else if left < span {
			span = left
		}
		timer.Store(time.AfterFunc(span, func() {
			if !t.hasEnded.Load() {
				p.writeStanding(t)
				wait(2 * span)
			}
		}))
	}
	wait(2 * time.Second)
	return func() {
		if set, ok := timer.Load().(*time.Timer); ok {
			set.Stop()
		}
	}
}

//go:norace
func (t *test) isWithin(outer *test) bool {
	return t != nil && (t == outer || t.parent.isWithin(outer))
}

//go:norace
func (p *process) writeStanding(outer *test) {
	for _, t := range p.runningTests() {
		if t.isWithin(outer) {
			p.writeRan(t)
		}
	}
	for i := range p.goroutines {
		for at := (*link)(atomic.LoadPointer(&p.goroutines[i])); at != nil; at = (*link)(at.next) {
			s := *(**goroutine)(at.value)
			if s == nil {
				continue
			}
			for f, n := s.top, 0; f != nil && f.fn != nil && n < STACK_FRAMES; f = f.caller {
				if id := f.id; id != 0 && f.fn.hasFlow && f.test.isWithin(outer) {
					p.writeRecord(`{"p":"at","id":"` + string(p.appendID(nil, id)) + `","l":` + strconv.Itoa(f.fn.line+f.at))
					n++
				}
			}
		}
	}
}

// Example begins an example that has an output comment, and gives what ends it. Package testing
// tells nobody its verdict, so the output is compared here too, on its way there.
func Example(name, file string, line int, want string, isUnordered bool) (end func()) {
	p, stdout := current(), os.Stdout
	if p.blind != "" || p.stopped.Load() || p.labels.get(uint64(uintptr(getLabels()))) != nil {
		return func() {}
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		return func() {}
	}
	t, before, printed := &test{name: name, where: place{file, line}}, getLabels(), make(chan string)
	go func() {
		var all strings.Builder
		_, _ = io.Copy(io.MultiWriter(&all, stdout), reader)
		reader.Close()
		printed <- all.String()
	}()
	os.Stdout = writer
	p.beginTest(t)
	t.adopt()
	p.thisGoroutine().beginsExample = true
	return func() {
		writer.Close()
		os.Stdout = stdout
		setLabels(before)
		got, outcome := <-printed, "failed"
		if normalOutput(got, isUnordered) == normalOutput(want, isUnordered) && !t.hasPanicked.Load() {
			outcome = "passed"
		} else if !t.hasPanicked.Load() {
			t.writeFailure(p, "got:\n"+strings.TrimSpace(got)+"\nwant:\n"+want, t.where, nil)
		}
		p.endTest(t, outcome)
	}
}

func normalOutput(output string, isUnordered bool) string {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	if isUnordered {
		sort.Strings(lines)
	}
	return strings.Join(lines, "\n")
}
