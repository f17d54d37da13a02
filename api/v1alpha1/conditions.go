package v1alpha1

// Condition types. Ready, Reconciling and Stalled follow kstatus.
const (
	// ConditionReady is True when the served model is the one that the spec asks for.
	ConditionReady = "Ready"
	// ConditionReconciling is present while a run is under way or waits for something.
	ConditionReconciling = "Reconciling"
	// ConditionStalled is present when a run has failed in a way that needs a person.
	ConditionStalled = "Stalled"
	// ConditionPublished is present with spec.publish, and True when selected nodes carry its marks.
	ConditionPublished = "Published"
	// ConditionDrifted is present once a model has been compared with meters, and True when its error has grown.
	ConditionDrifted = "Drifted"
)

// Reasons for starting a run, in status.run.reason and in events.
const (
	ReasonNoModel          = "NoModel"
	ReasonInputsChanged    = "InputsChanged"
	ReasonRetrainRequested = "RetrainRequested"
	ReasonStorageChanged   = "StorageChanged"
	ReasonModelDamaged     = "ModelDamaged"
	ReasonScheduled        = "Scheduled"
	ReasonDrifted          = "Drifted"
	ReasonQuestionsChanged = "QuestionsChanged"
)

// Reasons of the Ready, Reconciling and Stalled conditions.
const (
	ReasonTrained           = "Trained"
	ReasonPinned            = "Pinned"
	ReasonRunning           = "Running"
	ReasonQueued            = "Queued"
	ReasonNoMeter           = "NoMeter"
	ReasonSuspended         = "Suspended"
	ReasonDataNotFound      = "DataNotFound"
	ReasonCredentialRefused = "CredentialRefused"
	ReasonPodRefused        = "PodRefused"
	ReasonUnschedulable     = "Unschedulable"
	ReasonPodNotStarting    = "PodNotStarting"
	ReasonRunFailed         = "RunFailed"
	ReasonInvalidSpec       = "InvalidSpec"
	ReasonInvalidInput      = "InvalidInput"
	ReasonOutOfMemory       = "OutOfMemory"
	ReasonTimedOut          = "TimedOut"
	ReasonPinNotFound       = "PinNotFound"
	ReasonAPIError          = "APIError"
)

// Reasons of the Published condition. NoModel and InvalidSpec apply too.
const (
	ReasonPublished          = "Published"
	ReasonUntrustedNamespace = "UntrustedNamespace"
	ReasonMissingFeatures    = "MissingFeatures"
	ReasonNoNodes            = "NoNodes"
	ReasonNodeClaimed        = "NodeClaimed"
	ReasonUnknownGroup       = "UnknownGroup"
	ReasonStaleInputs        = "StaleInputs"
	ReasonOutOfRange         = "OutOfRange"
)

// ReasonAccurate is the reason of a Drifted condition that is False.
const ReasonAccurate = "Accurate"

// ReasonNotPromoted is the reason of the event for a model that is kept, but not served.
const ReasonNotPromoted = "NotPromoted"
