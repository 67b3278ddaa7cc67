package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/skybeam-sim/skybeam/internal/numeral"
	"github.com/skybeam-sim/skybeam/scenarios/studies/batch"
	"github.com/skybeam-sim/skybeam/scenarios/studies/compare"
	"github.com/skybeam-sim/skybeam/traces"
)

// batchSummary is the combinations that a batch prints.
type batchSummary struct {
	*batch.Outline
	form    format
	metrics []string
	shown   map[string][]batch.Combination // by study
	caveats batch.Caveats
}

func (f *batchFlags) newSummary(b *batch.Batch) *batchSummary {
	return &batchSummary{&b.Outline, f.form, f.metrics, map[string][]batch.Combination{}, batch.Caveats{}}
}

func (s *batchSummary) add(c *batch.Combination) {
	s.caveats.Add(c.Caveats)
	most := 60 // of each study; summary.csv has them all
	if s.form != textFormat {
		most = 1000
	}
	if c.Number <= most {
		s.shown[c.Study] = append(s.shown[c.Study], *c)
	}
}

func (s *batchSummary) writeTo(page *strings.Builder) {
	if s.form == csvFormat {
		s.figures().writeAs(s.form, page)
		return
	}
	for i := range s.Studies {
		s.sheet(&s.Studies[i]).writeAs(s.form, page)
		page.WriteString("\n")
	}
}

func (s *batchSummary) sheet(study *batch.Study) *sheet {
	combinations := s.shown[study.Name]
	var keys []int
	var headings []string
	for _, axis := range study.Axes {
		if key := s.Keys[axis.Key]; !key.Policy && !s.impliedBy(study, key.With, axis) {
			keys, headings = append(keys, axis.Key), append(headings, s.shortName(study, key.Name))
		}
	}
	columns := compare.Columns(study.Lead, s.metrics)
	if len(s.metrics) == 0 && study.Arms > 1 { // the difference takes the room of one
		columns = slices.Delete(columns, 1, 2)
	}
	t := newSheet(append(headings, "policy"), columns)
	t.title = fmt.Sprintf("%s: %s on %s; means [95%% intervals]", study.Name, numeral.Count(study.Combinations, "combination"), numeral.Count(study.Seeds, "seed"))
	if study.Arms > 1 {
		t.rows[0] = append(t.rows[0], "less the first")
		if t.headRows > 1 {
			t.rows[1] = append(t.rows[1], columns[0].Unit)
		}
		t.notes = []string{fmt.Sprintf("The last column is %s less the first policy's at the same keys, seed by seed.", columns[0].Metric), clearNote(study.Arms)}
	}
	var caveats batch.Caveats
	for _, c := range combinations {
		caveats.Add(c.Caveats)
		row := s.texts(&c, keys)
		if row = append(row, c.Policy); c.Runs < study.Seeds {
			row[len(keys)] += fmt.Sprintf(" (%s)", numeral.Count(c.Runs, "run"))
		}
		if row = append(row, t.means(c.Metrics, columns)...); c.Baseline != "" {
			row = append(row, t.differences(c.Metrics, columns[:1])...)
		}
		t.add(row...)
	}
	if more := study.Combinations - len(combinations); more > 0 {
		t.notes = append(t.notes, fmt.Sprintf("summary.csv has the other %d.", more))
	}
	t.addCaveats(caveats)
	return t
}

// impliedBy reports whether an axis follows another key, whose values alone tell the rows apart.
func (s *batchSummary) impliedBy(study *batch.Study, leader string, follower batch.Axis) bool {
	return slices.ContainsFunc(study.Axes, func(axis batch.Axis) bool {
		key := s.Keys[axis.Key]
		return key.Name == leader && !key.Policy && axis.Key != follower.Key && axis.Stride == follower.Stride &&
			len(slices.Compact(slices.Sorted(slices.Values(axis.Values)))) == len(follower.Values)
	})
}

// shortName returns a key's last word, unless that is an index or another of the study's keys ends in it too.
func (s *batchSummary) shortName(study *batch.Study, key string) string {
	word := key[strings.LastIndex(key, ".")+1:]
	_, notIndex := strconv.Atoi(word)
	if notIndex == nil || slices.ContainsFunc(study.Axes, func(axis batch.Axis) bool {
		other := s.Keys[axis.Key].Name
		return other != key && strings.HasSuffix("."+other, "."+word)
	}) {
		return key
	}
	return word
}

func (s *batchSummary) texts(c *batch.Combination, keys []int) []string {
	texts := make([]string, len(keys))
	for i, key := range keys {
		if c.Values[key] >= 0 {
			texts[i] = s.Keys[key].Values[c.Values[key]].Text
		}
	}
	return texts
}

// figures has a row for each combination and metric, with all its digits.
func (s *batchSummary) figures() *sheet {
	var keys []int
	headings := []string{"scenario"}
	for i, key := range s.Keys {
		keys, headings = append(keys, i), append(headings, key.Name)
	}
	t := &sheet{}
	t.add(slices.Concat(headings, traces.Slots[:], []string{"runs"}, figureHeadings)...)
	for _, study := range s.Studies {
		for _, c := range s.shown[study.Name] {
			leading := slices.Concat([]string{c.Study}, s.texts(&c, keys), c.Cells(), []string{strconv.Itoa(c.Runs)})
			for _, metric := range metricsOrAll(s.metrics) {
				t.add(slices.Concat(leading, figureCells(c.Metrics, metric, c.Caveats))...)
			}
		}
	}
	return t
}

// batchWatcher shows a batch's progress: as a bar on a terminal, and else as a line now and then.
type batchWatcher struct{ *console }

func (w batchWatcher) Note(message string) { w.log.Info().Msg(message) }

func (w batchWatcher) Warn(message string) { w.log.Warn().Msg(message) }

func (w batchWatcher) Stage(title string, steps int) (step, end func()) {
	if isTerminal(w.stderr) && steps > 0 {
		bar := w.newProgress(title, int64(steps))
		return func() { bar.add(1) }, bar.erase
	}
	var lock sync.Mutex
	start, done, next := time.Now(), 0, 2*time.Second
	return func() {
		lock.Lock()
		defer lock.Unlock()
		done++
		if spent := time.Since(start); spent >= next && done < steps {
			next = spent + max(10*time.Second, spent/10)
			left := time.Duration(float64(spent) * float64(steps-done) / float64(done))
			w.log.Info().Msgf("%s: %d of %d, about %v left", title, done, steps, left.Round(time.Second))
		}
	}, func() {}
}
