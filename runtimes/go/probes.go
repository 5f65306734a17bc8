// What code calls under `run`, and which of its calls are written.

package ouroboros

// layoutVersion changes whenever process or anything that it leads to does.
const layoutVersion = 0x4f560001

type processProbes struct {
	testCalls  uint64
	focus      map[string]bool // nil without one
	outside    *test           // stands for no test
	testsLock  sync.Mutex      // over running, and what each test has heard
	running    map[string]*test
	labels     table
	identities identities
}

type functionProbes struct {
	index, line, lines int
	file               string
	self               string   // the receiver's name; it follows the arguments
	watches            []string // the function that evaluates them comes last
	hasState           bool
	hasFlow            bool
	hasLines           bool
	seesTests          bool
	countsAllocations  bool
	idle               *frame // takes the probes of calls that are not recorded
}

type frameProbes struct {
	at        int // the current line, counted from the function's
	marks     []lineMarks
	test      *test
	depth     int
	isFrugal  bool // a caller counts allocations
	ownsTest  bool
	hasSteps  bool
	steps     *steps
	state     *state
	beganHere bool // of the panic that is passing
}

type goroutineProbes struct {
	pieces        []piece
	panicStack    []place
	beginsExample bool
}

// variable falls back on the settings that `run` left, for a child with an environment of its own.
func variable(name string) string {
	if os.Getenv(TRACE_VARIABLE) != "" {
		return os.Getenv(name)
	}
	saved, _ := os.ReadFile(settingsFile)
	_, rest, _ := strings.Cut(string(saved), "\x00"+name+"=")
	value, _, _ := strings.Cut(rest, "\x00")
	return value
}

func (p *process) prepare() {
	p.testCalls, p.outside, p.running = setting(TEST_CALLS_VARIABLE, 0), &test{}, map[string]*test{}
	if names, err := os.ReadFile(variable(FOCUS_VARIABLE)); err == nil {
		p.focus = map[string]bool{}
		for _, name := range strings.Split(string(names), "\n") {
			p.focus[name] = true
		}
	}
}

// describe reads the rest of a site: flags, the number of lines, the receiver and any watches.
func (fn *function) describe(p *process, site []string, probes string) (keys string) {
	part := strings.Split(probes, "\x00")
	has := func(flag string) bool { return strings.Contains(part[0], flag) }
	fn.hasState, fn.hasFlow, fn.hasLines = has("s"), has("f"), has("l")
	fn.seesTests, fn.countsAllocations = has("t"), has("a")
	fn.index, fn.file, fn.self, fn.watches = len(p.known), site[4], part[2], part[3:]
	fn.line, _ = strconv.Atoi(site[2])
	fn.lines, _ = strconv.Atoi(part[1])
	fn.idle = &frame{frameProbes: frameProbes{marks: make([]lineMarks, fn.lines)}}
	if fn.self == "" {
		return ""
	}
	return `,"self":` + literal(fn.self, 200)
}

// Probe is a call in progress. It keeps the arguments alive, to be read again.
type Probe struct {
	f    *frame
	args []interface{}
}

// Enter records an entry.
//
//go:norace
func Enter(site string, args ...interface{}) Probe {
	p := current()
	f := p.push(site, args)
	if f == nil {
		return Probe{idleFrame(p, site), args}
	}
	fn, caller := f.fn, f.caller
	f.at, f.test, f.depth, f.ownsTest = 0, caller.test, caller.depth+1, false
	f.isFrugal = caller.isFrugal || fn.countsAllocations
	if f.isRoot() || f.on.beginsExample || f.test.hasEnded.Load() {
		f.findTest()
	}
	use := f.test.usageOf(fn)
	use.calls.Add(1)
	f.marks, f.hasSteps = use.marks, false
	if f.state != nil {
		f.state.yields = 0
	}
	isWritten := f.isWithinLimit(use)
	if f.begin(isWritten); isWritten && fn.hasLines && f.id != 0 && !f.test.isSidelined {
		f.beginSteps()
	}
	return Probe{f, args}
}

func idleFrame(p *process, site string) *frame {
	if p != nil {
		return p.functionAt(site).idle
	}
	lines, _ := strconv.Atoi(strings.Split(site, "\x00")[2])
	return &frame{frameProbes: frameProbes{marks: make([]lineMarks, lines)}}
}

func (f *frame) isWithinLimit(use *usage) bool {
	p, fn, t := f.on.p, f.fn, f.test
	written, limit := &use.written, p.maxCalls
	isDeep := t != p.outside && p.focus == nil && !fn.hasLines && len(fn.watches) == 0 && p.testCalls > 0 &&
		(f.depth > SHALLOW_DEPTH || t.isLate && f.depth == SHALLOW_DEPTH)
	if t.isSidelined || isDeep && t.isLate && f.depth > SHALLOW_DEPTH {
		written = &fn.calls
	}
	if isDeep || t.isSidelined && p.testCalls > 0 {
		limit = p.testCalls
	}
	return limit == 0 || written.Load() < limit && written.Add(1) <= limit
}

func (c Probe) call() *frame { return (*frame)(hide(unsafe.Pointer(c.f))) } // or the arguments would escape

// Leave is deferred with pointers to the results. It sees a panic without recovering it.
//
//go:norace
func (c Probe) Leave(results ...interface{}) {
	f := c.call()
	s := f.on
	if s == nil {
		return
	}
	raised := s.g.panicDepth() > f.panics
	if raised || f.id != 0 || f.fn.seesTests || f.isRoot() {
		f.leave(raised, *(*[]eface)(hide(unsafe.Pointer(&results))))
	}
	s.top = f.caller
}

func (f *frame) leave(raised bool, results []eface) {
	s, p := f.on, f.on.p
	if f.beganHere = raised && f.isNewPanic(); f.beganHere {
		s.panicStack = f.appendStack(s.panicStack[:0])
	}
	if f.fn.seesTests || raised {
		f.noticeFailures()
	}
	if f.hasSteps {
		f.steps.end()
	}
	if f.id != 0 || raised && !f.test.isSidelined {
		f.finish(raised, results)
	}
	if !f.isRoot() && !f.ownsTest {
		return
	}
	if raised && (p.layout.thrown(s.g) != nil || !isGoexit()) {
		f.noticePanic()
	} else if f.test == p.outside && f.id != 0 && !f.isFrugal && p.spare.Load() > 0 {
		// Where main is not wrapped, this may be the last that is heard of the process.
		p.spare.Add(-p.flushCounts() - p.writeRan(f.test))
	}
}

// Flush runs wherever the process may end, since Go has no exit hook.
func Flush() {
	if p := current(); p != nil {
		for _, t := range append(p.runningTests(), p.outside) {
			p.writeRan(t)
		}
		p.flushCounts()
	}
}

// At comes before a statement. Lines are counted from the function's own. Inlined, a probe
// would stand at the return address of the call before it, and FuncForPC would name it for that.
//
//go:noinline
//go:norace
func (c Probe) At(line int) { c.f.at, c.f.marks[line].ran = line, true }

// Yes opens the block of a true condition.
//
//go:noinline
//go:norace
func (c Probe) Yes(line int) { c.f.marks[line].wasTrue = true }

// No opens the block of a false condition.
//
//go:noinline
//go:norace
func (c Probe) No(line int) { c.f.marks[line].wasFalse = true }
