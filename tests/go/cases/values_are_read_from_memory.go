// Guards how values show: every kind, maps in key order, cuts, cycles, and secrets at any depth.
package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/big"
	"os"
	"regexp"
	"strings"
	"sync"
	"time"
	"unsafe"
)

type login struct {
	User     string
	Password string
	_        int
}

type node struct{ next *node }

type pair[T any] struct{ left, right T }

type guarded struct {
	sync.Mutex
	count int
	any   any
}

type onePointer struct{ p *int }

func see(value any) {}

func read(r io.Reader, apiKey string, token string) {}

func long() (string, error) { return strings.Repeat("é", 500), errors.New("still shown") }

func main() {
	seven, ring := 7, &node{}
	ring.next = ring
	squares, set, huge := map[int]int{}, map[string]struct{}{"b": {}, "a": {}}, map[int]bool{}
	for i := 0; i < 1000; i++ {
		squares[i%100], huge[i] = (i%100)*(i%100), true
	}
	var built strings.Builder
	built.WriteString("so far")
	buffer := bytes.NewBufferString("read unread")
	buffer.Next(5)
	vast, _ := new(big.Int).SetString("-1000000000000000000000000000000000000007", 10)
	_, missing := os.Open("missing")
	for _, value := range []any{
		nil, int8(-5), uint64(1 << 63), 2.5, 1e6, float32(0.1), 1 + 2i, true, "a\"b\n\x00\xff日",
		[]byte("raw"), []int(nil), make([]int, 11), [2]string{"x", "y"}, &seven, ring,
		login{User: "ada", Password: "hunter2"}, pair[string]{"l", "r"}, onePointer{&seven},
		map[string]any{"n": 1, "Api-Key": "hunter2", "deep": map[any]string{"secret": "hunter2"}},
		squares, set, huge, map[pair[int8]]int64{{2, 1}: 3, {1, 9}: 4},
		time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC), 1500 * time.Millisecond,
		fmt.Errorf("outer: %w", io.EOF), context.Background(), &guarded{count: 3, any: 4},
		make(chan int), main, (*int)(unsafe.Add(nil, 1<<45)),
		&built, buffer, vast, new(big.Int), missing, regexp.MustCompile("a+"), []*int{&seven, &seven},
	} {
		see(value)
	}
	read(strings.NewReader("text"), "hunter2", "IDENT")
	_, err := long()
	fmt.Println(err)
}

// expect {"fn": "see", "count": 38}
// expect {"fn": "see", "args": "hunter2", "count": 0}
// expect {"fn": "see", "args": "-5"}
// expect {"fn": "see", "args": "9223372036854775808"}
// expect {"fn": "see", "args": "1000000"}
// expect {"fn": "see", "args": "complex(1, 2)"}
// expect {"fn": "see", "args": "\"a\\\"b\\n\\x00\\xff日\""}
// expect {"fn": "see", "args": "[]byte(\"raw\")"}
// expect {"fn": "see", "args": "[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, …(len 11)]"}
// expect {"fn": "see", "args": "&node(next=<cycle>)"}
// expect {"fn": "see", "args": "[&7, &7]"}
// expect {"fn": "see", "args": "&Builder(\"so far\")"}
// expect {"fn": "see", "args": "&Buffer(\"unread\")"}
// expect {"fn": "see", "args": "&big.Int(-1000000000000000000000000000000000000007)"}
// expect {"fn": "see", "args": "&big.Int(0)"}
// expect {"fn": "see", "args": "Err=error(\"no such file or directory\")"}
// expect {"fn": "see", "args": "&Regexp(\"a+\")"}
// expect {"fn": "see", "args": "login(User=\"ada\", Password=<masked>)"}
// expect {"fn": "see", "args": "pair(left=\"l\", right=\"r\")"}
// expect {"fn": "see", "args": "onePointer(p=&7)"}
// expect {"fn": "see", "args": "{\"Api-Key\": <masked>, \"deep\": {\"secret\": <masked>}, \"n\": 1}"}
// expect {"fn": "see", "args": "{0: 0, 1: 1, 2: 4, 3: 9, 4: 16, 5: 25, 6: 36, 7: 49, 8: 64, 9: 81, …(len 100)}"}
// expect {"fn": "see", "args": "{\"a\": (), \"b\": ()}"}
// expect {"fn": "see", "args": "map(len=1000)"}
// expect {"fn": "see", "args": "{pair(left=1, right=9): 4, pair(left=2, right=1): 3}"}
// expect {"fn": "see", "args": "2020-01-02T03:04:05Z"}
// expect {"fn": "see", "args": "1.5s"}
// expect {"fn": "see", "args": "error(\"outer: EOF\")"}
// expect {"fn": "see", "args": "&guarded(count=3, any=<not captured>)"}
// expect {"fn": "see", "args": "<not captured>", "count": 2}
// expect {"fn": "read", "args": ["\"text\"", "<masked>, \"IDENT\""]}
// expect {"fn": "long", "result": "é…(len 1000)\", error(\"still shown\"))"}
