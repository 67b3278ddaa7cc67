package traffic

import "slices"

// segments is a run of them, by their place in the stream and in the order of transmission.
type segments struct {
	seq, count int64
	number     int64 // how many transmissions came before the first one's, or lost
}

// lost stands for the number of segments that wait to be sent again.
const lost = -1

func (s segments) end() int64 { return s.seq + s.count }

// from returns those from a place in the stream on.
func (s segments) from(seq int64) segments {
	if s.number != lost {
		s.number += seq - s.seq
	}
	s.seq, s.count = seq, s.end()-seq
	return s
}

// scoreboard is a set of segments, in the order of the stream. It has a run for each hole, however large the window.
type scoreboard []segments

// remove takes some segments out. It returns how many it had of them, and how many of those were lost.
func (s *scoreboard) remove(gone segments) (had, wereLost int64) {
	for i := 0; i < len(*s) && (*s)[i].seq < gone.end(); {
		run := &(*s)[i]
		first, end := max(run.seq, gone.seq), min(run.end(), gone.end())
		if first >= end {
			i++
			continue
		}
		if had += end - first; run.number == lost {
			wereLost += end - first
		}
		switch rest := run.from(end); {
		case first > run.seq:
			if run.count, i = first-run.seq, i+1; rest.count > 0 {
				*s = slices.Insert(*s, i, rest)
			}
		case rest.count > 0:
			*run = rest
		default:
			*s = slices.Delete(*s, i, i+1)
		}
	}
	return had, wereLost
}

// loseBefore marks as lost the runs that were sent before a transmission, and returns their segments.
func (s scoreboard) loseBefore(number int64) (count int64) {
	for i := range s {
		if run := &s[i]; run.number != lost && run.number < number {
			run.number, count = lost, count+run.count
		}
	}
	return count
}

// insert puts a run at a place, as part of the one before if it was sent straight after it.
func (s *scoreboard) insert(i int, run segments) {
	if i > 0 {
		if before := &(*s)[i-1]; before.number != lost && before.end() == run.seq && before.number+before.count == run.number {
			before.count += run.count
			return
		}
	}
	*s = slices.Insert(*s, i, run)
}
