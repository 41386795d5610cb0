package cli

import (
	"github.com/spf13/cobra"

	"docket/starter/mcpserver"
)

func mcpDocxCommand() *cobra.Command {
	var root, author string
	cmd := &cobra.Command{
		Use:   "docx",
		Short: "Serve the Word tools: open, read, search, edit as tracked changes, save and compare",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			folder, err := mcpserver.OpenFolder(root)
			if err != nil {
				return err
			}
			defer folder.Close()
			return mcpserver.ServeStdio(cmd.Context(), mcpserver.Docx(folder, author))
		},
	}
	cmd.Flags().StringVar(&root, "root", ".", "the only folder in which files are read and written")
	cmd.Flags().StringVar(&author, "author", "Docket", "whose name the changes carry, unless the client gives another")
	return cmd
}
