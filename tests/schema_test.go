package tests

import (
	"errors"
	"os/exec"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"
)

const (
	densityHead    = "kind: density\nreplicates: 5\nn: 50\n"
	estimationHead = "kind: estimation\nreplicates: 5\nn: 50\n"
)

func validator(t *testing.T) func(text string) error {
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(specgrid(t, "", "schema")))
	must(t, err)
	compiler := jsonschema.NewCompiler()
	must(t, compiler.AddResource("study.json", document))
	schema, err := compiler.Compile("study.json")
	must(t, err)
	return func(text string) error {
		var study any
		must(t, yaml.Unmarshal([]byte(text), &study))
		return schema.Validate(study)
	}
}

func TestTheSchemaTakesEveryExample(t *testing.T) {
	validate, examples := validator(t), 0
	for line := range strings.Lines(specgrid(t, "", "examples")) {
		name := strings.Fields(line)[0]
		if err := validate(specgrid(t, "", "examples", name)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		examples++
	}
	if examples == 0 {
		t.Error("no examples")
	}
}

func TestTheSchemaAndPlanTakeTheSameStudies(t *testing.T) {
	validate, dir := validator(t), t.TempDir()
	writeFile(t, dir, "mine.sh", "")
	writeFile(t, dir, "help.sh", "")
	for text, valid := range map[string]bool{
		estimationHead + `criteria: [l1-density, l1-cdf]
reference: {graphs: 50}
generate:
  - {model: er, p: [0.1, 0.3], fit: {against: law, p: {from: 0, to: 0.5}}}
  - {model: ws, p: 0.3, neighbors: 2, fit: {p: {from: 0, to: 1, step: 0.01}}}`: true,
		estimationHead + `models:
  - name: mine
    command: [sh, ./mine.sh]
    files: [help.sh]
    parameters: [p, {name: K, min: 1, max: 9, integer: true, default: 2}]
generate: {model: mine, p: 0.5, fit: {K: {from: 1, to: 3}}}`: true,
		scriptStudy(5): true,
		estimationHead + "generate: {model: ws, p: log(n)/n, fit: {model: grg, r: [0.1, 0.2]}}": true,
		"kind: statistics\nreplicates: 5\nn: 50\ngenerate: {model: er, p: n^-0.5}\n" +
			"statistics: [gap, eigenvalue -2, {name: density, estimates: p}, {name: mine, command: [sh, mine.sh], eigenvalues: true}]": true,

		estimationHead + "generate: {model: ws, p: 0.1, fit: {model: grg, p: [0.1, 0.2]}}":          false,
		"kind: statistics\nreplicates: 5\nn: 50\ngenerate: {model: er, p: 0.1}\nstatistics: moment": false,
		"seed: 1":                      false,
		"kind: densty":                 false,
		densityHead + "replicate: 1":   false,
		densityHead + "criteria: [l2]": false,
		densityHead + "generate: [{model: er, r: 0.1}]":                                         false,
		densityHead + "generate: [{model: er, p: high}]":                                        false,
		estimationHead + "generate: [{model: er, p: 0.1, fit: {p: {from: 0, to: 1, by: 0.1}}}]": false,
	} {
		if err := validate(text); (err == nil) != valid {
			t.Errorf("the schema says %v of\n%s", err, text)
		}
		output, err := exec.Command(binary, "plan", writeFile(t, dir, "study.yaml", text)).CombinedOutput()
		exit, failed := errors.AsType[*exec.ExitError](err)
		if valid && err != nil || !valid && (!failed || exit.ExitCode() != 2) {
			t.Errorf("plan ends with %v on\n%s\n%s", err, text, output)
		}
	}
}
