package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/traceveil/traceveil/classifier/procedure"
	"github.com/traceveil/traceveil/internal/batch"
)

func newTrainCommand() *cobra.Command {
	var output, test string
	cmd := &cobra.Command{
		Use:   "train [EXAMPLES...] -o FILE",
		Short: "Teach the procedure model your own labelled examples",
		Long: `Train fits the procedure model to its built-in examples and yours. Examples are
JSON Lines; "kept" lists any parts of a disclosure that should stay:

  {"text": "Declined, as we cut off at 640.", "procedure": true, "kept": ["Declined"]}
  {"text": "Your loan was declined.", "procedure": false}

To use the result, name it under procedure.weights in the config file.`,
		Example: "  traceveil train ours.jsonl -o ours.model --test held-out.jsonl",
		RunE: func(cmd *cobra.Command, paths []string) error {
			if output == "" {
				return usageError{errors.New("say where to write the model with -o FILE")}
			}
			return train(cmd, paths, output, test)
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write the model to `FILE`")
	cmd.Flags().StringVar(&test, "test", "", "report precision and recall on the examples in `FILE`")
	return cmd
}

func train(cmd *cobra.Command, paths []string, output, test string) error {
	if err := batch.CheckOutputs([]string{output}, append([]string{test}, paths...)); err != nil {
		return usageError{err}
	}
	own, err := readExamples(paths...)
	if err != nil {
		return usageError{err}
	}
	var heldOut []procedure.Example
	if test != "" {
		if heldOut, err = readExamples(test); err != nil {
			return usageError{err}
		}
	}
	model, err := procedure.Train(own)
	if err != nil {
		return err
	}
	data, err := model.MarshalBinary()
	if err != nil {
		return err
	}
	// The model holds words from the examples.
	if err := batch.Write(output, 0o600, func(w io.Writer) error { _, err := w.Write(data); return err }); err != nil {
		return err
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "wrote %s from the built-in examples and %d of yours\n", output, len(own))
	if test == "" {
		return nil
	}
	for _, m := range [][2]string{{"embedded", ""}, {"trained", output}} {
		detector, err := procedure.New(procedure.Config{Weights: m[1]})
		if err != nil {
			return err
		}
		fmt.Fprintf(cmd.OutOrStdout(), "%-8s  %s\n", m[0], detector.Evaluate(heldOut))
	}
	return nil
}

func readExamples(paths ...string) ([]procedure.Example, error) {
	var all []procedure.Example
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		examples, err := procedure.ReadExamples(path, file)
		file.Close()
		if err != nil {
			return nil, err
		}
		all = append(all, examples...)
	}
	return all, nil
}
