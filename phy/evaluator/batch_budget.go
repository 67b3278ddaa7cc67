package evaluator

// goal is what an evaluation must get right.
type goal int

const (
	forMean     goal = iota // the band's mean gain
	forCapacity             // that, its capacity and the Doppler spread
	forFields               // those, and the field at each subcarrier
)

// errorBudget gives the share of one step's allowed error that is spent by leaving out a
// field: its power times plain, plus its power times its delay's beat in a [timing] times beating.
type errorBudget struct{ plain, beating float64 }

// budgetFor returns the budget of a link with these powers at the main delay, at the other
// delays and in the mean. Each step may use a quarter of the tolerance.
//
// Fields of power D that are left out change the mean by D, and by their beats with what
// is kept. At random phases, those are 2·√(D·main·beat) and at most 2·√(D·delayed·0.6).
func (b *batchEvaluator) budgetFor(main, delayed, mean float64, fades bool) errorBudget {
	share := b.tolerance / 4
	switch {
	case b.goal == forFields:
		return errorBudget{plain: 1 / (share * share * mean)}
	case b.goal == forCapacity && fades:
		share /= 3 // errors count for more near a null
	}
	perPower := 1 / (share * mean)
	return errorBudget{plain: perPower * (1 + 4*0.6*delayed*perPower), beating: 4 * main * perPower * perPower}
}
