// The process, its settings, and the trace file.

package ouroboros

const maxRecord = RECORD_BYTES - 196 // leaves room for what follows the values

var shared unsafe.Pointer // *process

type process struct {
	lastID     atomic.Uint64
	written    atomic.Uint64
	stopped    atomic.Bool
	counting   atomic.Bool
	spare      atomic.Int64   // count records left to write where a root call ends
	clock      unsafe.Pointer // *second
	tag, pid   string
	path       string
	maxCalls   uint64
	maxBytes   uint64
	valueLimit int
	blind      string // why nothing can be recorded
	secrets    []string
	layout     offsets
	opening    sync.Once
	appendLine func([]byte)
	fileSize   func() uint64
	lock       sync.Mutex // over known, plans, and additions to the tables
	known      []*function
	plans      map[reflect.Type]*plan
	functions  table
	types      table
	goroutines table
	processProbes
}

type locator struct{}

// The interface hides shared from the analysis that orders a package's variable initialisers.
func current() *process { return interface{ find() *process }(locator{}).find() }

// find gives nil before os is initialised: go:linkname lets a call come that early.
func (locator) find() *process {
	if atomic.LoadPointer(&shared) == nil && os.ErrNotExist != nil {
		atomic.StorePointer(&shared, unsafe.Pointer(meet()))
	}
	return (*process)(atomic.LoadPointer(&shared))
}

// meet gives every copy of the helper one process, and so one call tree. Copies share no symbol, but
// reflect hands them all one descriptor for an array type that nothing uses. Its first word, the
// size, starts at 0.
func meet() *process {
	unused := reflect.ArrayOf(layoutVersion, reflect.TypeOf(struct{}{}))
	slot := (*uintptr)((*eface)(unsafe.Pointer(&unused)).data)
	if atomic.LoadUintptr(slot) == 0 {
		if p := newProcess(); atomic.CompareAndSwapUintptr(slot, 0, uintptr(unsafe.Pointer(p))) {
			return p
		}
	}
	return (*process)(toPointer(atomic.LoadUintptr(slot)))
}

func init() { current() }

func newProcess() *process {
	p := &process{
		tag:      strconv.FormatUint((&maphash.Hash{}).Sum64()|1<<63, 36)[3:],
		pid:      strconv.Itoa(os.Getpid()),
		path:     variable(TRACE_VARIABLE),
		maxCalls: setting(MAX_CALLS_VARIABLE, 0),
		maxBytes: setting(MAX_BYTES_VARIABLE, TRACE_BYTES),
		plans:    map[reflect.Type]*plan{},
	}
	p.spare.Store(2000)
	p.valueLimit = LARGEST_VALUE_CHARACTERS
	if asked := setting(VALUE_LIMIT_VARIABLE, VALUE_CHARACTERS); asked > 0 && asked < LARGEST_VALUE_CHARACTERS {
		p.valueLimit = int(asked)
	}
	if p.path == "" {
		p.path = TRACE_NAME
	}
	absolute := os.IsPathSeparator(p.path[0]) || runtime.GOOS == "windows" && strings.Contains(p.path, ":")
	if folder, err := syscall.Getwd(); err == nil && !absolute {
		p.path = folder + string(os.PathSeparator) + p.path
	}
	words := variable(SECRETS_VARIABLE)
	if words == "" {
		words = SECRET_WORDS
	}
	for _, name := range strings.Split(words, ",") {
		if name = string(fold(nil, strings.TrimSpace(name))); name != "" && words != "off" {
			p.secrets = append(p.secrets, name)
		}
	}
	if !p.layout.measure() {
		p.blind = "the goroutines of " + runtime.Version() + " cannot be read"
	}
	p.layout.maps = p.probeMaps()
	p.prepare()
	return p
}

func setting(name string, otherwise uint64) uint64 {
	if n, err := strconv.ParseUint(variable(name), 10, 64); err == nil || n > 0 {
		return n
	}
	return otherwise
}

func (p *process) open() {
	p.appendLine, p.fileSize = func([]byte) {}, func() uint64 { return 0 }
	// A pipe could block the program.
	if info, err := os.Stat(p.path); err == nil && info.Mode()&os.ModeNamedPipe != 0 {
		p.stopped.Store(true)
		return
	}
	fd, err := syscall.Open(p.path, syscall.O_WRONLY|syscall.O_APPEND|syscall.O_CREAT|syscall.O_CLOEXEC, 0666)
	if err != nil {
		p.stopped.Store(true)
		return
	}
	p.appendLine = func(line []byte) {
		for {
			if _, err := syscall.Write(fd, line); err != syscall.EINTR {
				return
			}
		}
	}
	p.fileSize = func() uint64 {
		if size, err := syscall.Seek(fd, 0, 2); err == nil {
			return uint64(size)
		}
		return 0
	}
	if p.checkSize(); p.stopped.Load() {
		p.appendLine = func([]byte) {}
	}
}

func (p *process) write(line []byte) {
	p.opening.Do(p.open)
	p.appendLine(line)
	if total := p.written.Add(uint64(len(line))); total/SIZE_CHECK_BYTES != (total-uint64(len(line)))/SIZE_CHECK_BYTES {
		p.checkSize()
	}
}

func (p *process) checkSize() {
	if p.maxBytes > 0 && p.fileSize() >= p.maxBytes && !p.stopped.Swap(true) {
		p.appendLine([]byte(`{"p":"limit","pr":"` + p.tag + `","bytes":` + strconv.FormatUint(p.maxBytes, 10) + "}\n"))
	}
}

// A second ties the monotonic clock to the calendar. time.Now is fake under testing/synctest.
type second struct {
	start  int64
	prefix string
}

// clockOffset tries again if the thread was descheduled between the two clocks.
func clockOffset() int64 {
	for tries := 0; ; tries++ {
		var wall syscall.Timeval
		before := nanotime()
		_ = syscall.Gettimeofday(&wall)
		if nanotime()-before < 5e3 || tries == 5 {
			return int64(wall.Sec)*1e9 + int64(wall.Usec)*1e3 - before
		}
	}
}

func (p *process) appendTime(b []byte, at int64) []byte {
	known := (*second)(atomic.LoadPointer(&p.clock))
	if known == nil || at-known.start >= 1e9 {
		now := time.Unix(0, at+clockOffset()).UTC()
		known = &second{at - int64(now.Nanosecond()), now.Format("2006-01-02T15:04:05.")}
		atomic.StorePointer(&p.clock, unsafe.Pointer(known))
	} else if at < known.start {
		whole, _ := time.Parse("2006-01-02T15:04:05.", known.prefix)
		return whole.Add(time.Duration(at-known.start)).AppendFormat(b, "2006-01-02T15:04:05.000000")
	}
	return appendDigits(append(b, known.prefix...), uint32(at-known.start)/1000, 6)
}

func appendDigits(b []byte, n uint32, width int) []byte {
	b = append(b, "000000000"[:width]...)
	for at := len(b) - 1; n > 0; at, n = at-1, n/10 {
		b[at] = byte('0' + n%10)
	}
	return b
}

func (p *process) appendID(b []byte, id uint64) []byte {
	return strconv.AppendUint(append(append(b, p.tag...), '-'), id, 10)
}

// escape appends text as the inside of a JSON string, cut where b would pass limit bytes.
func escape(b, text []byte, limit int) (_ []byte, fits bool) {
	if len(b)+2*len(text) < limit {
		for plain := 0; ; plain++ {
			if plain == len(text) {
				return append(b, text...), true
			} else if c := text[plain]; c == '"' || c == '\\' {
				b, text, plain = append(append(b, text[:plain]...), '\\', c), text[plain+1:], -1
			} else if c < ' ' || c >= 0x80 {
				b, text = append(b, text[:plain]...), text[plain:]
				break
			}
		}
	}
	for _, c := range *(*string)(unsafe.Pointer(&text)) {
		switch {
		case len(b) >= limit:
			return append(b, CUT_MARKER...), false
		case c == '"' || c == '\\':
			b = append(b, '\\', byte(c))
		case c < ' ':
			b = appendHex(append(b, `\u00`...), byte(c))
		case c < 0x80:
			b = append(b, byte(c))
		default:
			b = append(b, string(c)...)
		}
	}
	return b, true
}

func appendHex(b []byte, c byte) []byte {
	return append(b, "0123456789abcdef"[c>>4], "0123456789abcdef"[c&15])
}

func literal(text string, limit int) string {
	b, _ := escape([]byte{'"'}, []byte(text), limit)
	return string(b) + `"`
}
