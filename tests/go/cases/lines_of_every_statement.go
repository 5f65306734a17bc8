// Probes keep labels, terminating statements and hidden names as they are, and loops fold.
package main

import "fmt"

func sign(n int) string {
	if half := n / 2; n < 0 {
		return "minus"
	} else if half == 0 {
		return "small"
	} else {
		panic("large")
	}
}

func jumps(n int) (total int) {
again:
	n--
outer:
	for i := 0; ; i++ {
		switch {
		case i == 0:
			fallthrough
		case i == 1:
			continue outer
		default:
			break outer
		}
	}
	if total++; n > 0 { goto again }
	{
		const total = 5
		type n int
		fmt.Println(n(total))
	}
	goto end
end:
	return
}

func kinds(value any, in chan int) int {
	switch held := value.(type) {
	case nil:
	case int:
		return held
	}
	select {
	case got, ok := <-in:
		_ = ok
		return got
	}
}

func spin(rounds int) int {
	password, sum := "hunter2", 0
	for i := 0; i < rounds; i++ {
		sum += len(password)
	}
	return sum
}

func main() {
	in := make(chan int, 1)
	in <- 9
	fmt.Println(sign(1), jumps(2), kinds(4, nil), kinds(nil, in), spin(2000000))
	count := 0
	bump := func() { count += 2 }
	bump()
	defer func() { fmt.Println(recover()) }()
	sign(8)
}

// expect-run {"fn": "sign", "result": "small", "has": {"steps": ["\"l\":9,\"c\":false,\"v\":{\"half\":\"0\"}", "\"l\":10,\"c\":true"], "cs": "3", "lv": null}}
// expect-run {"fn": "sign", "raised": "large", "has": {"lv": "\"half\":\"4\"", "xl": "12"}}
// expect-run {"fn": "jumps", "result": "2", "has": {"steps": ["\"18\":2", "\"25\":4"]}}
// expect-run {"fn": "kinds", "result": "4", "has": {"steps": "\"held\":\"4\""}}
// expect-run {"fn": "kinds", "result": "9", "has": {"steps": "\"got\":\"9\""}}
// expect-run {"fn": "spin", "has": {"steps": ["\"password\":\"<masked>\"", "\"i\":\"1999999\"", "\"sum\":\"14000000\"", "\"57\":2000000"]}}
// expect-run {"fn": "bump", "has": {"steps": "\"count\":\"2\""}}
