package lanes

// lowestExponent keeps exponentials far from subnormal numbers, which are slow.
// A term of e^-60 does not change a sum that includes one.
const lowestExponent = -60

// Softmax turns log weights into probabilities in every lane. The largest log
// weight of a lane must be finite.
func Softmax(v []Vec) {
	best, total := [1]Vec{v[0]}, [1]Vec{}
	for i := range v {
		Max(best[:], best[:], &v[i])
	}
	expBelow(v, &best[0])
	for i := range v {
		Add(total[:], v[i:i+1])
	}
	for lane, sum := range &total[0] {
		total[0][lane] = 1 / sum
	}
	Scale(v, v, &total[0])
}
