// Drives a robot round a yard with walls.
package main

import (
	"fmt"
	"os"
	"strconv"
)

type point struct{ x, y int }

func turn(heading int, by int) int { return (heading + by) % 4 }

func ahead(at point, heading int, far int) point {
	return point{at.x + far*[]int{0, 1, 0, -1}[heading], at.y + far*[]int{1, 0, -1, 0}[heading]}
}

func check(at point) point {
	if at.x < 0 || at.y < 0 || at.x > 9 || at.y > 9 {
		panic(fmt.Sprintf("wall at %d,%d", at.x, at.y))
	}
	return at
}

func move(at point, heading int, far int) point { return check(ahead(at, heading, far)) }

func tryMove(at point, heading int, far int) (end point) {
	end = at
	defer func() { _ = recover() }()
	return move(at, heading, far)
}

func recharge(battery int) int { return battery + 80 }

func callForHelp(at point) string { return fmt.Sprint("stuck at ", at) }

func distance(at point) int { return at.x + at.y }

func main() {
	steps, _ := strconv.Atoi(os.Args[1])
	state, heading, battery, at := 4, 0, 30, point{1, 1}
	for ; steps > 0; steps-- {
		state = state * 75 % 65537
		if state%3 != 0 {
			heading = turn(heading, state%3)
		}
		at = tryMove(at, heading, state%4+1)
		if battery -= state%4 + 1; battery < -10 {
			fmt.Println(callForHelp(at), distance(at))
		} else if battery < 5 {
			battery = recharge(battery)
		}
	}
	fmt.Println("battery", battery)
}
