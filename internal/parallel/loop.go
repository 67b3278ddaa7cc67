package parallel

import "time"

// Always has every loop of a new pool use all the workers that were asked for, however little it gains. It is for tests.
var Always bool

const (
	// leastWork is the time on one core from which a loop is worth handing out.
	leastWork = 40 * time.Microsecond
	// timeEvery is how seldom a loop that stays on one core is timed.
	timeEvery = 32
	// A loop is judged after so many runs on several cores, and stays on one for some runs if they have lost time.
	trialRuns, leastRest, longestRest = 64, 64, 2048
)

// Loop is a loop that is run again and again. It times itself, to use several workers only while that pays.
type Loop struct {
	pool *Pool
	body func(worker, from, to int)

	itemTime   float64 // on one core, in nanoseconds
	lastTime   float64 // as last measured there
	untimed    int     // runs until the next that is timed
	trials     int
	saved      time.Duration // in those
	rest, wait int           // runs on one core after the last loss, and those that are left
}

// NewLoop returns a loop whose body does the items from one number up to another. Worker 0 is the caller's goroutine.
func (p *Pool) NewLoop(body func(worker, from, to int)) *Loop { return &Loop{pool: p, body: body} }

// Spreads reports whether the next run, of so many items, will use several workers.
func (l *Loop) Spreads(items int) bool {
	return l.pool.Workers() > 1 && items > 1 && (l.pool.always || l.wait == 0 && l.itemTime*float64(items) >= float64(leastWork))
}

// Run does the items from 0 up to a count, and returns when all are done.
func (l *Loop) Run(items int) {
	if l.Spreads(items) {
		l.spread(items)
	} else {
		l.RunAlone(items, func() { l.body(0, 0, items) })
	}
}

// RunAlone stands for a run that doesn't spread, where the caller has a plainer way to do all the items.
func (l *Loop) RunAlone(items int, all func()) {
	if items < 2 || l.pool.Workers() == 1 {
		all()
		return
	}
	if l.wait = max(0, l.wait-1); l.untimed > 0 && (l.lastTime*float64(items) < float64(leastWork) || l.wait > 0) {
		l.untimed--
		all()
		return
	}
	start := time.Now()
	all()
	// The lesser of two, as the system may have taken the core away during one.
	took := float64(time.Since(start)) / float64(items)
	l.itemTime, l.lastTime, l.untimed = min(took, l.lastTime), took, timeEvery
}

func (l *Loop) spread(items int) {
	start := time.Now()
	l.pool.open(l.body, items)
	begun := time.Now()
	done := l.pool.work(0)
	worked := time.Since(begun)
	l.pool.close()
	if done > 0 {
		l.itemTime += (float64(worked)/float64(done) - l.itemTime) / 4
	}
	l.saved += worked*time.Duration(items)/time.Duration(max(1, done)) - time.Since(start)
	if l.trials++; l.trials < trialRuns {
		return
	}
	if l.rest = min(max(leastRest, 2*l.rest), longestRest); l.saved > 0 {
		l.rest = 0
	}
	l.trials, l.saved, l.wait = 0, 0, l.rest
}
