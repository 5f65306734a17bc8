// Parses and simplifies regular expressions, some of them malformed.
package main

import (
	"fmt"
	"os"
	"strconv"

	"example.com/app/syntax"
)

func main() {
	steps, _ := strconv.Atoi(os.Args[1])
	pieces := []string{"a+", "[b-f]", "(x|yz)", `\d{2}`, "q?", "^", "[^0-9]*", "(", `\.`}
	state, size := 7, 0
	for ; steps > 0; steps-- {
		state = state * 75 % 65537
		if tree, err := syntax.Parse(pieces[state%9]+pieces[state/9%9], syntax.Perl); err == nil {
			size += len(tree.Simplify().String())
		}
	}
	fmt.Println("size", size)
}
