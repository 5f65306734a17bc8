// To range over a map that another goroutine writes is fatal, so maps are read from memory too.

package ouroboros

type mapLayout uint8

const bucketMaps mapLayout = 1 // up to Go 1.23
const swissMaps mapLayout = 2
const maxMapSize = 256 // all entries are visited to find the first in order

type bucketMap struct {
	count               int
	flags, logBuckets   uint8
	overflows           uint16
	seed                uint32
	buckets, oldBuckets unsafe.Pointer
}

type swissMap struct {
	used                  uint64
	seed                  uintptr
	directory             unsafe.Pointer
	tables                int
	depth, shift, writing uint8
}

type swissTable struct {
	used, capacity, growthLeft uint16
	depth                      uint8
	index                      int
	groups                     unsafe.Pointer
	lastGroup                  uint64
}

type entry struct{ key, value unsafe.Pointer }

// A selection keeps the entries with the lowest keys, so that two runs show the same.
type selection struct {
	of     *plan
	seen   int
	lowest [ITEMS_PER_LEVEL + 1]entry
}

// probeMaps returns the layout that reads known maps back, or 0: then only lengths are shown.
func (p *process) probeMaps() mapLayout {
	p.layout.maps = bucketMaps
	if hasSwissMaps() {
		p.layout.maps = swissMaps
	}
	w, sample := printer{p: p}, map[int8]string{}
	for key := int8(0); key < 20; key++ {
		sample[key] = "v"
		var boxed interface{} = sample
		if key == 1 || key == 19 {
			if w.show((*eface)(unsafe.Pointer(&boxed)), false, VALUE_CHARACTERS); !strings.HasPrefix(string(w.text), `{0: "v", 1: "v"`) {
				return 0
			}
		}
	}
	return p.layout.maps
}

// Swiss maps came with Go 1.24, where an experiment could still turn them off.
func hasSwissMaps() bool {
	_, version, _ := strings.Cut(runtime.Version(), "go1.")
	return version >= "24" && !strings.Contains(version, "noswissmap")
}

//go:norace
//go:nocheckptr
func (w *printer) entries(t *plan, m unsafe.Pointer, depth int, guarded bool) {
	found, size := selection{of: t}, *(*int)(m)
	readable := size <= maxMapSize && t.key.size <= 128 && t.elem.size <= 128 && (!guarded || t.key.flat && t.elem.flat)
	if readable && size > 0 && w.p.layout.maps == swissMaps {
		found.readSwiss((*swissMap)(m))
	} else if readable && size > 0 && w.p.layout.maps == bucketMaps {
		found.readBuckets((*bucketMap)(m))
	}
	if found.seen != size {
		w.text = strconv.AppendInt(append(w.text, "map(len="...), int64(size), 10)
		w.put(")")
		return
	}
	w.text = append(w.text, '{')
	for i := 0; i < size && w.next(i, depth, size); i++ {
		item, start := found.lowest[i], len(w.text)
		w.value(t.key, item.key, depth+1, guarded)
		w.folded = w.folded[:0]
		if t.key.kind == reflect.String {
			w.folded = fold(w.folded, *(*string)(item.key))
		} else if shown := w.text[start:]; len(shown) > 0 && shown[0] == '"' {
			w.folded = fold(w.folded, *(*string)(unsafe.Pointer(&shown)))
		}
		if w.put(": "); w.p.isSecret(w.folded) {
			w.put(MASKED_MARKER)
		} else {
			w.value(t.elem, item.value, depth+1, guarded)
		}
	}
	w.text = append(w.text, '}')
}

//go:norace
func (s *selection) add(key, value unsafe.Pointer) {
	at := s.seen
	if s.seen++; at > ITEMS_PER_LEVEL {
		at = ITEMS_PER_LEVEL
	}
	for ; at > 0 && order(s.of.key, key, s.lowest[at-1].key) < 0; at-- {
		s.lowest[at] = s.lowest[at-1]
	}
	s.lowest[at] = entry{hide(key), hide(value)}
}

//go:norace
//go:nocheckptr
func order(t *plan, a, b unsafe.Pointer) int {
	var less, more bool
	switch kind := t.kind; {
	case kind <= reflect.Int64:
		less, more = signed(a, t.size) < signed(b, t.size), signed(a, t.size) > signed(b, t.size)
	case kind <= reflect.Uintptr:
		less, more = unsigned(a, t.size) < unsigned(b, t.size), unsigned(a, t.size) > unsigned(b, t.size)
	case kind <= reflect.Float64:
		less, more = floating(a, t.size) < floating(b, t.size), floating(a, t.size) > floating(b, t.size)
	case kind == reflect.String:
		less, more = *(*string)(a) < *(*string)(b), *(*string)(a) > *(*string)(b)
	case kind == reflect.Interface && !t.methods:
		x, y := (*eface)(a), (*eface)(b)
		if less, more = uintptr(x.typ) < uintptr(y.typ), uintptr(x.typ) > uintptr(y.typ); x.typ == y.typ && x.typ != nil {
			if inner := current().planOf(x.typ); !inner.direct {
				return order(inner, x.data, y.data)
			}
		}
	}
	for i := 0; i < len(t.fields)+t.length && !less && !more; i++ {
		part, offset := t.elem, uintptr(0)
		if t.kind == reflect.Array {
			offset = uintptr(i) * part.size
		} else {
			part, offset = t.fields[i].holds, t.fields[i].offset
		}
		if part.size > 0 {
			by := order(part, plus(a, offset), plus(b, offset))
			less, more = by < 0, by > 0
		}
	}
	if less {
		return -1
	} else if more {
		return 1
	}
	return 0
}

func roundUp(size, align uintptr) uintptr { return (size + align - 1) &^ (align - 1) }

//go:norace
//go:nocheckptr
func (s *selection) readSwiss(m *swissMap) {
	head := *m
	if head.writing != 0 || head.tables > 1 || head.directory == nil {
		return
	}
	groups, count := head.directory, uintptr(1)
	if head.tables == 1 {
		only := **(**swissTable)(head.directory)
		groups, count = only.groups, uintptr(only.lastGroup)+1
	}
	if m.writing != 0 || m.directory != head.directory || m.tables != head.tables || count > 128 {
		return
	}
	key, elem := s.of.key, s.of.elem
	valueAt := roundUp(key.size, elem.align)
	slot := valueAt + elem.size
	if elem.size == 0 && slot > 0 {
		slot, valueAt = slot+1, 0 // Go pads a struct that ends in an empty field
	}
	slot = roundUp(roundUp(slot, key.align), elem.align)
	for g := uintptr(0); g < count; g++ {
		group := plus(groups, g*(8+8*slot))
		for i, control := uintptr(0), *(*uint64)(group); i < 8; i++ {
			if control>>(8*i)&0x80 == 0 {
				s.add(plus(group, 8+i*slot), plus(group, 8+i*slot+valueAt))
			}
		}
	}
}

//go:norace
//go:nocheckptr
func (s *selection) readBuckets(m *bucketMap) {
	const writing, sameSize = 4, 8
	head := *m
	if (head.flags|m.flags)&writing != 0 || m.buckets != head.buckets || head.logBuckets > 8 {
		return
	}
	count := uintptr(1) << head.logBuckets
	s.readChains(head.buckets, count)
	if head.flags&sameSize == 0 {
		count /= 2
	}
	s.readChains(head.oldBuckets, count)
}

//go:norace
//go:nocheckptr
func (s *selection) readChains(buckets unsafe.Pointer, count uintptr) {
	const firstHash = 5 // lower marks an empty or evacuated cell
	key, elem := s.of.key.size, s.of.elem.size
	size := 8 + 8*key + 8*elem + word
	for b := uintptr(0); b < count && buckets != nil; b++ {
		for at, links := plus(buckets, b*size), 0; at != nil && links < 64; links++ {
			for i := uintptr(0); i < 8; i++ {
				if *(*uint8)(plus(at, i)) >= firstHash {
					s.add(plus(at, 8+i*key), plus(at, 8+8*key+i*elem))
				}
			}
			at = *(*unsafe.Pointer)(plus(at, size-word))
		}
	}
}
