// What is read of the Go runtime's own memory.

package ouroboros

const word = unsafe.Sizeof(uintptr(0))

// Go keeps these four open to go:linkname, and promises not to change them.

//go:linkname nanotime runtime.nanotime
func nanotime() int64

//go:linkname getm runtime.getm
func getm() uintptr

//go:linkname procPin runtime.procPin
func procPin() int

//go:linkname procUnpin runtime.procUnpin
func procUnpin()

// gHead is the start of the runtime's g, which the compiler and linker also rely on.
type gHead struct{ low, high, guard0, guard1, unwinding, deferred, m uintptr }

type eface struct{ typ, data unsafe.Pointer }

type span struct {
	data unsafe.Pointer
	size int
}

// offsets holds what differs between versions of Go. It is found by experiment at start-up.
type offsets struct {
	curg, goid, panicValue uintptr
	maps                   mapLayout
}

// toPointer is inlined or runs on the same stack, so an address within the stack stays good.
//
//go:nosplit
//go:norace
func toPointer(address uintptr) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&address)) }

// hide keeps a value from escaping to the heap. The result must be kept on the stack alone.
//
//go:nosplit
//go:norace
func hide(p unsafe.Pointer) unsafe.Pointer { return toPointer(uintptr(p)) }

//go:nosplit
//go:norace
//go:nocheckptr
func plus(p unsafe.Pointer, offset uintptr) unsafe.Pointer {
	return unsafe.Pointer(uintptr(p) + offset)
}

//go:nosplit
//go:norace
//go:nocheckptr
func peek(address uintptr) uintptr { return *(*uintptr)(toPointer(address)) }

// panicDepth tells how far down the stack the innermost panic or Goexit began, or 0 without one.
//
//go:nosplit
//go:norace
func (g *gHead) panicDepth() uintptr {
	if g.unwinding == 0 {
		return 0
	}
	return g.high - g.unwinding
}

// anchor turns a pointer into a number that outlives a move of the stack.
//
//go:nosplit
//go:norace
func (g *gHead) anchor(p unsafe.Pointer) (place uintptr, onStack bool) {
	if place = uintptr(p); g.low <= place && place < g.high {
		return g.high - place, true
	}
	return place, false
}

//go:nosplit
//go:norace
func (g *gHead) resolve(place uintptr, onStack bool) unsafe.Pointer {
	if onStack {
		place = g.high - place
	}
	return toPointer(place)
}

//go:norace
//go:nocheckptr
func (o *offsets) thisG() *gHead {
	procPin()
	g := peek(getm() + o.curg)
	procUnpin()
	return (*gHead)(toPointer(g))
}

//go:norace
//go:nocheckptr
func (o *offsets) idOf(g *gHead) uint64 { return *(*uint64)(plus(unsafe.Pointer(g), o.goid)) }

//go:norace
func isThisG(address uintptr) bool {
	defer ignoreFault(debug.SetPanicOnFault(true))
	m := getm()
	return peek(address+6*word) == m && peek(address) <= uintptr(unsafe.Pointer(&m)) &&
		uintptr(unsafe.Pointer(&m)) < peek(address+word)
}

func ignoreFault(before bool) {
	debug.SetPanicOnFault(before)
	_ = recover()
}

func (o *offsets) measure() bool {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	header := make([]byte, 40)
	header = header[:runtime.Stack(header, false)]
	heap := uint64(uintptr(unsafe.Pointer(&header[0])))
	// Thread-local storage may name the goroutine too, up to seven words before m.curg.
	for at, end := word, 80*word; at < end; at += word {
		if g := peek(getm() + at); g > 1<<16 && (uint64(g)-heap+1<<36)>>37 == 0 && isThisG(g) {
			if o.curg == 0 {
				end = at + 8*word
			}
			o.curg = at
		}
	}
	if o.curg == 0 {
		return false
	}
	id, _ := strconv.ParseUint(strings.Fields(string(header) + " ? ?")[1], 10, 64)
	for o.goid = 7 * word; o.idOf(o.thisG()) != id; o.goid += word {
		if o.goid > 40*word {
			return false
		}
	}
	return o.measurePanic()
}

func (o *offsets) measurePanic() (found bool) {
	var sentinel interface{} = o
	defer func() {
		g := o.thisG()
		for at := uintptr(0); at < 4*word && g.panicDepth() > 0 && !found; at += word {
			o.panicValue = at
			found = g.panicWord(at+word) == uintptr(unsafe.Pointer(o))
		}
		_ = recover()
	}()
	panic(sentinel)
}

//go:nosplit
//go:norace
func (g *gHead) panicWord(at uintptr) uintptr { return peek(g.unwinding + at) }

//go:norace
//go:nocheckptr
func (o *offsets) thrown(g *gHead) interface{} {
	return *(*interface{})(g.resolve(g.panicDepth()-o.panicValue, true))
}

// A table only grows, and is read without a lock.
type table [1 << 13]unsafe.Pointer

type link struct {
	key         uint64
	value, next unsafe.Pointer
}

func (t *table) bucket(key uint64) *unsafe.Pointer { return &t[key*0x9e3779b97f4a7c15>>51] }

//go:norace
func (t *table) get(key uint64) unsafe.Pointer {
	for at := (*link)(atomic.LoadPointer(t.bucket(key))); at != nil; at = (*link)(at.next) {
		if at.key == key {
			return at.value
		}
	}
	return nil
}

func (t *table) put(key uint64, value unsafe.Pointer) {
	for added := (&link{key: key, value: value}); ; {
		added.next = atomic.LoadPointer(t.bucket(key))
		if atomic.CompareAndSwapPointer(t.bucket(key), added.next, unsafe.Pointer(added)) {
			return
		}
	}
}

// isGoexit tells Goexit from panic(nil), which keeps its nil under a go line before 1.21.
func isGoexit() bool {
	callers := make([]uintptr, 16)
	for stack := runtime.CallersFrames(callers[:runtime.Callers(1, callers)]); ; {
		caller, more := stack.Next()
		if caller.Function == "runtime.Goexit" || caller.Function == "runtime.gopanic" || !more {
			return caller.Function != "runtime.gopanic"
		}
	}
}
