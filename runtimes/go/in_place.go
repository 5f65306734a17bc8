//go:build in_place

// What code that is wrapped in place calls. Under `run`, probes.go stands in for this file.

package ouroboros

// layoutVersion changes whenever process or anything that it leads to does.
const layoutVersion = 0x4f550002

// Call is a call in progress. It keeps the arguments alive in case the entry is written late.
type Call struct {
	f    *frame
	args []interface{}
}

// In records an entry.
func In(site string, args ...interface{}) Call {
	p := current()
	f := p.push(site, args)
	if f != nil {
		f.begin(p.maxCalls == 0 || f.fn.calls.Load() < p.maxCalls && f.fn.calls.Add(1) <= p.maxCalls)
	}
	return Call{f, args}
}

// Out is deferred with pointers to the results. It sees a panic without recovering it.
//
//go:norace
func (c Call) Out(results ...interface{}) {
	f := (*frame)(hide(unsafe.Pointer(c.f))) // or the arguments would escape with it
	if f == nil {
		return
	}
	raised := f.on.g.panicDepth() > f.panics
	if raised {
		f.isNewPanic()
	}
	if raised || f.id != 0 {
		f.finish(raised, *(*[]eface)(hide(unsafe.Pointer(&results))))
		// Where main and the tests are not wrapped, this may be the last that is heard of the process.
		if p := f.on.p; f.isRoot() && p.counting.Load() && p.spare.Load() > 0 {
			p.spare.Add(-p.flushCounts())
		}
	}
	f.on.top = f.caller
}

// Flush runs wherever the process may end, since Go has no exit hook.
func Flush() { current().flushCounts() }

// Test flushes once a test has ended, with its parallel subtests and its clean-up functions.
func Test(t interface{ Cleanup(func()) }) {
	if current().maxCalls > 0 && (*eface)(unsafe.Pointer(&t)).data != nil {
		t.Cleanup(Flush)
	}
}

func variable(name string) string { return os.Getenv(name) }

type processProbes struct{}
type functionProbes struct{}
type goroutineProbes struct{}
type frameProbes struct{}

func (*process) prepare()                                        {}
func (*function) describe(*process, []string, string) string     { return "" }
func (*frame) appendEntryKeys(b []byte, _ bool) []byte           { return b }
func (*frame) appendExitKeys(b []byte, _ bool, _ []eface) []byte { return b }
