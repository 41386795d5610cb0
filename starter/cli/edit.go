package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"docket/internal/fault"
	"docket/internal/fetch"
	"docket/internal/files"
	"docket/internal/knowledge"
	"docket/internal/settings"
	"docket/schemas"
	"docket/starter/internal/editjob"
	"docket/starter/internal/jobs"
	"docket/workflows/edit"
)

func init() { finishers[edit.Workflow] = finishEdit }

// editCommand holds the flags of `docket edit`, and the paths that it has read.
type editCommand struct {
	options                    schemas.EditOptions
	playbook, template, output string
	sources, issues            []string

	client *jobs.Client
	inputs []string
}

func newEdit() *cobra.Command {
	e := new(editCommand)
	cmd := &cobra.Command{
		Use:   "edit [FILE...]",
		Short: "Redline, question or draft Word documents",
		Example: `  docket edit contract.docx -m "Make the liability cap mutual"
  docket edit contract.docx --playbook terms.yaml --issues issues.xlsx
  docket edit their-markup.docx --party "the Customer"
  docket edit --continue edit-7k2mq4xa -m "Make that 45 days"
  docket edit -m "Draft a mutual NDA under English law" -o nda.docx`,
		RunE: withJobs(e.run),
	}
	flags := cmd.Flags()
	flags.StringVarP(&e.options.Request, "message", "m", "", "the question or the instruction")
	flags.StringVar(&e.playbook, "playbook", "", "a YAML file of rules to apply")
	flags.StringArrayVar(&e.sources, "source", nil, "a file, folder or URL that the agent can search; may be repeated")
	flags.BoolVar(&e.options.NoVault, "no-vault", false, "keep the vault's precedents from the agent")
	flags.StringVar(&e.options.Author, "author", "", `the name on the changes and comments (default "Docket")`)
	flags.StringVar(&e.options.Party, "party", "", "the side that the agent acts for")
	flags.BoolVar(&e.options.Clean, "clean", false, "make the changes without tracking them")
	flags.StringVar(&e.options.Continue, "continue", "", "the id of an edit job to follow up")
	flags.StringVar(&e.template, "template", "", "a .docx whose styles, headers and footers a new draft takes")
	flags.StringArrayVar(&e.issues, "issues", nil, "write the playbook's private report to this .docx or .xlsx; may be repeated")
	flags.StringVarP(&e.output, "output", "o", "", "the file to write, or the folder for several (default: a new name beside the first FILE)")
	return asJob(cmd)
}

func (e *editCommand) run(cmd *cobra.Command, client *jobs.Client, paths []string) error {
	e.client = client
	request, err := e.upload(cmd.Context(), paths, plainWriter{cmd.ErrOrStderr()})
	if err != nil {
		return err
	}
	job, err := editjob.Prepare(cmd.Context(), client.Store, request)
	if err != nil {
		return err
	}
	in := job.Input.(schemas.EditInput)
	if job.Output, err = e.destination(cmd, paths, in); err != nil {
		return err
	}
	if err := e.checkOutputs(job.Output, in); err != nil {
		return err
	}
	return runJob(cmd, client, job)
}

// upload puts the command's files in the store.
func (e *editCommand) upload(ctx context.Context, paths []string, warnings io.Writer) (editjob.Request, error) {
	var failures []error
	put := func(path, name string) *schemas.File {
		if path == "" {
			return nil
		}
		e.inputs = append(e.inputs, path)
		var file schemas.File
		data, err := files.Read(path, settings.MaxFileSize)
		if err == nil {
			file, err = e.client.Store.PutFile(ctx, name, data)
		}
		failures = append(failures, err)
		return &file
	}
	if slices.Contains(paths, "") || slices.Contains(e.sources, "") {
		return editjob.Request{}, fault.Inputf("a file's name is empty")
	}
	r := editjob.Request{EditOptions: e.options, Playbook: put(e.playbook, e.playbook)}
	r.Template = put(e.template, filepath.Base(e.template))
	for _, path := range paths {
		r.Documents = append(r.Documents, *put(path, filepath.Base(path)))
	}
	for _, source := range e.sources {
		if fetch.IsURL(source) {
			r.URLs = append(r.URLs, source)
			continue
		}
		found, err := gatherSources(source, warnings)
		failures = append(failures, err)
		for _, file := range found {
			r.Sources = append(r.Sources, *put(file.Path, file.Name))
		}
	}
	return r, errors.Join(failures...)
}

func gatherSources(path string, warnings io.Writer) ([]knowledge.Found, error) {
	found, skipped, err := knowledge.Gather(path)
	for _, name := range skipped {
		fmt.Fprintf(warnings, "Skipped %s: it is a link, or not a kind of file that Docket reads.\n", name)
	}
	return found, err
}

// destination is -o, or else where this job wrote before, or else a name that
// is free: an earlier redline may have been worked on since.
func (e *editCommand) destination(cmd *cobra.Command, paths []string, in schemas.EditInput) (string, error) {
	stem, extension := defaultName(in)
	folder := "."
	if len(paths) > 0 {
		folder = filepath.Dir(paths[0])
	}
	if e.output != "" {
		info, err := os.Stat(e.output)
		isFolder := err == nil && info.IsDir() || os.IsPathSeparator(e.output[len(e.output)-1])
		switch several := len(in.Documents) > 1; {
		case several && !isFolder && (err == nil || strings.EqualFold(filepath.Ext(e.output), ".docx")):
			return "", fault.Inputf("%s is a file, but several documents need a folder (-o)", e.output)
		case several || !isFolder:
			return filepath.Abs(e.output)
		}
		folder = e.output
	}
	if id, _ := cmd.Flags().GetString("id"); id != "" {
		if job, err := e.client.Get(cmd.Context(), id); err == nil && job.Output != "" && (e.output == "" || sameFolder(job.Output, folder)) {
			return job.Output, nil
		}
	}
	return filepath.Abs(freeName(filepath.Join(folder, stem), extension))
}

func defaultName(in schemas.EditInput) (stem, extension string) {
	switch len(in.Documents) {
	case 0:
		return "draft", ".docx"
	case 1:
		name, kind := in.Documents[0].Name, ".redline"
		if in.Clean {
			kind = ".clean"
		}
		return strings.TrimSuffix(name, filepath.Ext(name)) + kind, cmp.Or(filepath.Ext(name), ".docx")
	}
	return "edited", ""
}

func sameFolder(file, folder string) bool {
	folder, err := filepath.Abs(folder)
	return err == nil && filepath.Dir(file) == folder
}

func freeName(stem, extension string) string {
	name := stem + extension
	for n := 2; ; n++ {
		if _, err := os.Lstat(name); err != nil {
			return name
		}
		name = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
}

// checkOutputs refuses to write over an input, or to write two things to one path.
func (e *editCommand) checkOutputs(output string, in schemas.EditInput) error {
	outputs := []string{output}
	if len(in.Documents) > 1 {
		for _, doc := range in.Documents {
			outputs = append(outputs, filepath.Join(output, doc.Name))
		}
	}
	for _, path := range e.issues {
		absolute, err := filepath.Abs(path)
		switch extension := strings.ToLower(filepath.Ext(path)); {
		case err != nil:
			return err
		case in.Playbook == nil && in.Continue == "":
			return fault.Inputf("--issues needs a playbook to report on")
		case extension != ".docx" && extension != ".xlsx":
			return fault.Inputf("--issues %s: the name must end in .docx or .xlsx", path)
		case slices.Contains(outputs, absolute):
			return fault.Inputf("--issues %s: something else is written there", path)
		}
		outputs = append(outputs, absolute)
	}
	for _, path := range outputs {
		if err := files.RefuseOverwrite(path, e.inputs...); err != nil {
			return err
		}
	}
	return nil
}
