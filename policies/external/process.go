package external

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"sync"
	"syscall"

	"github.com/skybeam-sim/skybeam/sim/options"
)

// process is a running program. It is a [Peer].
type process struct {
	name, role      string
	input, output   *os.File
	lines           *bufio.Scanner
	answer, startup allowance
	binary          bool // as in its welcome

	family  *family
	state   *os.ProcessState // set once exited is closed
	exited  chan struct{}
	release func() // stops listening for signals

	mutex   sync.Mutex
	verdict error // why it was cut off
}

// start runs the command, whose standard error is ours.
func (c *Config) start() (*process, error) {
	p := &process{name: fmt.Sprintf("exec %q", c.Command), exited: make(chan struct{})}
	p.answer, p.startup = c.allowances()
	program, words, err := c.resolve()
	if err != nil {
		return nil, options.Faultf("", 0, "%s: %v", p.name, err)
	}
	stdin, input, inErr := os.Pipe()
	output, stdout, outErr := os.Pipe()
	defer stdin.Close()
	defer stdout.Close()
	if err = errors.Join(inErr, outErr); err == nil {
		started := make(chan error)
		go p.supervise(&exec.Cmd{Path: program, Args: words, Stdin: stdin, Stdout: stdout, Stderr: os.Stderr}, started)
		err = <-started
	}
	if err != nil {
		input.Close()
		output.Close()
		if errors.Is(err, syscall.ENOEXEC) || errors.Is(err, os.ErrNotExist) {
			return nil, options.Faultf("", 0, "%s: %v; check its first line, or put its interpreter first, as in python3 mine.py", p.name, err)
		}
		return nil, fmt.Errorf("%s: %w", p.name, err)
	}
	p.input, p.output, p.lines = input, output, NewScanner(output)
	interrupted, stopListening := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	stopWatching := context.AfterFunc(interrupted, func() { p.cutOff(context.Canceled) })
	p.release = func() {
		stopWatching()
		stopListening()
	}
	return p, nil
}

// supervise starts the program and waits for it. It keeps to one thread, as Linux ties a child's life to the thread that made it.
func (p *process) supervise(command *exec.Cmd, started chan<- error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var err error
	p.family, err = startFamily(command)
	if started <- err; err != nil {
		return
	}
	_ = command.Wait() // the state tells the same
	p.state = command.ProcessState
	p.family.bury() // one of them may be holding the pipes open
	close(p.exited)
}

// cutOff ends the program and any wait for it. The first reason stands.
func (p *process) cutOff(reason error) {
	p.mutex.Lock()
	p.verdict = cmp.Or(p.verdict, reason)
	p.mutex.Unlock()
	p.family.kill()
	p.input.Close()
	p.output.Close()
}

func (p *process) cutOffFor() error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.verdict
}

// Send implements [Peer].
func (p *process) Send(line []byte) error {
	if _, err := p.input.Write(line); err != nil {
		return p.cutOffFor() // if there is no reason, it has stopped reading, and what it last printed will say more
	}
	return nil
}

// Receive implements [Peer].
func (p *process) Receive() ([]byte, error) {
	if p.lines.Scan() && p.cutOffFor() == nil {
		return p.lines.Bytes(), nil
	}
	if errors.Is(p.lines.Err(), bufio.ErrTooLong) {
		return nil, fmt.Errorf("printed a line or bytes past the limit of %d MiB", longestLine>>20)
	}
	<-p.exited
	return nil, cmp.Or(p.cutOffFor(), fmt.Errorf("ended without answering (%v)", p.state))
}

// within holds a part of the conversation to a time. After an error, which names the command, the program is gone.
func (p *process) within(limit allowance, converse func() error) error {
	stop := countDown(limit.Duration, func() {
		p.cutOff(fmt.Errorf("gave no answer within %v; end each answer with a newline and flush it, or raise the option %s", limit.Duration, limit.option))
	})
	err := converse()
	stop()
	if err != nil {
		p.cutOff(err)
		<-p.exited
		p.release()
		return fmt.Errorf("%s: %w", p.name, err)
	}
	return nil
}

// begin is the first exchange, for the policy in some role.
func (p *process) begin(role string, converse func() error) error {
	p.role = role
	if err := p.within(p.startup, converse); err != nil {
		return fmt.Errorf("%s failed at 0s, while starting: %w", role, err)
	}
	return nil
}

// greet begins with a greeting and no more.
func (p *process) greet(role string, hello greeting, from *source) error {
	return p.begin(role, func() error {
		answer, err := greet(p, hello, from)
		p.binary = err == nil && answer.Binary
		return err
	})
}

var errLingered = errors.New("was killed, as it didn't end when its input did")

// Close ends the program's input, and lets it finish.
func (p *process) Close() error {
	defer p.release()
	if p.cutOffFor() != nil {
		<-p.exited
		return nil
	}
	p.input.Close()
	stop := countDown(p.startup.Duration, func() { p.cutOff(errLingered) })
	defer stop()
	// A line too many means that answers were taken for those of later messages.
	if surplus, err := nextLine(p); err == nil {
		p.cutOff(fmt.Errorf("printed a line more than it was asked for, %s; give one answer to each message", quoted(surplus)))
	}
	<-p.exited
	p.output.Close()
	err := p.cutOffFor()
	switch {
	case errors.Is(err, errLingered): // its answers stand
		fmt.Fprintf(os.Stderr, "%s: %v, within %v\n", p.name, err, p.startup.Duration)
		return nil
	case err == nil && p.state.Success():
		return nil
	case err == nil:
		err = fmt.Errorf("ended badly (%v)", p.state)
	}
	return fmt.Errorf("%s failed at the end of the run: %s: %w", p.role, p.name, err)
}
