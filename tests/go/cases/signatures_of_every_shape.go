// Guards result and parameter lists over several lines, with comments, and of awkward types.
package main

import (
	"fmt"
	"os"
)

type command struct{ Run func(int) int }

var low, high = func() int { return 11 }, func() int { return 22 }

func spread(
	int, // the first
	/* the second */ string,
	...bool,
) (
	int, // a count
	error,
) {
	return 33, nil
}

func maker() func(int) (int, error) { return nil }

func stream() <-chan *[2]int { return nil }

func shape() struct{ n int } { return struct{ n int }{44} }

func tight()*int{return nil}

func blanks(_, _ int, kept string) (_, _ int) { return 55, 66 }

func empty() {}

func main() {
	c := command{Run: func(n int) int { return n + 1 }}
	c.Run(76)
	c.Run = func(n int) int { return n + 2 }
	var walk func(n int) int
	walk = func(n int) int { return n }
	fmt.Println(spread(1, "two", true))
	fmt.Println(blanks(5, 6, "k"))
	fmt.Println(low(), high(), maker() == nil, stream(), shape(), tight(), c.Run(86), walk(9))
	empty()
	os.Exit(
		3,
	)
}

// expect {"fn": "spread", "args": "1, \"two\", [true]", "result": "(33, nil)"}
// expect {"fn": "blanks", "args": "5, 6, \"k\"", "result": "(55, 66)"}
// expect {"fn": "high", "result": "22"}
// expect {"fn": "shape", "result": "(n=44)"}
// expect {"fn": "Run", "result": "77"}
// expect {"fn": "Run", "result": "88"}
// expect {"fn": "walk", "result": "9"}
// expect {"fn": "main", "in_flight": true}
