package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// patience is how long a goroutine spins for another. Waking one that sleeps takes about a quarter of it.
const patience = 250 * time.Microsecond

// Pool is the workers of one run, which run one [Loop] at a time. A helper's goroutine
// ends when it has been idle for a moment, so there is nothing to close.
//
// The caller never waits for a helper to start: it takes whatever work is left.
type Pool struct {
	shares []share // by worker
	body   func(worker, from, to int)
	chunk  int64
	always bool // as [Always] was

	gate  sync.RWMutex // helpers hold it while they work, and the caller between loops
	_     cacheLine
	round atomic.Uint64
	_     cacheLine
}

type cacheLine [128]byte

// share is the items that a worker starts on. They are the same in each round, so their state stays in its core's cache.
type share struct {
	next    atomic.Int64
	end     int64
	running atomic.Bool
	_       cacheLine
}

// NewPool returns a pool of so many workers, with the caller, but no more than there are cores.
func NewPool(workers int) *Pool {
	if !Always {
		workers = min(workers, runtime.GOMAXPROCS(0))
	}
	p := &Pool{shares: make([]share, max(1, workers)), always: Always}
	p.gate.Lock()
	return p
}

// Workers returns how many there are.
func (p *Pool) Workers() int { return len(p.shares) }

func (p *Pool) open(body func(worker, from, to int), items int) {
	const chunksEach = 32
	workers := min(len(p.shares), items)
	p.body, p.chunk = body, int64(max(1, items/workers/chunksEach))
	for i := range p.shares {
		p.shares[i].next.Store(int64(items * i / workers))
		p.shares[i].end = int64(min(items, items*(i+1)/workers))
	}
	p.gate.Unlock()
	p.round.Add(1)
	for worker := 1; worker < workers; worker++ {
		if running := &p.shares[worker].running; !running.Load() {
			running.Store(true)
			go p.help(worker)
		}
	}
	if p.always {
		runtime.Gosched() // or the caller would be done before they start
	}
}

// work does a worker's own share and then what is left of the others', and returns the number of items.
func (p *Pool) work(worker int) (done int) {
	for i := range p.shares {
		s := &p.shares[(worker+i)%len(p.shares)]
		for s.next.Load() < s.end {
			if from := s.next.Add(p.chunk) - p.chunk; from < s.end {
				to := min(from+p.chunk, s.end)
				p.body(worker, int(from), int(to))
				done += int(to - from)
			}
		}
	}
	return done
}

func (p *Pool) close() {
	if !p.spinUntil(p.gate.TryLock) {
		p.gate.Lock()
	}
}

func (p *Pool) help(worker int) {
	defer p.shares[worker].running.Store(false)
	var round uint64
	for p.spinUntil(func() bool { return p.round.Load() != round }) {
		if round = p.round.Load(); p.gate.TryRLock() {
			p.work(worker)
			p.gate.RUnlock()
		}
	}
}

// spinUntil reports whether a condition has come to hold within [patience].
func (p *Pool) spinUntil(holds func() bool) bool {
	for start := time.Now(); !holds(); {
		if p.always || time.Since(start) > patience {
			return false
		}
	}
	return true
}
