package main

import (
	"fmt"
	"runtime"
)

//go:noinline
func whoCalls() {
	addresses := make([]uintptr, 1)
	runtime.Callers(2, addresses)
	fmt.Println(runtime.FuncForPC(addresses[0]).Name())
}

func main() {
	whoCalls()
	fmt.Println("done")
}

// expect {"fn": "whoCalls", "count": 1}
