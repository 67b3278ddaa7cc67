package prefetch

import "unsafe"

//go:generate go run -C ../vector/generate . -pkg prefetch -out ../../prefetch/lines_amd64.s -stubs ../../prefetch/lines_amd64.go

// Head starts loading a value's first bytes into the cache, and doesn't wait for them.
func Head[T any](value *T, bytes uintptr) { lines((*byte)(unsafe.Pointer(value)), bytes) }

// All is [Head] for the whole value.
func All[T any](value *T) { Head(value, unsafe.Sizeof(*value)) }

// Slice is [Head] for all of a slice's elements.
func Slice[T any](values []T) {
	if len(values) > 0 {
		Head(&values[0], uintptr(len(values))*unsafe.Sizeof(values[0]))
	}
}
