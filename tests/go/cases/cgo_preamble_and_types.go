// Guards cgo: the preamble stays with its import, and C's types can be recorded.
package main

// #include <stdlib.h>
// struct hidden;
// static int twice(int n) { return 2 * n; }
import "C"

import "fmt"

func twice(n C.int, unknown *C.struct_hidden) C.int { return C.twice(n) }

func main() {
	fmt.Println(twice(21, nil), twice(4, (*C.struct_hidden)(C.malloc(1))))
}

// expect {"fn": "twice", "args": "21, nil", "result": "42", "parent": "main"}
// expect {"fn": "twice", "result": "8"}
