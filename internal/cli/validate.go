package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/joulemap/joulemap/internal/manifest"
	"github.com/joulemap/joulemap/internal/run"
)

func validateCommand() *cobra.Command {
	var paths []string
	command := &cobra.Command{
		Use:   "validate -f MANIFEST...",
		Short: "Check manifests as the API server would, without a cluster",
		Long: `Check manifests as the API server would, without a cluster.

Documents of other API groups are passed over. It fails if any resource is invalid, or if there is none.`,
		Example: `  joulemap validate -f clusters/production/
  kubectl kustomize . | joulemap validate -f -`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			names, err := manifestFiles(paths)
			if err != nil {
				return err
			}
			var problems []error
			found := 0
			for _, name := range names {
				text, err := readManifest(name, command.InOrStdin())
				if err != nil {
					return err
				}
				resources, err := manifest.Validate(command.Context(), text)
				if err != nil {
					problems = append(problems, fmt.Errorf("%s: %w", name, err))
				}
				for _, resource := range resources {
					found++
					_, _ = fmt.Fprintf(command.OutOrStdout(), "%s: %s %s is valid\n", name, run.KindOf(resource.Object()), resource.Object().GetName())
				}
			}
			if found+len(problems) == 0 {
				return errors.New("found no Joulemap resource")
			}
			return errors.Join(problems...)
		},
	}
	command.Flags().StringArrayVarP(&paths, "filename", "f", nil, "manifest, folder to search for them, or - for standard input; may be repeated")
	cobra.CheckErr(command.MarkFlagRequired("filename"))
	return command
}

// manifestFiles replaces each folder by the YAML and JSON files below it.
func manifestFiles(paths []string) (names []string, _ error) {
	for _, root := range paths {
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			names = append(names, root)
		} else if err := filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(name)) {
				names = append(names, name)
			}
			return err
		}); err != nil {
			return nil, err
		}
	}
	return names, nil
}

func readManifest(name string, stdin io.Reader) (io.Reader, error) {
	if name == "-" {
		return stdin, nil
	}
	text, err := os.ReadFile(name)
	return bytes.NewReader(text), err
}
