package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/batch"
	"github.com/skybeam-sim/skybeam/scenarios/studies/figure"
)

// mostSeries is how many series a panel can tell apart.
const mostSeries = 7

// sweptKey is a key that varies and doesn't make the series, with any that move together with it. Each of its values has a place.
type sweptKey struct {
	Key        string      `json:"key"`
	Words      string      `json:"words"`
	Labels     []string    `json:"labels"`     // by place, in words
	Conditions []string    `json:"conditions"` // by place, what a figure says if the key is held there
	Numbers    column      `json:"numbers"`    // by place and rising, in the unit of axis; empty unless the values are distinct numbers
	Cells      figure.Axis `json:"cells"`      // for a side of a heat map
	Columns    [][]string  `json:"columns"`    // for a CSV: each has its heading, then a cell for each place
	Note       string      `json:"note"`       // on what moves with it
	axis       figure.Axis
}

// keyGroups returns a study's keys that vary and don't make the series. Those that move together
// share a stride, and the one that the others follow comes first. One with labels stands for the rest.
func keyGroups(keys []batch.Key, outline batch.Study) (groups [][]batch.Axis) {
	slots := crowdedSlots(keys, outline)
	for i := range len(slots) - 1 {
		groups = append(groups, []batch.Axis{slots[i]})
	}
	for _, swept := range outline.Axes {
		key := keys[swept.Key]
		if key.Policy || !varies(swept) {
			continue
		}
		i := slices.IndexFunc(groups, func(group []batch.Axis) bool { return group[0].Stride == swept.Stride })
		switch {
		case i < 0:
			groups = append(groups, []batch.Axis{swept})
		case swept.Labelled || key.With == key.Name && !groups[i][0].Labelled: // a key's With may be that of another study
			groups[i] = slices.Insert(groups[i], 0, swept)
		default:
			groups[i] = append(groups[i], swept)
		}
	}
	return groups
}

// crowdedSlots returns the slots that a study sweeps each on its own, if their policies combine to too many series.
// The last then makes the series, and the others are drawn as keys.
func crowdedSlots(keys []batch.Key, outline batch.Study) (slots []batch.Axis) {
	count := 1
	for _, swept := range outline.Axes {
		if !keys[swept.Key].Policy || !varies(swept) {
			continue
		}
		if slices.ContainsFunc(outline.Axes, func(other batch.Axis) bool {
			return other.Key != swept.Key && other.Stride == swept.Stride && varies(other)
		}) {
			return nil
		}
		slots, count = append(slots, swept), count*len(swept.Values)
	}
	if len(slots) < 2 || count <= mostSeries {
		return nil
	}
	return slots
}

func varies(swept batch.Axis) bool { return slices.Min(swept.Values) < slices.Max(swept.Values) }

// sweptKeyOf also returns each combination's place.
func sweptKeyOf(keys []batch.Key, group []batch.Axis, combinations []batch.Combination) (k sweptKey, places []int) {
	lead, labelled := keys[group[0].Key], group[0].Labelled
	k.Key, k.Words = lead.Name, keyInWords(lead.Name)
	if labelled && len(group) > 1 {
		k.Words, group = "case", group[:1]
	}
	values, places := valuesOf(keys, group, combinations)
	labels := func(count int) []string { // of so many keys of the group
		return distinctly(indices(len(values[0])), func(place, digits int) string {
			text := values[0][place].Text
			if !labelled {
				text = valueInWords(lead.Name, text, digits)
			}
			for i := 1; i < count; i++ {
				text += "; " + valueInWords(keys[group[i].Key].Name, values[i][place].Text, digits)
			}
			return text
		})
	}
	if k.Labels = labels(1); k.Labels == nil { // the leading key alone doesn't tell the places apart
		k.Labels = labels(len(group))
		for _, follower := range group[1:] {
			k.Words += "; " + keyInWords(keys[follower.Key].Name)
		}
	} else {
		k.noteFollowers(keys, group[1:], values[1:])
	}
	if k.Labels == nil { // values that are written in two ways, such as 1ms and 1.0ms
		for _, value := range values[0] {
			k.Labels = append(k.Labels, value.Text)
		}
	}
	for i, swept := range group {
		k.Columns = append(k.Columns, keyColumn(keys[swept.Key].Name, values[i]))
	}
	for _, label := range k.Labels {
		k.Conditions = append(k.Conditions, capitalised(k.Words)+": "+label)
	}
	k.setAxes(values[0])
	return k, places
}

func indices(count int) []int {
	all := make([]int, count)
	for i := range all {
		all[i] = i
	}
	return all
}

// valuesOf returns the values of each key of a group by place, which rise if they are numbers, and each combination's place.
func valuesOf(keys []batch.Key, group []batch.Axis, combinations []batch.Combination) (values [][]batch.Value, places []int) {
	identity := func(c *batch.Combination) string {
		text := ""
		for _, swept := range group {
			text += fmt.Sprint(c.Values[swept.Key], " ")
		}
		return text
	}
	var firsts []*batch.Combination // of each place
	placeOf, lead := map[string]int{}, group[0].Key
	for i := range combinations {
		if _, known := placeOf[identity(&combinations[i])]; !known {
			placeOf[identity(&combinations[i])], firsts = 0, append(firsts, &combinations[i])
		}
	}
	order, leading := indices(len(firsts)), make([]batch.Value, len(firsts))
	for i, c := range firsts {
		leading[i] = keys[lead].Values[c.Values[lead]]
	}
	if numbers, _ := numbersOf(leading); numbers != nil {
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(numbers[a], numbers[b]) })
	}
	values = make([][]batch.Value, len(group))
	for place, first := range order {
		c := firsts[first]
		placeOf[identity(c)] = place
		for i, swept := range group {
			values[i] = append(values[i], keys[swept.Key].Values[c.Values[swept.Key]])
		}
	}
	for i := range combinations {
		places = append(places, placeOf[identity(&combinations[i])])
	}
	return values, places
}

func (k *sweptKey) noteFollowers(keys []batch.Key, followers []batch.Axis, values [][]batch.Value) {
	for i, follower := range followers {
		k.Note += fmt.Sprintf("%s changes with %s", capitalised(keyInWords(keys[follower.Key].Name)), k.Words)
		if numbers, _ := numbersOf(values[i]); numbers != nil {
			k.Note += fmt.Sprintf(", from %s to %s", valueInWords("", values[i][0].Text, 3), valueInWords("", values[i][len(values[i])-1].Text, 3))
		}
		k.Note += ". "
	}
}

// numbersOf returns some values in that of their own units which keeps them nearest to 1, or nil unless all are numbers of one kind.
// It doesn't ask their key, to which another study of the batch may give values of another kind.
func numbersOf(values []batch.Value) (numbers column, unit string) {
	var units []string
	for _, value := range values {
		_, own, ok := scenarios.SplitNumber(value.Text)
		if !ok {
			return nil, ""
		}
		if !slices.Contains(units, own) {
			units = append(units, own)
		}
	}
	least := math.Inf(1)
	for _, candidate := range units {
		farthest := 0.0 // in decades from 1
		converted := columnOf(values, func(value *batch.Value) float64 {
			number, ok := scenarios.NumberIn(value.Text, candidate)
			if !ok {
				farthest = math.Inf(1)
			} else if number != 0 && !inDecibels(candidate) {
				farthest = max(farthest, math.Abs(math.Log10(math.Abs(number))))
			}
			return number
		})
		if farthest < least {
			numbers, unit, least = converted, candidate, farthest
		}
	}
	return numbers, unit
}

func inDecibels(unit string) bool { return strings.HasPrefix(strings.ToLower(unit), "db") }

func keyColumn(key string, values []batch.Value) []string {
	numbers, unit := numbersOf(values)
	cells := []string{figure.Titled(key, unit)}
	for i, value := range values {
		if cells = append(cells, value.Text); numbers != nil {
			cells[1+i] = batch.Exact(numbers[i])
		}
	}
	return cells
}

func (k *sweptKey) setAxes(values []batch.Value) {
	k.axis = figure.Axis{Title: capitalised(k.Words), Names: k.Labels}.Around(nil)
	k.Cells = k.axis
	numbers, unit := numbersOf(values)
	if names := distinctly(numbers, figure.Written); len(names) > 0 {
		title := figure.Titled(k.axis.Title, unitSpelling.Replace(unit))
		k.Numbers, k.Cells = numbers, figure.Axis{Title: title, Names: names}.Around(nil)
		k.axis = figure.Axis{Title: title, Log: !inDecibels(unit) && growsByFactors(numbers)}.Around(numbers)
		const mostNamed = 10
		round := len(numbers) <= mostNamed && !slices.ContainsFunc(numbers, func(number float64) bool { return digits(number, 2) != number })
		if ticks := k.ticksAmongCells(); !round && len(ticks) > 1 {
			k.Cells.Ticks = ticks
		}
	}
}

// ticksAmongCells returns the round ticks of the key's axis, each where it falls among the cells of a heat map.
func (k *sweptKey) ticksAmongCells() (ticks []figure.Tick) {
	for _, tick := range k.axis.Ticks {
		above, found := slices.BinarySearch(k.Numbers, digits(tick.Value, 12))
		if tick.Text == "" || above == len(k.Numbers) || above == 0 && !found {
			continue
		}
		place := float64(above)
		if !found {
			low, high := k.Numbers[above-1], k.Numbers[above]
			if place -= (high - tick.Value) / (high - low); k.axis.Log {
				place = float64(above) - math.Log(high/tick.Value)/math.Log(high/low)
			}
		}
		ticks = append(ticks, figure.Tick{Value: place, Text: tick.Text})
	}
	return ticks
}

// growsByFactors reports whether rising numbers span a decade, and lie no less evenly on a logarithmic scale.
func growsByFactors(numbers []float64) bool {
	if len(numbers) < 2 || numbers[0] <= 0 || numbers[len(numbers)-1] < 10*numbers[0] {
		return false
	}
	low, high, widest, widestInLogs := numbers[0], numbers[len(numbers)-1], 0.0, 0.0
	for i, next := range numbers[1:] {
		widest, widestInLogs = max(widest, (next-numbers[i])/(high-low)), max(widestInLogs, math.Log(next/numbers[i])/math.Log(high/low))
	}
	return widestInLogs < widest || len(numbers) == 2
}
