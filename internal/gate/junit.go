package gate

import (
	"encoding/xml"
	"fmt"
	"io"
)

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Seconds string        `xml:"time,attr"`
	Failure *junitFailure `xml:"failure"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Detail  string `xml:",chardata"`
}

// WriteJUnit writes a suite for each category. Its verdict is a test too, so
// that a category without proof fails although none of its cases does.
func (r *Report) WriteJUnit(w io.Writer) error {
	all := junitSuites{junitCounts: junitCounts{Name: "traceveil gate"}}
	for _, c := range r.Categories {
		suite := junitSuite{junitCounts: junitCounts{Name: c.Name}}
		add := func(name string, seconds float64, fault, detail string) {
			test := junitCase{Name: name, Class: c.Name, Seconds: fmt.Sprintf("%.6f", seconds)}
			if suite.Tests++; fault != "" {
				test.Failure, suite.Failures = &junitFailure{fault, detail}, suite.Failures+1
			}
			suite.Cases = append(suite.Cases, test)
		}
		add("(verdict)", 0, c.Why(), c.Verdict)
		for _, o := range c.Outcomes {
			add(o.ID, o.Took.Seconds(), o.Faults(), o.Why+"\n"+o.Origin)
		}
		all.Suites, all.Tests, all.Failures = append(all.Suites, suite), all.Tests+suite.Tests, all.Failures+suite.Failures
	}
	data, err := xml.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, data)
	}
	return err
}
