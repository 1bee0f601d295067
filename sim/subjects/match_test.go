package subjects

import (
	"fmt"
	"strings"
	"testing"

	"specgrid/internal/option"
)

// message spells an error as a study shows it, and checks that it holds no flag.
func message(t *testing.T, err error) string {
	t.Helper()
	text := fmt.Sprint(option.AsKeys(err))
	if strings.Contains(text, " --") {
		t.Errorf("a flag is spelled out in %q", text)
	}
	return text
}

func TestMatching(t *testing.T) {
	for _, c := range []struct{ table, networks, by, want string }{
		{"id,x\nb,1\na,1", "d/a/net.csv d/b/net.csv", "", "[1 0] []"},
		{"id,x\n2,1\n1,1", "run-2/1.csv run-2/2.csv", "", "[1 0] []"},
		{"file,x\nx_a.csv,1\na.csv,1", "a.csv x_a.csv", "", "[1 0] []"},
		{"file,x\n/scans/b.csv,1\n/scans/a.csv,1", "a.csv b.csv", "", "[1 0] []"},
		{"id,x\n2,1\n1,1", "s.npy#1 s.npy#2", "", "numbered out of order"},
		{"id,x\n2,1\n1,1", "s.npy#1 s.npy#2", "order", "[0 1] []"},
		{"id,x\n502,1\n317,1", "s.npy#1 s.npy#2", "", "[0 1] []"},
		{",id\n7,b\n3,a", "s.npy#1 s.npy#2", "", "numbered out of order"},
		{",id\n3,b\n7,a", "s.npy#1 s.npy#2", "", "[0 1] []"},
		{"code,twin_id\na,b\nb,a", "a.csv b.csv", "", "by twin_id or by code"},
		{"id,mri\n1,2\n2,1", "sub-01.csv sub-02.csv", "", "by id or by mri"},
		{"id,no\n2,1\n1,2", "sub-01.csv sub-02.csv", "", "[1 0] []"},
		{"group\na\na\nb", "f.mat/b#1 f.mat/a#1 f.mat/a#2", "order", "put the rows in the order of the networks"},
		{"file,x\ns.npy#2,1\ns.npy#1,1", "s.npy#1 s.npy#2", "", "[1 0] []"},
		{"id,x\nb,1\na,1", "a.csv b.csv", "order", `a.csv would get line 2, but its name fits "a" on line 3; use match: id`},
		{"id,x\nb,1\na,1", "s10.csv s2.csv", "order", "[0 1] []"},
		{"id,visit\ns1,post\ns1,pre", "s1_pre.csv s1_post.csv", "id,visit", "[1 0] []"},
		{"id,x\nsub-1,a\nsub-3,a", "sub-1.csv sub-10.csv", "", `[0 -1] [no row for sub-10.csv no network for "sub-3" on line 3]`},
		{"no,id\n1,s-2\n2,s-3", "s-1.csv s-2.csv", "", `[-1 0] [no row for s-1.csv no network for "s-3" on line 3]`},
		{"id,x\na,1\nb,1\na,2", "a.csv b.csv", "", `a.csv fits "a" on line 2 and "a" on line 4`},
		{"id,x\ns1,1\ns2,1", "s1_pre.csv s1_post.csv", "", `[0 0] [no network for "s2" on line 3]`},
		{"id,x\n1,a\n2,a", "sub-1_ses-2.csv sub-2_ses-2.csv", "", "[0 1] []"},
		{"id,old_id\n1,2\n2,1", "1.csv 2.csv", "", "by id or by old_id"},
		{"id,x\n1,a\n2,a", "s01.csv s02.csv", "", "[0 1] []"},
		{"id,x\n1,a\n2,a", "s.npy#1 s.npy#2 s.npy#3", "", "2 rows for 3 networks"},
		{"id,x\na,1\na,2", "s.npy#1 s.npy#2", "order", "[0 1] []"},

		// Names inside a file, and from memory.
		{"id,x\nsub-01,a\nsub-02,a", "by-id.npz/sub-02 by-id.npz/sub-01", "", "[1 0] []"},
		{"id,x\nS1,a\nS2,a\nS10,a", "f.mat/S1 f.mat/S10 f.mat/S2", "", "[0 2 1] []"},
		{"id,x\n1,a\n2,a", "wave1.xlsx/2 wave1.xlsx/1", "", "[1 0] []"},
		{"id,x\na,1\nb,2", "f.npz/left f.npz/right", "", "no column of table clearly holds"},
		{"id,x\na,1\nb,2", "f.npz/left f.npz/right", "order", "[0 1] []"},
		{"id,x\n1,a\n2,a", "f.npz/s02 f.npz/s01", "order", "not in the order"},
		{"id,old_id\n1,2\n2,1", "1.csv 2.csv", "order", "[0 1] []"},
		{"id,x\nb,a\na,a", "f.mat/Z#1 f.mat/Z#2", "", "[0 1] []"},
		{"graph,x\n2,a\n1,a", "graph#1 graph#2", "", "[0 1] []"},
		{"id,x\nsub-1,a\nsub-1,b", "sub-1.npy#1 sub-1.npy#2", "order", "[0 1] []"},
		{"id,x\na,1\nb,2", "a.npy#1 a.npy#2 b.npy#1 b.npy#2 c.npy#1", "", "match"},
		{"id,x\n1,a\n1.5,a\n1/2,a", "1/2 1.5 1", "", "[2 1 0] []"},
		{"id,x\nA+,a\nA-,a", "A- A+", "", "[1 0] []"},
		{"id,x\na,1\nb,2", "d/a_c.mat/count d/a_c.mat/length d/b_c.mat/count d/b_c.mat/length", "", "holds the networks count, length, and each fits \"a\" on line 2 of table; choose one with variable: NAME"},
		{"id,x\na,1\nb,2", "a.mat/count a.mat/length b.mat/count b.mat/length", "id", "variable: NAME"},
		{"id,x\nb,1\na,2", "d/a_c.mat/count d/b_c.mat/count", "", "[1 0] []"},

		// Leading zeros, and other numbers that fit.
		{"id,x\n50002,a\n50001,a", "sub-0050001.csv sub-0050002.csv", "", "[1 0] []"},
		{"SUB_ID,x\n50002,a\n50001,a", "Leuven_1_0050001_cc200.1D NYU_0050002_cc200.1D", "", "[1 0] []"},
		{"id,x\nsub-02,a\nsub-01,a", "sub-1.csv sub-2.csv", "", "[1 0] []"},
		{"id,x\n2,a\n1,a\nTotal,2", "sub-01.csv sub-02.csv", "", `[1 0] [no network for "Total" on line 4]`},
		{"id,x\n2.0,a\n1.0,a", "S01.csv S02.csv", "", "[1 0] []"},
		{"id,x\n10,a\n9,a\n11,a", "s-09.csv s-10.csv s-11.csv", "", "[1 0 2] []"},
		{"id,x\n01,a\n1,a", "1.csv 01.csv", "", "[1 0] []"},
		{"id,x\n01,a\n1,a", "s001.csv s002.csv", "", `fits "01" on line 2 and "1" on line 3`},
		{"id,old_id\n01,2\n02,1", "s-01.csv s-02.csv", "", "[0 1] []"},
		{"id,old_id\n1,2\n2,1", "s-01.csv s-02.csv", "", "by id or by old_id"},
		{"id,subject\n1,s2\n2,s1", "s-1.csv s-2.csv", "", "by id or by subject"},
		{"id,code\n1,s02\n2,s01", "s01.csv s02.csv", "", "by id or by code"},
		{"id,x\n1,a\n2,a", "sub-01_run-2.csv sub-02_run-1.csv", "", "[0 1] []"},
		{"id,x\n1,a\n2,a\n3,a", "s03_run-1.csv s02_run-1.csv s01_run-1.csv", "", "[2 1 0] []"},
		{"id,x\n1,a\n2,a", "s01_run-2.csv s02_run-1.csv", "", "fits two parts"},
		{"id,x\n1,a\n2,a\n3,a", "sub-07_run-1.csv sub-08_run-2.csv sub-09_run-3.csv", "", "no column"},
		{"id,x\n1,a\n2,a\n3,a\n4,a", "s07_t1.csv s07_t2.csv s08_t1.csv s08_t2.csv", "", "no column"},
		{"id,x\nsub-1,a\nsub-2,a", "sub-01b.csv sub-02b.csv", "", "no column"},
		{"no,x\n1,a\n2,a", "s-1.csv s-2.csv", "", "name it with match: COLUMN"},
		{"no,x\n2,a\n1,a", "s-1.csv s-2.csv", "no", "[1 0] []"},
		{"id,age\na,22\nb,21", "s-21.csv s-22.csv", "", "no column"},
		{"tag,x\n702,a\n701,a", "r0701.csv r0702.csv", "", "[1 0] []"},
		{"id,x\na,1\nb,1", "c.csv d.csv", "id", "no cell of the column id"},
	} {
		table, err := tableOf(t, c.table)
		if err != nil {
			t.Fatal(err)
		}
		m, err := table.Match(strings.Fields(c.networks), strings.Fields(strings.ReplaceAll(c.by, ",", " ")))
		got := message(t, err)
		if err == nil {
			got = fmt.Sprint(m.Rows, m.Unmatched)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%q and %s: %s, want %s", c.table, c.networks, got, c.want)
		}
	}
}
