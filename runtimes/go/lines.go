// The steps of a call that records its lines.

package ouroboros

// longFold is the number of held steps after which only numbers and strings are read.
const longFold = 4096

type namedText struct {
	name string
	text []byte
}

// namedTexts keeps its buffers when it is emptied, so that steps allocate nothing.
type namedTexts []namedText

func (all namedTexts) find(name string) *namedText {
	for i := range all {
		if all[i].name == name {
			return &all[i]
		}
	}
	return nil
}

func (all *namedTexts) set(name string, text []byte) {
	found := all.find(name)
	if found == nil {
		if len(*all) == cap(*all) {
			*all = append(*all, namedText{})[:len(*all)]
		}
		*all = (*all)[:len(*all)+1]
		found = &(*all)[len(*all)-1]
	}
	found.name, found.text = name, append(found.text[:0], text...)
}

// appendAs writes those that fit as a JSON object, if there are any.
func (all namedTexts) appendAs(b []byte, key string) []byte {
	start := len(b)
	b = append(b, key...)
	for _, each := range all {
		if longer := appendText(appendName(b, each.name), each.text); len(longer) < maxRecord {
			b = longer
		}
	}
	return closed(b, start, '}')
}

type step struct {
	n, line   int
	condition string // `,"c":…`
	changed   namedTexts
}

type steps struct {
	printer
	f           *frame
	record      []byte
	next        step // gathers what comes of the current step
	from        int
	moves       map[int64]uint8
	hits        []int
	locals      namedTexts
	held        [HELD_STEPS]step
	first, last int // of those held, counting on past the end of the ring
}

func (f *frame) beginSteps() {
	if f.steps == nil {
		f.steps = &steps{printer: printer{p: f.on.p}, f: f, moves: map[int64]uint8{}}
	}
	s := f.steps
	for move := range s.moves {
		delete(s.moves, move)
	}
	s.next.n, s.from, s.locals, s.hits = 0, -1, s.locals[:0], s.hits[:0]
	for range f.marks {
		s.hits = append(s.hits, 0)
	}
	for i := 0; i < f.valueCount(); i++ {
		s.showNamed(f.nameOf(i), f.arg(i), false)
		s.locals.set(f.nameOf(i), s.text)
	}
	f.hasSteps = true
}

func (w *printer) showNamed(name string, value *eface, pointed bool) {
	if w.folded = fold(w.folded[:0], name); w.p.isSecret(w.folded) {
		w.text = append(w.text[:0], MASKED_MARKER...)
	} else {
		w.show(value, pointed, w.p.valueLimit)
	}
}

// Step comes before a statement, in place of At.
func (c Probe) Step(line int) {
	if c.At(line); c.f.hasSteps {
		c.call().steps.take(line)
	}
}

// StepYes stands for Yes.
func (c Probe) StepYes(line int) {
	if c.Yes(line); c.f.hasSteps {
		c.f.steps.next.condition = `,"c":true`
	}
}

// StepNo stands for No.
func (c Probe) StepNo(line int) {
	if c.No(line); c.f.hasSteps {
		c.f.steps.next.condition = `,"c":false`
	}
}

// Set takes the names of some locals, with commas between, and a pointer to each.
func (c Probe) Set(names string, pointers ...interface{}) {
	if !c.f.hasSteps {
		return
	}
	s, locals := c.call().steps, *(*[]eface)(hide(unsafe.Pointer(&pointers)))
	for i := range locals {
		var name string
		name, names, _ = strings.Cut(names, ",")
		if t, _ := s.p.locate(&locals[i], true); s.last > longFold && !t.isPlain() {
			continue
		}
		s.showNamed(name, &locals[i], true)
		if known := s.locals.find(name); known == nil || string(known.text) != string(s.text) {
			s.locals.set(name, s.text)
			s.next.changed.set(name, s.text)
		}
	}
}

func (s *steps) take(line int) {
	move := int64(s.from)<<32 | int64(line)<<4 | int64(len(s.next.condition))
	s.next.n, s.next.line, s.from = s.next.n+1, s.f.fn.line+line, line
	s.hits[line]++
	if made := s.moves[move]; made < STEP_REPEATS {
		s.moves[move] = made + 1
		s.release()
		s.send(s.open(&s.next))
	} else {
		s.hold()
	}
	s.next.condition, s.next.changed = "", s.next.changed[:0]
}

func (s *steps) hold() {
	slot := &s.held[s.last%HELD_STEPS]
	if s.last++; s.last-s.first > HELD_STEPS {
		s.first++
		heir := &s.held[s.first%HELD_STEPS].changed
		for _, each := range slot.changed {
			if heir.find(each.name) == nil {
				heir.set(each.name, each.text)
			}
		}
	}
	*slot, s.next.changed = s.next, slot.changed
}

func (s *steps) release() {
	for ; s.first < s.last; s.first++ {
		s.send(s.open(&s.held[s.first%HELD_STEPS]))
	}
	s.first, s.last = 0, 0
}

func (s *steps) open(one *step) []byte {
	b := s.p.appendID(append(s.record[:0], `{"p":"line","id":"`...), s.f.id)
	b = appendNumber(appendNumber(append(b, '"'), `,"n":`, one.n), `,"l":`, one.line)
	return one.changed.appendAs(append(b, one.condition...), `,"v":{`)
}

func (s *steps) send(b []byte) {
	if s.record = append(b, "}\n"...); !s.p.stopped.Load() {
		s.p.write(s.record)
	}
}

func (s *steps) end() {
	s.release()
	s.next.n, s.next.line = s.next.n+1, 0
	b := append(s.open(&s.next), `,"hits":{`...)
	s.next.condition, s.next.changed = "", s.next.changed[:0]
	for at, count := range s.hits {
		if count > 0 && len(b) > maxRecord {
			s.send(append(b, '}'))
			b = append(s.open(&s.next), `,"hits":{`...)
		}
		if count > 0 {
			b = appendNumber(appendNumber(separated(b), `"`, s.f.fn.line+at), `":`, count)
		}
	}
	s.send(append(b, '}'))
}
