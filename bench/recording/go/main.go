// Prints the nanoseconds that one iteration takes. Arguments: add, values, floor or reopen; a count.
package main

import (
	"fmt"
	"log"
	"os"
	"strconv"
	"syscall"
	"time"
)

type order struct {
	id       int
	customer string
	total    float64
	paid     bool
}

type quote struct {
	id    int
	total float64
}

const entry = `{"p":"in","t":"%s","id":"k3j9x2ab4c-%d","th":"4211.1","fn":"add","f":"1x9k2m4q","a":"%d, 3","k":""}` + "\n"
const outcome = `{"p":"out","id":"k3j9x2ab4c-%d","fn":"add","r":"%d","d":%.9f}` + "\n"
const stamp = "2006-01-02T15:04:05.000000Z"

var sink int

//go:noinline
func add(a, b int) int { return a + b }

//go:noinline
func price(o order, note string, items []int) quote {
	return quote{o.id, o.total + float64(len(note)+len(items))}
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func openTrace() int {
	fd, err := syscall.Open(os.Getenv("OUROBOROS_DEBUG_INFO"), syscall.O_WRONLY|syscall.O_APPEND|syscall.O_CREAT, 0o666)
	must(err)
	return fd
}

func write(fd int, line []byte) {
	_, err := syscall.Write(fd, line)
	must(err)
}

func appendOnce(line []byte) {
	fd := openTrace()
	write(fd, line)
	must(syscall.Close(fd))
}

func loop(mode string, count int) {
	switch mode {
	case "add":
		for i := 0; i < count; i++ {
			sink += add(i, 3)
		}
	case "values":
		items := []int{10, 20, 30, 40, 50}
		for i := 0; i < count; i++ {
			sink += price(order{i, "Ada Lovelace", 99.5, true}, "leave the parcel with the man next door.", items).id
		}
	case "floor":
		fd := openTrace()
		in := fmt.Appendf(nil, entry, time.Now().UTC().Format(stamp), 123456, 123456)
		out := fmt.Appendf(nil, outcome, 123456, 123459, 0.0000001)
		for i := 0; i < count; i++ {
			write(fd, in)
			write(fd, out)
		}
	case "reopen":
		for i := 0; i < count; i++ {
			appendOnce(fmt.Appendf(nil, entry, time.Now().UTC().Format(stamp), i, i))
			start := time.Now()
			appendOnce(fmt.Appendf(nil, outcome, i, i+3, time.Since(start).Seconds()))
		}
	default:
		log.Fatalf("unknown mode %q", mode)
	}
}

func main() {
	count, err := strconv.Atoi(os.Args[2])
	must(err)
	start := time.Now()
	loop(os.Args[1], count)
	fmt.Printf("%.1f\n", float64(time.Since(start).Nanoseconds())/float64(count))
}
