package study

import (
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"specgrid/internal/document"
	"specgrid/internal/lazy"
	"specgrid/sim/design"
	"specgrid/sim/model"
	"specgrid/sim/model/external"
	"specgrid/sim/study/number"
)

const (
	commandExample = "{name: mine, command: [python3, mine.py], parameters: [p]}"
	namePattern    = `^[A-Za-z][A-Za-z0-9_-]{0,39}$`
)

var (
	programKey     = &Key{Name: "command", Required: true, Doc: "The program and its arguments, as a list.", Schema: list(Text)}
	filesKey       = &Key{Name: "files", Doc: "More files that the command needs, from the study's folder.", Schema: OneOrList(Text)}
	timeoutKey     = &Key{Name: "timeout", Doc: "Time allowed for one graph. The default is 60s.", Schema: Schema{"type": "string"}}
	folderKey      = &Key{Name: "folder", Doc: "The folder from which the command's files are taken. The default is the study's.", Schema: Text}
	fingerprintKey = &Key{Name: "fingerprint", Doc: "A text that stands for the command and its files when a run checks them for changes.", Schema: Text}
	verticesKey    = &Key{Name: "vertices", Doc: "Sends the command the names of a network's vertices before each request.", Schema: boolean}
	commandKeys    = Fields{
		{Name: "name", Required: true, Doc: "The name that generate and candidates use.", Schema: Ref("name")},
		programKey, filesKey,
		{Name: "parameters", Doc: "The model's parameters.", Schema: OneOrList(AnyOf(Ref("name"), parameterKeys.Schema()))},
		timeoutKey, folderKey, fingerprintKey, verticesKey,
	}
	parameterKeys = Fields{
		{Name: "name", Required: true, Doc: "The parameter's name.", Schema: Ref("name")},
		{Name: "min", Doc: "Its least value.", Schema: Ref("number")},
		{Name: "max", Doc: "Its greatest value.", Schema: Ref("number")},
		{Name: "integer", Doc: "Whether it takes only whole numbers.", Schema: boolean},
		{Name: "default", Doc: "Its value where a study leaves it out.", Schema: Ref("number")},
	}
	nameForm = lazy.Regexp(namePattern)
)

// commandFiles holds the arguments of an external command, which may name files, and the files that it lists.
type commandFiles struct {
	arguments, listed []document.Value
	folder            string
}

// Models defines the user's own models.
var Models = &Key{Name: "models", Doc: "Your own models, as external commands.", Schema: OneOrList(commandKeys.Schema()), Read: (*Parser).readCommands,
	Arguments: []Argument{{Name: "own-model", Form: Entry, Placeholder: "mapping", Doc: "A model of your own, as a study writes it under models. It may be repeated."}}}

func (p *Parser) readCommands(list document.Value) {
	var taken []string
	for _, m := range model.All() {
		taken = append(taken, m.Name)
	}
	for i, item := range list.Items() {
		if i == maxCommands {
			item.Fail("the study passes the limit of %d external models; split it", maxCommands)
		}
		entry := item.Mapping(commandExample).Allow(commandKeys.Names()...)
		taken = append(taken, ReadName(entry.Require("name", "mine"), taken))
		p.addCommand(entry, taken[len(taken)-1])
	}
}

// OwnModels returns the user's own models.
func (p *Parser) OwnModels() (models []*model.Model) {
	for _, command := range p.Study.Commands {
		if !strings.HasPrefix(command.Name, design.StatisticCommand) {
			models = append(models, command.Model())
		}
	}
	return models
}

// addCommand reads the keys that the user's own models and statistics share, and the parameters of a model.
func (p *Parser) addCommand(entry document.Mapping, name string) {
	d := external.Definition{Name: name, Timeout: readTimeout(entry.Get("timeout")), WantsVertices: entry.Get(verticesKey.Name).Boolean()}
	command := entry.Require("command", "[python3, mine.py]")
	if !command.IsList() {
		command.Fail("no shell splits the command; give the program and its arguments as a list, such as [python3, mine.py]")
	}
	files := commandFiles{arguments: command.Items()}
	if v := entry.Get(folderKey.Name); v.Given() {
		files.folder = v.Path("a folder")
	}
	if v := entry.Get(fingerprintKey.Name); v.Given() {
		d.Fingerprint = v.Label()
	}
	for _, argument := range files.arguments {
		d.Command = append(d.Command, argument.Scalar("an argument"))
	}
	if d.Command[0] == "" {
		command.Fail("the program's name is empty; give one, such as python3")
	}
	if listed := entry.Get("files"); listed.Given() {
		files.listed = listed.Items()
	}
	for _, file := range files.listed {
		if !filepath.IsLocal(file.Scalar("a file name")) {
			failNotBeside(file)
		}
	}
	if parameters := entry.Get("parameters"); parameters.Given() {
		d.Parameters = p.readParameters(parameters)
	}
	p.Study.Commands = append(p.Study.Commands, d)
	p.commandFiles = append(p.commandFiles, files)
}

// ReadName reads a name that the user gives to a model, a parameter or a statistic.
func ReadName(v document.Value, taken []string) string {
	name := v.Label()
	if !nameForm().MatchString(name) {
		v.Fail("%.40q cannot be a name; start with a letter and use at most 40 letters, digits, - and _", name)
	}
	if document.IndexFolded(taken, name) >= 0 {
		v.Fail("the name %s is taken; choose another", name)
	}
	return name
}

func readTimeout(v document.Value) time.Duration {
	if !v.Given() {
		return external.DefaultTimeout
	}
	timeout, err := time.ParseDuration(strings.ReplaceAll(v.Scalar("a time"), " ", ""))
	if err != nil || timeout <= 0 {
		v.Fail("give a positive time with its unit, such as 60s or 5m")
	}
	return timeout
}

func (p *Parser) readParameters(list document.Value) []model.Parameter {
	var parameters []model.Parameter
	// A parameter shares its entry with these keys, and the command's request with the seed.
	taken := slices.Concat(allGeneratorKeys().Names(), allCandidateKeys().Names(), []string{"seed"})
	for i, item := range list.Items() {
		if i == maxParameters {
			item.Fail("the model passes the limit of %d parameters; fix some in its script", maxParameters)
		}
		p := model.Parameter{Min: -math.MaxFloat64, Max: math.MaxFloat64}
		if item.IsMapping() {
			entry := item.Mapping("{name: p, min: 0, max: 1}").Allow(parameterKeys.Names()...)
			p.Name = ReadName(entry.Require("name", "p"), taken)
			readBounds(entry, &p)
		} else {
			p.Name = ReadName(item, taken)
		}
		taken = append(taken, p.Name)
		parameters = append(parameters, p)
	}
	return parameters
}

func readBounds(entry document.Mapping, p *model.Parameter) {
	p.Integer = entry.Get("integer").Boolean()
	if v := entry.Get("min"); v.Given() {
		p.Min = number.Read(v, 0)
	}
	if v := entry.Get("max"); v.Given() {
		if p.Max = number.Read(v, 0); p.Max < p.Min {
			v.Fail("no number lies between min and max; make max at least %s", number.Format(p.Min))
		}
	}
	if v := entry.Get("default"); v.Given() {
		p.Default = number.ReadValue(v, *p, 0)
	}
}

// loadCommandFiles reads the files that travel with each external command.
func (p *Parser) loadCommandFiles(studyDir string) {
	room := maxCommandBytes
	for i, files := range p.commandFiles {
		contents, dir := map[string][]byte{}, resolve(studyDir, files.folder)
		for _, file := range slices.Concat(namedFiles(dir, files.arguments), files.listed) {
			name := filepath.ToSlash(filepath.Clean(file.Node.Value))
			if _, ok := contents[name]; ok {
				continue
			}
			content, err := readAtMost(filepath.Join(dir, name), room+1)
			if err != nil {
				file.Fail("%v; give a file's path from the study's folder", err)
			}
			if room -= len(content); room < 0 {
				file.Fail("with %s the commands' files pass the limit of %d bytes; let the script open large data by itself", name, maxCommandBytes)
			}
			contents[name] = content
		}
		p.Study.Commands[i].Files = contents
	}
}

// namedFiles returns the arguments that name a file beside the study. One with an absolute path stays where it is.
func namedFiles(dir string, arguments []document.Value) []document.Value {
	var files []document.Value
	for _, argument := range arguments {
		name := argument.Node.Value
		switch info, err := os.Stat(resolve(dir, name)); {
		case err != nil || !info.Mode().IsRegular() || filepath.IsAbs(name):
		case filepath.IsLocal(name):
			files = append(files, argument)
		default:
			failNotBeside(argument)
		}
	}
	return files
}

func failNotBeside(file document.Value) {
	file.Fail("%q cannot travel to workers with the study; put it in or below the study's folder, or give an absolute path that holds on every machine", file.Node.Value)
}

func readAtMost(path string, limit int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, int64(limit)))
}

// resolve returns the path of a name that a study in dir gives.
func resolve(dir, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}
