// Guards allocation counts, which many test suites assert, and the order of variable initialisers.
package main

import (
	"fmt"
	"testing"
)

var first = say("first")

var second, _ = fmt.Println("second")

type point struct {
	x, y int
	tag  string
}

func say(text string) int {
	fmt.Println(text)
	return 1
}

func shift(p *point, by []int, names map[string]int) (point, error) {
	p.x += by[0] + names["x"]
	return *p, nil
}

func main() {
	fmt.Println(first, second, testing.AllocsPerRun(100, func() {
		_, _ = shift(&point{1000, 2000, "é"}, []int{3000}, map[string]int{"x": 1})
	}))
}

// expect {"fn": "shift", "args": "&point(x=1000, y=2000, tag=\"é\"), [3000], {\"x\": 1}", "count": 101}
