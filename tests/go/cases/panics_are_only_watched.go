// Guards panics that replace, nest in or outlive one another, and Error methods that misbehave.
package main

import (
	"fmt"
	"runtime"
)

type broken struct{}

func (broken) Error() string { panic("no message") }

type code struct{ n int }

func throw(value any) { panic(value) }

func replaced() {
	defer throw("second")
	throw("first")
}

func calm() int {
	try(func() { throw("nested") })
	return 808
}

func cleansUp() {
	defer calm()
	throw(code{41})
}

func deep(n int) int {
	var padding [512]int
	if n == 0 {
		var missing *code
		return missing.n
	}
	return deep(n-1) + padding[n]
}

func leave() { runtime.Goexit() }

func try(work func()) {
	defer func() { fmt.Printf("%T\n", recover()) }()
	work()
}

func main() {
	try(replaced)
	try(cleansUp)
	try(func() { deep(200) })
	try(func() { throw(broken{}) })
	done := make(chan int)
	go func() {
		defer close(done)
		leave()
	}()
	<-done
}

// expect {"fn": "replaced", "raised": "panic: second"}
// expect {"fn": "throw", "raised": "panic: first", "count": 1}
// expect {"fn": "calm", "result": "808", "parent": "cleansUp"}
// expect {"fn": "cleansUp", "raised": "main.code: code(n=41)"}
// expect {"fn": "deep", "raised": "nil pointer dereference", "count": 201}
// expect {"fn": "throw", "raised": "main.broken: broken()"}
// expect {"fn": "Error", "count": 0}
// expect {"fn": "try", "result": "void", "count": 5}
// expect {"fn": "leave", "raised": "runtime.Goexit"}
