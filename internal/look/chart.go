package look

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// A Bar is one row of the template "bars".
type Bar struct {
	Label   string
	N       int
	Percent float64 // of the longest bar
}

// Bars returns the largest counts, at most limit of them, largest first.
func Bars(counts map[string]int, limit int) []Bar {
	var bars []Bar
	for label, n := range counts {
		if n > 0 {
			bars = append(bars, Bar{Label: label, N: n})
		}
	}
	slices.SortFunc(bars, func(a, b Bar) int { return cmp.Or(b.N-a.N, strings.Compare(a.Label, b.Label)) })
	bars = bars[:min(limit, len(bars))]
	for i := range bars {
		bars[i].Percent = max(1, math.Round(100*float64(bars[i].N)/float64(bars[0].N)))
	}
	return bars
}

// A Series is one colour of a [Chart], with a value for each column.
type Series struct {
	Name   string
	Tone   string // a class of the stylesheet: high, medium, low, or c0 to c5
	Values []int
}

// A Chart is stacked columns, for the template "chart". Its boxes are in percent.
type Chart struct {
	Series      []Series
	Boxes       []Box
	Top, Middle int      // the values at the grid lines
	Ticks       []string // labels spread along the bottom
}

// A Box is one series' share of one column.
type Box struct {
	X, Y, Width, Height float64
	Tone, Name, Column  string
	N                   int
}

// Columns stacks the series over the labelled columns, of which there is at least one.
func Columns(labels []string, series ...Series) Chart {
	totals := make([]int, len(labels))
	for _, s := range series {
		for i, n := range s.Values {
			totals[i] += n
		}
	}
	chart := Chart{Series: series, Top: roundUp(slices.Max(totals))}
	chart.Middle = chart.Top / 2
	step := 100 / float64(len(labels))
	round := func(x float64) float64 { return math.Round(100*x) / 100 }
	for i, label := range labels {
		y := 100.0
		for _, s := range series {
			if n := s.Values[i]; n > 0 {
				height := 100 * float64(n) / float64(chart.Top)
				y -= height
				chart.Boxes = append(chart.Boxes, Box{round((float64(i) + 0.14) * step), round(y), round(0.72 * step), round(height), s.Tone, s.Name, label, n})
			}
		}
	}
	for i := range 5 {
		chart.Ticks = append(chart.Ticks, labels[i*(len(labels)-1)/4])
	}
	return chart
}

// roundUp returns an even number of at least n, with one digit that is not zero.
func roundUp(n int) int {
	if n <= 10 {
		return max(2, n+n%2)
	}
	unit := int(math.Pow10(int(math.Log10(float64(n)))))
	return (n + unit - 1) / unit * unit
}
