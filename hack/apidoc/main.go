// Command apidoc prints the API reference as Markdown, from the CRDs.
package main

import (
	"fmt"
	"log"
	"maps"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/joulemap/joulemap/config/crd"
)

// opaque are Kubernetes' own types, whose insides its reference describes.
var opaque = []string{"selector", "resources", "tolerations", "conditions"}

// twins are described by another field of the same type.
var twins = []string{"status.history", "status.query"}

func main() {
	files, err := crd.Files.ReadDir(".")
	if err != nil {
		log.Fatal(err)
	}
	rows, kindsWith := map[string][]string{}, map[string]int{}
	for _, file := range files {
		var definition apiextensionsv1.CustomResourceDefinition
		content, err := crd.Files.ReadFile(file.Name())
		if err == nil {
			err = yaml.Unmarshal(content, &definition)
		}
		if err != nil {
			log.Fatal(err)
		}
		kind, root := definition.Spec.Names.Kind, definition.Spec.Versions[0].Schema.OpenAPIV3Schema
		rows[kind] = slices.Concat(fields("spec", root.Properties["spec"]), fields("status", root.Properties["status"]))
		for _, row := range rows[kind] {
			kindsWith[row]++
		}
	}
	shared := func(row string) bool { return kindsWith[row] == len(files) }
	kinds := slices.Sorted(maps.Keys(rows))
	fmt.Println("# API reference\n\n<!-- Written by `make generate` from the types in api/. -->\n\nGroup `joulemap.dev`, version `v1alpha1`. `kubectl explain` shows the same.")
	section("Fields of every kind", slices.DeleteFunc(slices.Clone(rows[kinds[0]]), func(row string) bool { return !shared(row) }))
	for _, kind := range kinds {
		section(kind, slices.DeleteFunc(rows[kind], shared))
	}
}

func section(title string, rows []string) {
	fmt.Printf("\n## %s\n\n| Field | Type | Default | Description |\n|---|---|---|---|\n%s\n", title, strings.Join(rows, "\n"))
}

// fields returns a table row for each field below path.
func fields(path string, schema apiextensionsv1.JSONSchemaProps) (rows []string) {
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		field, fieldPath := schema.Properties[name], path+"."+name
		kind, preset := typeOf(field), ""
		if slices.Contains(schema.Required, name) && strings.HasPrefix(path, "spec") {
			preset = "required"
		} else if field.Default != nil && string(field.Default.Raw) != "{}" {
			preset = "`" + strings.Trim(string(field.Default.Raw), `"`) + "`"
		}
		description := strings.NewReplacer("|", `\|`, "*", `\*`, "<", `\<`).Replace(strings.Join(strings.Fields(field.Description), " "))
		rows = append(rows, fmt.Sprintf("| `%s` | %s | %s | %s |", fieldPath, kind, preset, description))
		if slices.Contains(opaque, name) || slices.Contains(twins, fieldPath) {
			continue
		}
		if field.Items != nil {
			field, fieldPath = *field.Items.Schema, fieldPath+"[]"
		}
		rows = append(rows, fields(fieldPath, field)...)
	}
	return rows
}

func typeOf(schema apiextensionsv1.JSONSchemaProps) string {
	switch {
	case schema.Items != nil:
		return "list of " + typeOf(*schema.Items.Schema)
	case schema.AdditionalProperties != nil:
		return "map"
	case schema.Enum != nil:
		var values []string
		for _, value := range schema.Enum {
			values = append(values, strings.Trim(string(value.Raw), `"`))
		}
		return strings.Join(values, ", ")
	case schema.Minimum != nil && schema.Maximum != nil:
		return fmt.Sprintf("%s, %.10g to %.10g", schema.Type, *schema.Minimum, *schema.Maximum)
	}
	return schema.Type
}
