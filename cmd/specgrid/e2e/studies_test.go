package e2e

import "fmt"

const scriptName = "<script>alert(1)</script>"

func scriptStudy(replicates int) string {
	return fmt.Sprintf(`name: %[1]q
kind: selection
seed: 4711
replicates: %[2]d
n: [20, 40]
criteria: [l1-cdf]
reference: {graphs: 10}
generate:
  - {group: %[1]q, model: er, p: 0.2}
candidates:
  - {model: er, p: [0.1, 0.2, 0.3]}
  - {model: grg, r: [0.2, 0.3, 0.4]}
`, scriptName, replicates)
}
