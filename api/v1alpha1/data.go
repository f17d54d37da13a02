package v1alpha1

// Data says where the training data is. Each file may be plain or gzip.
type Data struct {
	// configMap reads one key of a ConfigMap. A change to its content starts a run.
	// +optional
	ConfigMap *ConfigMapSource `json:"configMap,omitempty"`

	// pvc reads files from a PersistentVolumeClaim.
	// +optional
	PVC *PVCSource `json:"pvc,omitempty"`

	// http downloads one file.
	// +optional
	HTTP *HTTPSource `json:"http,omitempty"`

	// prometheus reads the nodes' recent history.
	// +optional
	Prometheus *PrometheusSource `json:"prometheus,omitempty"`

	// decimalMark settles numbers such as 1,234 in a file that gives no other hint.
	// +kubebuilder:validation:Enum=Point;Comma
	// +optional
	DecimalMark string `json:"decimalMark,omitempty"`
}

// ObjectName is the name of another object in the same namespace.
//
// +kubebuilder:validation:MaxLength=253
// +kubebuilder:validation:Pattern=`^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$`
type ObjectName string

// ColumnName is a column of a table. Letter case, spaces and punctuation do
// not have to match the file's header.
//
// +kubebuilder:validation:MinLength=1
// +kubebuilder:validation:MaxLength=317
type ColumnName string

// ConfigMapSource is one key of a ConfigMap.
type ConfigMapSource struct {
	// name of the ConfigMap.
	Name ObjectName `json:"name"`

	// key in data or binaryData. It may be left out if the ConfigMap has only one.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	Key string `json:"key,omitempty"`
}

// PVCSource is a set of files on a PersistentVolumeClaim.
type PVCSource struct {
	// claimName is the claim to mount.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	ClaimName string `json:"claimName"`

	// path is a file or a glob such as rack-a/*.csv, relative to the volume's
	// root. Matching files are read in name order.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:XValidation:rule="!self.matches('(^|/)[.][.](/|$)')",message="must stay inside the volume"
	Path string `json:"path"`
}

// HTTPSource is a file behind a URL.
type HTTPSource struct {
	// url of the file.
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule="self.matches('^https?://[^/?#@ ]+([/?#].*)?$')",message="must be an http or https URL without user name or password; use secretName for those"
	URL string `json:"url"`

	// sha256 is the checksum of the file as served. Other content is refused.
	// +kubebuilder:validation:Pattern=`^[0-9a-fA-F]{64}$`
	// +optional
	SHA256 string `json:"sha256,omitempty"`

	// secretName is a Secret with the key token, or username and password, and
	// optionally ca.crt. It must be labelled joulemap.dev/credential=true.
	// +optional
	SecretName ObjectName `json:"secretName,omitempty"`
}

// ColumnSelection chooses a table's features. By default they are all usable
// columns but the target, time stamps, row counters and node names.
type ColumnSelection struct {
	// features lists the only columns to learn from.
	// +kubebuilder:validation:MaxItems=1024
	// +listType=atomic
	// +optional
	Features []ColumnName `json:"features,omitempty"`

	// ignore lists columns not to learn from.
	// +kubebuilder:validation:MaxItems=1024
	// +listType=atomic
	// +optional
	Ignore []ColumnName `json:"ignore,omitempty"`
}

// Validation sets what is held out for the scores in status. The final model
// learns from all rows.
type Validation struct {
	// fraction of the rows to hold out. 0 leaves the scores out.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=0.5
	// +kubebuilder:default=0.25
	// +optional
	Fraction *float64 `json:"fraction,omitempty"`

	// groupBy holds out whole values of this column, such as runs or
	// machines, in place of blocks of time.
	// +optional
	GroupBy ColumnName `json:"groupBy,omitempty"`
}

// TableReport says what became of the table's rows and columns.
type TableReport struct {
	// features are the columns that the model learnt from, up to 100 of them.
	// +listType=atomic
	// +optional
	Features []string `json:"features,omitempty"`

	// unusedColumns are the other columns, up to 100 of them.
	// +listType=atomic
	// +optional
	UnusedColumns []UnusedColumn `json:"unusedColumns,omitempty"`

	// droppedRows counts the lines and rows that were not learnt from.
	// +listType=atomic
	// +optional
	DroppedRows []DroppedRows `json:"droppedRows,omitempty"`

	// warnings name things in the data that deserve a look.
	// +listType=atomic
	// +optional
	Warnings []string `json:"warnings,omitempty"`
}

// UnusedColumn is a column that is not a feature.
type UnusedColumn struct {
	// name of the column.
	Name string `json:"name"`
	// reason why it is not a feature.
	Reason string `json:"reason"`
}

// DroppedRows counts the rows left out for one reason.
type DroppedRows struct {
	// reason why they were left out.
	Reason string `json:"reason"`
	// rows is how many.
	Rows int64 `json:"rows"`
	// first is the file and line of the first one.
	// +optional
	First string `json:"first,omitempty"`
}
