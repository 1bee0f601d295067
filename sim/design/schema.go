package design

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"specgrid/internal/group"
	"specgrid/sim/model"
)

// Schema is one JSON Schema.
type Schema map[string]any

// Schema returns a JSON Schema (draft 7) for study files, from which editors complete keys and values.
// It describes their usual spelling, and leaves checks that span several keys to Parse.
func (ks Kinds) Schema() ([]byte, error) {
	formula := `^([-+*/^(). _0-9eEn]|edges|` + strings.Join(slices.Sorted(maps.Keys(functions)), "|") + `)+$`
	schema := ks.studyKeys().object()
	schema["$schema"], schema["title"] = "http://json-schema.org/draft-07/schema#", "specgrid study"
	schema["required"] = []string{"kind"} // The others are required only of some kinds.
	schema["definitions"] = Schema{
		"number":    anyOf(Schema{"type": "number"}, Schema{"type": "string", "pattern": formula}),
		"name":      Schema{"type": "string", "pattern": namePattern},
		"range":     rangeKeys.object(),
		"values":    anyOf(ref("number"), ref("range"), list(ref("values"))),
		"generator": ks.generatorKeys().entry(),
		"candidate": candidateKeys.entry(),
	}
	return json.MarshalIndent(schema, "", "  ")
}

// object describes a mapping of just these keys. A name that kinds use differently takes any of its forms.
func (f Fields) object() Schema {
	properties, required := Schema{}, []string{}
	for _, forms := range group.Split(group.Distinct(f, func(k *Key) *Key { return k }), func(k *Key) string { return k.Name }) {
		var docs []string
		var schemas []Schema
		for _, key := range forms {
			docs, schemas = append(docs, key.Doc), append(schemas, key.Schema)
		}
		properties[forms[0].Name] = described(strings.Join(docs, " "), schemas...)
		if forms[0].Required {
			required = append(required, forms[0].Name)
		}
	}
	return Schema{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
}

// openObject takes any other key for a parameter.
func (f Fields) openObject() Schema {
	schema := f.object()
	schema["additionalProperties"] = ref("values")
	return schema
}

// entry describes a mapping of these keys and a model's parameters. An external model's may have any names.
func (f Fields) entry() Schema {
	var names, cases []Schema
	for _, m := range model.All() {
		names = append(names, Schema{"const": m.Name, "description": m.Doc})
		cases = append(cases, Schema{
			"if":   Schema{"properties": Schema{"model": Schema{"const": m.Name}}, "required": []string{"model"}},
			"then": f.objectOf(m),
		})
	}
	schema := f.openObject()
	schema["properties"].(Schema)["model"], schema["allOf"] = anyOf(append(names, ref("name"))...), cases
	return schema
}

// objectOf describes what entry leaves to the model: the names of the keys, and those of its parameters.
func (f Fields) objectOf(m *model.Model) Schema {
	properties := Schema{}
	for _, key := range f {
		if properties[key.Name] = true; key.ofModel != nil {
			properties[key.Name] = anyOf(key.ofModel.objectOf(m), Schema{"required": []string{"model"}, "allOf": []Schema{ref("candidate")}})
		}
	}
	for _, parameter := range m.Parameters {
		properties[parameter.Name] = described(parameter.Doc, ref("values"))
	}
	return Schema{"type": "object", "properties": properties, "additionalProperties": false}
}

func described(doc string, forms ...Schema) Schema {
	// Draft 7 ignores whatever stands beside a reference.
	schema := anyOf(forms...)
	if len(forms) == 1 && forms[0]["$ref"] == nil {
		schema = maps.Clone(forms[0])
	}
	if doc != "" {
		schema["description"] = doc
	}
	return schema
}

var (
	// Text also takes a number, which is what editors make of a name of digits.
	Text    = Schema{"type": []string{"string", "number"}}
	boolean = Schema{"type": "boolean"}
)

// whole also takes text, which is what editors make of 1_000.
func whole(least, most uint64) Schema {
	return Schema{"type": []string{"integer", "string"}, "minimum": least, "maximum": most, "pattern": `^` + decimalPattern + `$`}
}

// Enum takes one of the options.
func Enum[T ~string](options ...T) Schema { return Schema{"enum": options} }

// OneOrList takes an item, or a list of them.
func OneOrList(item Schema) Schema { return anyOf(list(item), item) }

func ref(name string) Schema         { return Schema{"$ref": "#/definitions/" + name} }
func anyOf(schemas ...Schema) Schema { return Schema{"anyOf": schemas} }
func list(item Schema) Schema        { return Schema{"type": "array", "items": item, "minItems": 1} }
