package traffic

// fifo is a queue that reuses its memory.
type fifo[T any] struct {
	items []T
	head  int
}

func (q *fifo[T]) empty() bool { return q.head == len(q.items) }
func (q *fifo[T]) all() []T    { return q.items[q.head:] }
func (q *fifo[T]) first() *T   { return &q.items[q.head] }
func (q *fifo[T]) clear()      { q.items, q.head = q.items[:0], 0 }

func (q *fifo[T]) pop() T {
	q.head++
	return q.items[q.head-1]
}

func (q *fifo[T]) push(item T) {
	if len(q.items) == cap(q.items) && q.head > len(q.items)/2 {
		q.items, q.head = q.items[:copy(q.items, q.all())], 0
	}
	q.items = append(q.items, item)
}
