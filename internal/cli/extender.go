package cli

import (
	"fmt"
	"net"
	"runtime/debug"
	"strconv"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client/config"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/extender"
	"github.com/joulemap/joulemap/internal/placement"
)

func extenderCommand() *cobra.Command {
	var (
		host string
		port int
		fill = ceiling(placement.DefaultCeiling)
	)
	command := &cobra.Command{
		Use:   "extender",
		Short: "Score nodes by energy for a kube-scheduler",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			// Each collection walks every known pod and delays the answers beside it, so make them rare.
			debug.SetGCPercent(300)
			connection, err := config.GetConfig()
			if err != nil {
				return err
			}
			listener, err := net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(port)))
			if err != nil {
				return err
			}
			return extender.Serve(command.Context(), listener, connection, extender.Options{
				Rules:   map[string]placement.Rule{v1alpha1.PlacementEfficient: placement.Efficient, v1alpha1.PlacementCoolest: placement.Coolest},
				Ceiling: float64(fill),
			})
		},
	}
	command.Flags().StringVar(&host, "host", "127.0.0.1", "address to listen on")
	command.Flags().IntVar(&port, "port", 9748, "port to listen on")
	fill.addFlag(command)
	return command
}

// ceiling is the value of --ceiling.
type ceiling float64

func (c *ceiling) addFlag(command *cobra.Command) {
	command.Flags().Var(c, "ceiling", "share of a node's CPUs to fill with requests")
}

func (c *ceiling) String() string { return fmt.Sprint(float64(*c)) }
func (c *ceiling) Type() string   { return "fraction" }

func (c *ceiling) Set(text string) error {
	if value, err := strconv.ParseFloat(text, 64); err == nil && value > 0 && value <= 1 {
		*c = ceiling(value)
		return nil
	}
	return fmt.Errorf("use a fraction above 0 and at most 1, such as %v", placement.DefaultCeiling)
}
