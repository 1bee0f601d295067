package cohort

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"specgrid/internal/option"
	"specgrid/sim/design"
	"specgrid/sim/kind/internal/participants"
	"specgrid/sim/study"
	"specgrid/sim/subjects"
)

// loading checks the options and asks for the columns before any network is read.
func loading() study.Loading {
	l := participants.Loading
	l.Start = func(s *design.Study, paths []string) error {
		o := options(s)
		if err := cmp.Or(o.check(s.Files), o.splitTerms()); err != nil {
			return err
		}
		if o.useColumns(); o.Regions {
			o.UseRegions()
		}
		return participants.Loading.Start(s, paths)
	}
	return l
}

// check refuses options that do not go together.
func (o *Options) check(files *design.Files) error {
	switch sweep := files.Sweep; {
	case o.Regions && o.Tests == nil:
		return option.Errorf("%s needs a term to test", option.Switch("regions"))
	case sweep == nil:
		return nil
	case o.Correlations != nil || o.Autocorrelations != nil:
		return option.Errorf("a correlation or an autocorrelation cannot take a sweep; give %s one value", option.Named(sweep.Option))
	case o.Tests == nil:
		return option.Errorf("a sweep needs a term to test; name one, or give %s one value", option.Named(sweep.Option))
	case files.DropIsolated:
		return option.Errorf("a sweep needs the same vertices at each value, so it cannot go with %s", option.Switch("drop-isolated"))
	}
	return nil
}

// splitTerms finds the columns of each interaction. A colon in the name of a column parts nothing.
func (o *Options) splitTerms() (err error) {
	for k := range o.Tests {
		t := &o.Tests[k]
		parts := strings.Split(t.Term, ":")
		var header *subjects.Table
		if len(parts) > 1 && o.Table.Path != "" {
			if header, err = subjects.Read(o.Table.Path, filepath.Base(o.Table.Path), slices.Concat(parts, []string{t.Term}, t.Adjust, o.Table.Match)); err != nil {
				return err
			}
		}
		var columns []string
		for len(parts) > 0 {
			count := len(parts)
			for count > 1 && !header.Has(strings.Join(parts[:count], ":")) {
				count--
			}
			name := strings.TrimSpace(strings.Join(parts[:count], ":"))
			if name == "" || slices.ContainsFunc(columns, func(other string) bool { return subjects.SameName(name, other) }) {
				return fmt.Errorf("the interaction %q needs a different column on each side of a colon", t.Term)
			}
			columns, parts = append(columns, name), parts[count:]
		}
		if len(columns) > 1 {
			t.Interaction = columns
		}
	}
	return nil
}

// useColumns asks for the columns that the analyses name.
func (o *Options) useColumns() {
	for _, a := range o.Autocorrelations {
		o.Use(subjects.Numbers, a.Order)
	}
	for _, t := range o.Tests {
		o.Use(subjects.Unknown, t.termColumns()...)
		o.Use(subjects.Unknown, t.Adjust...)
	}
	for _, c := range o.Correlations {
		o.Use(subjects.Unknown, c.Between)
		o.Use(subjects.Strata, c.Pairs)
	}
	for _, t := range o.Tests {
		o.Use(subjects.Strata, t.Within)
	}
}
