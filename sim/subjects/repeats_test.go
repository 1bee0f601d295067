package subjects

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestRepeatedScans(t *testing.T) {
	const bids = "sub-01_ses-2 sub-01_ses-1 sub-02_ses-1 sub-02_ses-2"
	const nine = "s#1 s#2 s#3 s#4 s#5 s#6 s#7 s#8 s#9"
	for _, c := range []struct{ table, networks, by, subject, want string }{
		{"id,x\nsub-02,a\nsub-01,b", bids, "", "", "[1 1 0 0] [sub-01 sub-01 sub-02 sub-02] []"},
		{"id,x\n2,a\n1,b", bids, "", "", "[1 1 0 0] [1 1 2 2] []"},
		{"id,session\n1,1\n1,2\n2,2\n2,1", bids, "", "", "[1 0 3 2] [1 1 2 2] []"},
		{"id,session\n1,1\n1,2\n2,2\n2,1", bids, "session,id", "", "[1 0 3 2] [1 1 2 2] []"},
		{"id,arm,session\n1,2,1\n1,1,2\n2,2,2\n2,1,1", bids, "", "", "[1 0 3 2]"},
		{"id,arm\n1,2\n1,1\n2,2\n2,1", bids, "", "", "as in match: [participant_id, session]"},
		{"id,visit,session\n1,2,1\n1,1,2\n2,2,2\n2,1,1", bids, "", "", "the columns disagree"},
		{"id,session\n1,1\n2,1", bids, "", "", "[-1 0 1 -1] [ 1 2 ] [no row for sub-01_ses-2, sub-02_ses-2]"},
		{"id,Sex,Session\nF01,F,1st\nF01,F,2nd\nM01,M,2nd", "sub-M01_ses-2nd sub-F01_ses-2nd sub-F01_ses-1st", "", "", "[2 1 0] [M01 F01 F01] []"},
		{"id,visit\na,1\na,2\nb,1", "a_02 b_01 a_01", "", "", "[1 2 0] [a b a] []"},
		{"id,session,run\na,1,1\na,1,2\na,2,1\na,2,2", "a_ses-2_run-1 a_ses-1_run-2 a_ses-1_run-1 a_ses-2_run-2", "", "", "[2 1 0 3]"},
		{"id,session\nA,pre\na,post", "a_pre_run-1 a_pre_run-2 a_post_run-1", "", "", "[0 0 1] [A A A] []"},
		{"id,session\na,pre\na,post", "a.mat/post a.mat/pre", "", "", "[1 0] [a a] []"},
		{"id,x\na,1\nb,2", "f.npz/a_pre f.npz/a_post f.npz/b_pre", "", "", "[0 0 1] [a a b] []"},
		{"tag,session\nk7,pre\nk7,post\nk8,pre\nk9,pre", "k7_post k7_pre k8_pre k9_pre", "", "", "[1 0 2 3] [k7 k7 k8 k9] []"},

		// Networks that share an id, and may not share a subject.
		{"id,x\n1,a\n2,b", "con_1 con_2 pat_1 pat_2", "", "", "fits both con_1 and pat_1; give each a row of its own, or use match: id"},
		{"id,x\n1,a\n2,b", "pre_1 pre_2 post_1 post_2", "id", "", "[0 1 0 1] [1 2 1 2] []"},
		{"id,x\na,1\nb,2", "a.npy#1 a.npy#2 b.npy#1", "", "", "fits both a.npy#1 and a.npy#2"},
		{"group,x\ncon,1\npat,2", "con_a con_b pat_c", "", "", "fits both"},
		{"id,site\ns1,a\ns1,b\ns2,a", "a/s1 b/s1 a/s2", "", "", `use subject: id if that is one subject, and subject: "site,id" if`},
		{"id,site\ns1,a\ns1,b\ns2,a", "s.npy#1 s.npy#2 s.npy#3", "", "", "the same id occurs with more than one site"},
		{"id,sex\ns1,f\ns1,\ns2,m", "s.npy#1 s.npy#2 s.npy#3", "", "", "[s1 s1 s2]"},
		{"id,session\nF1,1\nF1,2\nF2,1\nF2,2", "F1_1st F1_2nd F2_1st F2_2nd", "id,session", "", "do not tell apart the networks of one id"},
		{"vole,visit\na,x\na,y\nb,x\nb,y\nc,x\nc,y\nd,x\nd,y\ne,x", nine, "", "", "the same vole occurs once in each of several values of visit; use subject: vole"},
		{"vole,visit\na,x\na,y\nb,x\nb,y\nc,x\nc,y\nd,x\nd,y\ne,x", nine, "", "vole", "[a a b b c c d d e]"},
		{"town,visit\na,x\na,x\nb,x\nb,y\nc,x\nc,y\nd,x\nd,y\ne,x", nine, "", "", "[s#1 s#2 s#3"},
		{"id,site\ns1,a\ns1,b\ns2,a", "a/s1 b/s1 a/s2", "site,id", "site,id", "[0 1 2] [a s1 b s1 a s2]"},
		{"id,site\ns1,a\ns1,b\ns2,a", "a/s1 b/s1 a/s2", "", "id", "[0 1 2] [s1 s1 s2]"},

		// Rows that are matched by file or in order.
		{"id,x\na,1\na,2\nb,3", "s.npy#1 s.npy#2 s.npy#3", "", "", "[0 1 2] [a a b]"},
		{"file,x\ns.npy,1\ns.npy,2", "s.npy#1 s.npy#2", "", "", "[0 1] [s.npy#1 s.npy#2]"},
		{"id,subject\n1,a\n2,a\n3,b", "graph#1 graph#2 graph#3", "", "", "[a a b]"},
		{"file,Animal ID\np,a\nq,a\nr,n/a\ns,n/a", "p q r s", "", "", "[a a r s]"},
		{"file,x\np,a\nq,a", "p q", "", "", "[p q]"},
		{"id,patient\np,yes\nq,yes\nr,no", "p q r", "", "", "[p q r]"},
		{"site_id,tag\na,p\na,q\nb,r", "a/p a/q b/r", "", "", "[0 1 2] [p q r]"},
		{"side,tag\nl,p\nr,p\nl,q\nl,s", "p_l p_r q_l s_l", "side,tag", "", "[0 1 2 3] [p p q s]"},
		{"file,x\np,a\nq,a", "p q", "", "x", "[a a]"},
		{"file,x\np,a\nq,", "p q", "", "x", "table:3: the column x has no value"},
		{"file,participant_id,subject\np,a,1\nq,a,2\nr,b,2", "p q r", "", "", "participant_id and subject differ on which networks are of one subject; choose with subject: COLUMN"},
		{"file,x\nsub-1_ses-1,a\nsub-1_ses-2,a\nsub-2_ses-1,a", "d/sub-1_ses-1 d/sub-1_ses-2 d/sub-2_ses-1", "", "", "[sub-1 sub-1 sub-2]"},
		{"subject,x\nsub-1_ses-1,a\nsub-1_ses-2,a", "sub-1_ses-1 sub-1_ses-2", "", "", "[sub-1 sub-1]"},
		{"file,subject\nsub-1_a,p\nsub-1_b,q", "sub-1_a sub-1_b", "", "", "name it with subject: COLUMN"},
		{"file,x\na/sub-1,a\nb/sub-1,a", "a/sub-1 b/sub-1", "", "", "a/sub-1 and b/sub-1 may or may not be of one subject"},
		{"file,subject\na/sub-1,p\nb/sub-1,q", "a/sub-1 b/sub-1", "", "", "[p q]"},
	} {
		table, err := tableOf(t, c.table)
		if err != nil {
			t.Fatal(err)
		}
		table.Subject = c.subject
		m, err := table.Match(strings.Fields(c.networks), strings.Fields(strings.ReplaceAll(c.by, ",", " ")))
		got := message(t, err)
		if err == nil {
			got = fmt.Sprint(m.Rows, m.Subjects, m.Unmatched)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%q and %s: %s, want %s", c.table, c.networks, got, c.want)
		}
	}
}

func TestEachScanFindsItsRowWhicheverSessionsAreMissing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		shape := rapid.SampledFrom([][3]string{
			{"%d", "%d", "sub-%02d_ses-%d.csv"}, {"sub-%02d", "ses-%02d", "sub-%02d/ses-%02d/net.csv"},
			{"F%02d", "t%d", "all.npz/F%02d_t%d"}, {"s%d", "%d", "s%03d_%d.txt"},
		}).Draw(t, "shape")
		var scans [][2]int
		for person := range rapid.IntRange(3, 15).Draw(t, "people") {
			for _, session := range rapid.SliceOfNDistinct(rapid.IntRange(1, 3), 1, 3, rapid.ID).Draw(t, "sessions") {
				scans = append(scans, [2]int{person + 1, session})
			}
		}
		var names []string
		var rows [][]string
		inTable := rapid.Permutation(scans).Draw(t, "rows")
		for _, scan := range inTable {
			rows = append(rows, []string{fmt.Sprint(rapid.IntRange(1, 3).Draw(t, "score")), fmt.Sprintf(shape[1], scan[1]), fmt.Sprintf(shape[0], scan[0])})
		}
		scans = rapid.Permutation(scans).Draw(t, "networks")
		for _, scan := range scans {
			names = append(names, fmt.Sprintf(shape[2], scan[0], scan[1]))
		}
		m, err := NewTable("table", []string{"score", "session", "participant_id"}, rows).Match(names, nil)
		if err != nil || m.Unmatched != nil {
			t.Fatal(names, rows, m, err)
		}
		for i, row := range m.Rows {
			if inTable[row] != scans[i] || m.Subjects[i] != rows[row][2] {
				t.Fatalf("%s got the row %v and the subject %s", names[i], rows[row], m.Subjects[i])
			}
		}
	})
}

func TestLevelsOrderTheGroups(t *testing.T) {
	for _, c := range []struct{ cells, levels, want string }{
		{"high|None|n/a|low", "None|low|medium|high", "[None low high] [2 0 0 1] [2]"},
		{"1.0|3|999|3", "999|3|1", "[999 3 1] [2 1 0 1] []"},
		{"a|A|", "a|A", "[a A] [0 1 0] [2]"},
		{"high|None|low", "low|high", `table:3: "None" in the column dose is not one of its levels, which are low, high`},
	} {
		table, rows := columnOf("dose", strings.Split(c.cells, "|"))
		table.Levels = map[string][]string{"Dose": strings.Split(c.levels, "|")}
		column, err := table.Column("dose", rows, Unknown)
		got := message(t, err)
		if err == nil {
			got = fmt.Sprint(column.Levels, column.Values, column.Missing)
		}
		if got != c.want {
			t.Errorf("%s: %s, want %s", c.cells, got, c.want)
		}
	}
}

func BenchmarkMatch(b *testing.B) {
	for _, n := range []int{5000, 50000} {
		for _, scans := range []int{1, 4, n} {
			var names []string
			var rows [][]string
			for i := range n {
				names = append(names, fmt.Sprintf("d/sub-%06d_ses-%d_task-rest.csv", i/scans, i%scans))
				rows = append(rows, []string{fmt.Sprint(i / scans), fmt.Sprint(i % scans), fmt.Sprint(20 + i%50), "control"})
			}
			table := NewTable("table", []string{"id", "session", "age", "group"}, rows)
			b.Run(fmt.Sprintf("networks=%d/scans=%d", n, scans), func(b *testing.B) {
				for b.Loop() {
					if m, err := table.Match(names, nil); err != nil || !slices.Equal(m.Rows, indices(n)) {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
