package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"github.com/skybeam-sim/skybeam/internal/atomicfile"
	"github.com/skybeam-sim/skybeam/internal/version"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// The exit statuses.
const (
	statusDone     = 0
	statusFailed   = 1
	statusBadInput = 2
)

// Main runs the command in os.Args, and exits.
func Main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // so that a second Ctrl-C ends the program at once
	os.Exit(Run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// Run runs one command, and returns its exit status: 0 done, 1 failed, 2 bad input.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	c := &console{stdout: stdout, stderr: stderr}
	defer c.files.End()
	root := c.rootCommand()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	command, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return statusDone
	case !c.understood:
		fmt.Fprintf(stderr, "%v\nSee '%s --help'.\n", err, command.CommandPath())
		return statusBadInput
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(stderr, "interrupted")
		return statusFailed
	}
	fmt.Fprintln(stderr, err)
	if options.IsFault(err) {
		return statusBadInput
	}
	return statusFailed
}

// console is what all commands share.
type console struct {
	stdout, stderr io.Writer
	log            zerolog.Logger
	json, quiet    bool
	understood     bool // the command line has passed cobra's checks
	files          atomicfile.Job
	warned         sync.Map // the caveats that have been logged
}

func (c *console) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "skybeam",
		Short: "Simulate terahertz drone networks with reconfigurable intelligent surfaces",
		Example: `  skybeam compare                  # the link policies, on the built-in downtown
  skybeam compare hybrid           # the precoders
  skybeam init mine.yaml           # a scenario to edit`,
		Version: version.Program, SilenceUsage: true, SilenceErrors: true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			c.log = c.newLogger()
			err := errors.Join(command.ValidateRequiredFlags(), command.ValidateFlagGroups())
			c.understood = err == nil
			return err
		},
	}
	root.PersistentFlags().BoolVar(&c.json, "json", false, "print the result as one JSON value")
	root.PersistentFlags().BoolVarP(&c.quiet, "quiet", "q", false, "log warnings only, and show no progress")
	root.AddCommand(
		c.runCommand(), c.compareCommand(), c.batchCommand(), c.reportCommand(), c.budgetCommand(), c.placeCommand(), c.precodeCommand(),
		c.datasetCommand(), c.trainCommand(), c.scoreCommand(), c.reproduceCommand(), c.benchmarkCommand(),
		c.replayCommand(), c.inspectCommand(),
		c.environmentsCommand(), c.episodesCommand(), c.initCommand(), c.listCommand(), c.schemaCommand(),
	)
	return root
}

func badInput(format string, args ...any) error { return options.Faultf("", 0, format, args...) }
