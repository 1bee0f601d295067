package model

// geometricCube and geometricTorus join uniform points whose Euclidean distance is below r (Penrose, 2003).
// On the torus, each coordinate wraps around. For their cost, see space.
var (
	geometricCube  = geometric("geometric", "geometric graph in the unit cube of any dimension", false)
	geometricTorus = geometric("torus", "geometric graph on the unit torus of any dimension", true)
)

func geometric(name, doc string, torus bool) *Model {
	return &Model{
		Name:       name,
		Doc:        doc,
		Parameters: []Parameter{radiusParameter, dimensionParameter(2)},
		New: func(n int, values Values) (Sampler, error) {
			if err := checkCoordinates(n, values); err != nil {
				return nil, err
			}
			return newSpace(n, int(values["dimension"][0]), values["r"][0], torus), nil
		},
		Edges: func(n int, values Values) float64 {
			return pairs(n) * closeChance(int(values["dimension"][0]), values["r"][0], torus)
		},
		Search: matching("r"),
	}
}
