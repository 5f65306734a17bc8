// Guards -race: data that its owner is writing can be recorded with no report and no crash.
// flags: -race
package main

import (
	"fmt"
	"strconv"
	"sync"
	"time"
)

type store struct {
	name  string
	items []any
	index map[string]any
	when  time.Time
}

func size(lock *sync.Mutex, s *store, index map[string]any) bool {
	lock.Lock()
	defer lock.Unlock()
	return len(s.items)+len(index) >= 0
}

func main() {
	var lock sync.Mutex
	var group sync.WaitGroup
	s := &store{index: map[string]any{}}
	index := s.index
	for range 20 {
		for range 4 {
			group.Add(1)
			go func() {
				defer group.Done()
				for i := range 50 {
					size(&lock, s, index)
					lock.Lock()
					s.name, s.when = strconv.Itoa(i*1000), time.Now()
					s.items = append(s.items[:min(3, len(s.items))], s.name, i)
					index[s.name] = s.items[i%2]
					delete(index, strconv.Itoa((i+9)%50*1000))
					lock.Unlock()
				}
			}()
		}
		group.Wait()
	}
	fmt.Println("done")
}

// expect {"fn": "size", "result": "true", "count": 4000}
