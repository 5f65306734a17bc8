// Gives jobs to the least busy of three workers.
package main

import (
	"fmt"
	"os"
	"strconv"
)

var loads [3]int

func cost(size int, kind string) int {
	if size == 0 {
		panic("empty " + kind + " job")
	}
	if kind == "video" {
		return size * surcharge(size)
	}
	return size
}

func surcharge(size int) int { return 2 + size/4 }

func idlest() int {
	best := 0
	for worker, load := range loads {
		if load < loads[best] {
			best = worker
		}
	}
	return best
}

func assign(worker int, work int) int {
	loads[worker] += work
	if loads[worker] > 500 {
		return drain(worker)
	}
	return loads[worker]
}

func drain(worker int) int {
	loads[worker] /= 10
	return loads[worker]
}

func split(size int) int { return size / 2 }

func cancel(worker int) { loads[worker] = 0 }

func submit(size int, kind string) (load int) {
	defer func() {
		if recover() != nil {
			load = -1
		}
	}()
	if size > 100 {
		size = split(size)
	}
	return assign(idlest(), cost(size, kind))
}

func main() {
	steps, _ := strconv.Atoi(os.Args[1])
	state, sum := 9, 0
	for ; steps > 0; steps-- {
		state = state * 75 % 65537
		sum += submit(state%15, []string{"mail", "video", "index", "mail"}[state%4])
	}
	fmt.Println("sum", sum)
}
