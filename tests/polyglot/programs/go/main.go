// The program that every language has, for comparing their traces. Its argument is the mode.
package main

import (
	"fmt"
	"os"
	"sync"
)

func add(a, b int) int { return a + b }

func fib(n int) int {
	if n < 2 {
		return n
	}
	return add(fib(n-1), fib(n-2))
}

func greet(name string) string { return "hello " + name }

func login(user, password string) int { return len(password) }

func check(n int) int {
	if n == 7777 {
		panic("bad 7777")
	}
	return n
}

func scenario() int {
	defer func() { _ = recover() }()
	add(2, 3)
	fib(4)
	greet("ada")
	login("ada", "hunter2")
	check(7777)
	return 0
}

func worker(n int) int {
	for i := 0; i < 500; i++ {
		add(i, n)
	}
	return n
}

func many() int {
	for i := 0; i < 10000; i++ {
		func() {
			defer func() { _ = recover() }()
			check(i)
		}()
	}
	return 0
}

func spin(n int) {
	for {
		add(n, 1)
	}
}

func main() {
	switch os.Args[1] {
	case "calls":
		scenario()
	case "threads":
		var group sync.WaitGroup
		for n := 0; n < 4; n++ {
			group.Add(1)
			go func(n int) {
				defer group.Done()
				worker(n)
			}(n)
		}
		group.Wait()
	case "many":
		many()
	case "spin":
		spin(7)
	}
	fmt.Println("done")
}
