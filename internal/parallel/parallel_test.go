package parallel

import (
	"sync/atomic"
	"testing"
	"time"
)

func TestEveryItemIsDoneOnceAndNoWorkerRunsTwiceAtOnce(t *testing.T) {
	Always = true
	defer func() { Always = false }()
	for _, workers := range []int{0, 1, 2, 3, 16} {
		pool := NewPool(workers)
		var counts []int
		busy := make([]atomic.Bool, pool.Workers())
		loop := pool.NewLoop(func(worker, from, to int) {
			if busy[worker].Swap(true) {
				t.Errorf("worker %d is in two places", worker)
			}
			for i := from; i < to; i++ {
				counts[i]++
			}
			busy[worker].Store(false)
		})
		for _, items := range []int{0, 1, 2, 3, 15, 17, 1000, 4099, 5} {
			counts = make([]int, items)
			loop.Run(items)
			for i, count := range counts {
				if count != 1 {
					t.Fatalf("%d workers did item %d of %d %d times", workers, i, items, count)
				}
			}
		}
	}
}

func TestWorkersRunAtOnce(t *testing.T) {
	Always = true
	defer func() { Always = false }()
	meeting := make(chan int)
	NewPool(2).NewLoop(func(_, from, _ int) {
		select {
		case meeting <- from:
		case <-meeting:
		case <-time.After(time.Minute):
			t.Errorf("item %d met no other", from)
		}
	}).Run(2)
}

func TestOnlyLoopsThatPayAreSpread(t *testing.T) {
	loop := (&Pool{shares: make([]share, 2)}).NewLoop(nil)
	if loop.itemTime = 500; loop.Spreads(8) || !loop.Spreads(100) {
		t.Error("want 4 µs of work on one core, and 50 µs on two")
	}
	if loop.wait = 1; loop.Spreads(100) {
		t.Error("a loop that has lost time is spread at once")
	}
}
