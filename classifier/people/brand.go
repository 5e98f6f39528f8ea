package people

import "strings"

// brands are the firms and goods that bear a full name and turn up in orders, statements and
// market data. Those that many living people share, such as Paul Smith, are left out.
var brands = func() map[string]bool {
	const list = `Aer Lingus,Alfa Romeo,Allen Bradley,Anheuser-Busch,Aston Martin,Baker Hughes,Baskin Robbins,Beckman Coulter,Becton Dickinson,
		Berkshire Hathaway,Betty Crocker,Black Scholes,Boehringer Ingelheim,Booz Allen,Booz Allen Hamilton,Bottega Veneta,Bristol Myers,
		Bristol Myers Squibb,Bristol-Myers Squibb,Calvin Klein,Carl Zeiss,Charles Schwab,Christian Dior,Coca Cola,Credit Suisse,Dolce Gabbana,
		Dow Jones,Dr Martens,Dr. Martens,Dr Pepper,Dr. Pepper,Duane Reade,Eddie Bauer,Eli Lilly,Estee Lauder,Estée Lauder,Fannie Mae,
		Ferrero Rocher,Franklin Templeton,Fred Meyer,Freddie Mac,Ginnie Mae,Giorgio Armani,Goldman Sachs,Grant Thornton,Harley Davidson,
		Harley-Davidson,Harris Teeter,Helly Hansen,Herman Miller,Hewlett Packard,Hewlett-Packard,Hugo Boss,Jack Daniels,Jack Wolfskin,
		Jim Beam,Jimmy Choo,John Deere,Johnnie Walker,JP Morgan,J.P. Morgan,JPMorgan Chase,Julius Baer,Kaiser Permanente,Kate Spade,
		Kimberly-Clark,Kinder Bueno,Kinder Morgan,Konica Minolta,Kraft Heinz,Krispy Kreme,Leroy Merlin,Levi Strauss,Lockheed Martin,
		Louis Vuitton,Marc Jacobs,Massimo Dutti,Mercedes Benz,Mercedes-Benz,Merrill Lynch,Michael Kors,Morgan Stanley,Neiman Marcus,
		Northrop Grumman,Novo Nordisk,Papa Johns,Patek Philippe,Philip Morris,Ray-Ban,Raymond James,Ritz Carlton,
		Ritz-Carlton,Rolls Royce,Rolls-Royce,Saint Laurent,Sallie Mae,Sherwin Williams,Sherwin-Williams,Stella Artois,Steve Madden,
		Ted Baker,Thermo Fisher,Thomson Reuters,Tim Hortons,Tommy Hilfiger,Tory Burch,Trader Joe,Warby Parker,Wells Fargo,
		Williams Sonoma,Williams-Sonoma,Yves Rocher,Yves Saint Laurent`
	set := map[string]bool{}
	for name := range strings.SplitSeq(list, ",") {
		name = strings.TrimSpace(name)
		set[name], set[strings.ToUpper(name)] = true, true
	}
	return set
}()

// isBrand reports whether the span is one of those, perhaps in capitals, and nothing around it shows a person.
func (s *span) isBrand(text string) bool {
	return s.tokens > 1 && brands[text[s.start:s.end]] && !showsPerson(text, s.start, s.end)
}
