package traces

import (
	"iter"
	"strings"
)

// Slots names the policy slots, in the order in which results give them.
var Slots = [...]string{"link", "precoder", "trajectory", "scheduler"}

// Labels names the policies of a run.
type Labels struct {
	Link       string  `json:"link"`
	Precoder   *string `json:"precoder"`   // nil if no station needs one
	Trajectory *string `json:"trajectory"` // nil if no flight is controlled
	Scheduler  *string `json:"scheduler"`  // nil if none is chosen, so that airtime is owned
}

// LabelsOf is the inverse of [Labels.Cells].
func LabelsOf(cells [len(Slots)]string) Labels {
	optional := func(cell string) *string {
		if cell == "" {
			return nil
		}
		return &cell
	}
	return Labels{cells[0], optional(cells[1]), optional(cells[2]), optional(cells[3])}
}

// Cells returns a label for each of [Slots], which is empty if the run doesn't use that slot.
func (l Labels) Cells() []string {
	cells := []string{l.Link}
	for _, label := range []*string{l.Precoder, l.Trajectory, l.Scheduler} {
		if label == nil {
			label = new("")
		}
		cells = append(cells, *label)
	}
	return cells
}

// Used yields the name and the label of each slot that the run uses.
func (l Labels) Used() iter.Seq2[string, string] {
	return func(yield func(slot, label string) bool) {
		for i, label := range l.Cells() {
			if label != "" && !yield(Slots[i], label) {
				return
			}
		}
	}
}

// Label returns that of a slot, by the slot's name. It is empty if the run doesn't use the slot.
func (l Labels) Label(slot string) string {
	for name, label := range l.Used() {
		if name == slot {
			return label
		}
	}
	return ""
}

// Describe returns a phrase such as "link track, precoder ceo".
func (l Labels) Describe() string {
	var phrases []string
	for slot, label := range l.Used() {
		phrases = append(phrases, slot+" "+label)
	}
	return strings.Join(phrases, ", ")
}
