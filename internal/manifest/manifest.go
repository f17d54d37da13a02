// Package manifest reads resources from YAML without a cluster, with the
// defaults and validation that the API server would apply.
package manifest

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"sigs.k8s.io/yaml"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/config/crd"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/kinds/registry"
	"github.com/joulemap/joulemap/internal/run"
	"github.com/joulemap/joulemap/internal/table"
)

// Read returns the Joulemap resources among the documents of a manifest.
// spec.data may be absent, as the command line can name the data instead.
func Read(ctx context.Context, manifest io.Reader) ([]kinds.Resource, error) {
	return read(ctx, manifest, func(problem *field.Error) bool {
		return problem.Type == field.ErrorTypeRequired && problem.Field == "spec.data"
	})
}

// Validate is like [Read], but excuses nothing, and checks the schedule as the manager would.
func Validate(ctx context.Context, manifest io.Reader) ([]kinds.Resource, error) {
	resources, err := read(ctx, manifest, func(*field.Error) bool { return false })
	for _, resource := range resources {
		object := resource.Object()
		_, schedule := run.NextTick(object.Lifecycle().Training.Schedule, time.Now())
		if problems := apivalidation.NameIsDNSSubdomain(object.GetName(), false); len(problems) > 0 && object.GetGenerateName() == "" {
			return nil, fmt.Errorf("%s %s: metadata.name: %s", run.KindOf(object), object.GetName(), problems[0])
		} else if schedule != nil {
			return nil, fmt.Errorf("%s %s: spec.training.schedule: %w", run.KindOf(object), object.GetName(), schedule)
		}
	}
	return resources, err
}

func read(ctx context.Context, manifest io.Reader, excused func(*field.Error) bool) ([]kinds.Resource, error) {
	var resources []kinds.Resource
	for documents := utilyaml.NewYAMLReader(bufio.NewReader(table.Text(manifest))); ; {
		document, err := documents.Read()
		if errors.Is(err, io.EOF) {
			return resources, nil
		} else if err != nil {
			return nil, err
		}
		asJSON, err := yaml.YAMLToJSONStrict(document)
		if err != nil {
			return nil, err
		}
		var object unstructured.Unstructured
		if json.Unmarshal(asJSON, &object.Object) != nil || object.GroupVersionKind().Group != v1alpha1.GroupVersion.Group {
			continue
		}
		resource, err := admit(ctx, &object, excused)
		if err != nil {
			return nil, fmt.Errorf("%s %s: %w", object.GetKind(), object.GetName(), err)
		}
		resources = append(resources, resource)
	}
}

// admit prunes, defaults and validates, in the API server's order.
func admit(ctx context.Context, object *unstructured.Unstructured, excused func(*field.Error) bool) (kinds.Resource, error) {
	if object.GetAPIVersion() != v1alpha1.GroupVersion.String() {
		return nil, fmt.Errorf("apiVersion must be %s", v1alpha1.GroupVersion)
	}
	kind, err := registry.Find(object.GetKind())
	if err != nil {
		return nil, err
	}
	if object.GetKind() != kind.Name {
		return nil, fmt.Errorf("kind must be spelled %s", kind.Name)
	}
	properties, err := schemaOf(kind)
	if err != nil {
		return nil, err
	}
	structural, err := schema.NewStructural(properties)
	if err != nil {
		return nil, err
	}
	content := object.Object
	delete(content, "status")
	if content["spec"] == nil {
		content["spec"] = map[string]any{}
	}
	if unknown := pruning.PruneWithOptions(content, structural, true, schema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}); len(unknown) > 0 {
		return nil, fmt.Errorf("unknown field %s", strings.Join(unknown, ", "))
	}
	defaulting.PruneNonNullableNullsWithoutDefaults(content, structural)
	defaulting.Default(content, structural)

	validator, _, err := validation.NewSchemaValidator(properties)
	if err != nil {
		return nil, err
	}
	problems := slices.DeleteFunc(validation.ValidateCustomResource(nil, content, validator), excused)
	problems = append(problems, listtype.ValidateListSetsAndMaps(nil, structural, content)...)
	if len(problems) == 0 {
		problems, _ = cel.NewValidator(structural, true, celconfig.PerCallLimit).Validate(ctx, nil, structural, content, nil, celconfig.RuntimeCELCostBudget)
	}
	if len(problems) > 0 {
		return nil, problems.ToAggregate()
	}
	_, resource, err := registry.Decode(run.JSON(content))
	return resource, err
}

func schemaOf(kind kinds.Kind) (*apiextensions.JSONSchemaProps, error) {
	data, err := crd.Files.ReadFile(v1alpha1.GroupVersion.Group + "_" + strings.ToLower(kind.Name) + "s.yaml")
	if err != nil {
		return nil, err
	}
	var definition apiextensionsv1.CustomResourceDefinition
	if err := yaml.Unmarshal(data, &definition); err != nil {
		return nil, err
	}
	delete(definition.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties, "status")
	var properties apiextensions.JSONSchemaProps
	return &properties, apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(
		definition.Spec.Versions[0].Schema.OpenAPIV3Schema, &properties, nil)
}
