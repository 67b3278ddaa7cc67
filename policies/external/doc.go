// Package external registers exec, the policy for every slot that is another
// program. They talk in lines of JSON over the program's standard input and
// output, as docs/protocol.md describes. Long arrays may cross as bytes (binary.go), and a link
// policy may be a predictor, which stands in for the network of gru alone (predictor.go).
//
// Each run starts the program afresh, and ends it together with all that it
// started. The program is kept apart from the terminal's signals, so while one
// runs, this package takes the first interrupt or SIGTERM, and fails the run
// with [context.Canceled].
package external
