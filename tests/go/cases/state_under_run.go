// Receivers, changes, identities, returned errors, yields, literals and watches.
package main

import (
	"errors"
	"fmt"
	"iter"
	"net/http"
	"sort"
	"strings"
)

type Tank struct {
	notes  string
	litres int
}

func (t *Tank) drain(n int) { t.litres -= n }
func (Tank) unnamed()       {}
func same(a, b *Tank) *Tank { return b }
func fill(items []int)      { items[12] = 7 }
func grow(items *[]int)     { *items = append(*items, 1) }
func put(m map[string]int)  { m["k"] = 1 }
func serve(r *http.Request) {}
func at(items []int)        {}

func parse(text string) (int, error) {
	if text == "" {
		return 0, errors.New("empty")
	}
	return 1, nil
}

func upTo(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range n {
			if !yield(i) {
				return
			}
		}
	}
}

func route(path string, handle func()) { handle() }

var kept []*Tank

func main() {
	one, two := &Tank{strings.Repeat("x", 300), 4100}, &Tank{}
	kept = append(kept, one, two)
	one.drain(77)
	one.drain(1)
	one.unnamed()
	same(one, two)
	items := make([]int, 20)
	fill(items)
	grow(&items)
	put(map[string]int{})
	at(nil)
	request, _ := http.NewRequest("GET", "http://example.com/a?b", nil)
	serve(request)
	parse("")
	parse("1")
	for i := range upTo(6) {
		fmt.Println(i)
	}
	sort.Slice(items, func(i, j int) bool { return items[i] < items[j] })
	route("/refund", func() {})
}

// watch: drain:t.litres*2
// watch: at:items[3]
// expect-run {"fn": "drain", "args": "77", "has": {"s": ["litres=4100", "…(len 300)"], "cf": "\"t.litres\":[\"4100\",\"4023\"]", "ch": "&Tank(litres=4023, notes=", "o": "\"t\":1", "entryWatch": "8200", "w": "8046", "cl": "51"}}
// expect-run {"fn": "unnamed", "has": {"s": "Tank(", "ch": null}}
// expect-run {"fn": "same", "has": {"o": "{\"a\":1,\"b\":2}", "ro": "2", "ch": null}}
// expect-run {"fn": "fill", "has": {"cf": "{\"items[12]\":[\"0\",\"7\"]}"}}
// expect-run {"fn": "grow", "has": {"ch": "…(len 21)", "cf": null}}
// expect-run {"fn": "put", "args": "{}", "has": {"ch": "k\\\": 1"}}
// expect-run {"fn": "at", "has": {"w": "<raised runtime.boundsError: runtime error: index out of range"}}
// expect-run {"fn": "serve", "args": ["http.Request(Method=\"GET\"", "Path=\"/a\""]}
// expect-run {"fn": "parse", "args": "\"\"", "has": {"e": "error(\"empty\")", "xl": "29"}}
// expect-run {"fn": "parse", "args": "1", "has": {"e": null, "xl": "31"}}
// expect-run {"fn": "return func", "has": {"y": "{\"n\":6,\"first\":[\"0\",\"1\",\"2\"],\"last\":\"5\"}"}}
// expect-run {"fn": "main.Slice callback", "parent": "main"}
// expect-run {"fn": "main.route(\"/refund\") callback", "count": 1}
