// Package trajectory holds the built-in trajectory policies, which fly the nodes whose mobility is controlled.
package trajectory
