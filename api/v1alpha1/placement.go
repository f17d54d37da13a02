package v1alpha1

// PlacementLabel opts a Pod in to placement by energy.
const PlacementLabel = "joulemap.dev/placement"

// Values of PlacementLabel.
const (
	// PlacementEfficient prefers the nodes where work adds the fewest watts.
	PlacementEfficient = "efficient"
	// PlacementCoolest prefers the nodes at the lowest energy level.
	PlacementCoolest = "coolest"
)
