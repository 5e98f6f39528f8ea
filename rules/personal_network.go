package rules

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
)

var addressWords = newWordSet(`ip ips ipv addr address host hostname client server remote peer from for src dst source
	inet ping ssh dns gateway proxy ban banned unban nameserver traceroute`)

// isPublicIPv4 reports whether n starts with an address that is routed on the
// internet, and is not a version.
func (s *scanner) isPublicIPv4(n *number) bool {
	text, end := s.text, n.ends[3]
	var part [4]int
	for g := range part {
		v := text[n.ends[g]-int(n.sizes[g]) : n.ends[g]]
		if part[g] = decimal(window(v, 0, 4)); part[g] > 255 || len(v) > 1 && v[0] == '0' || g > 0 && n.gaps[g] != '.' {
			return false
		}
	}
	if n.paren && text[n.start] == '(' || !isPublic(part) || is(at(text, end), letter) || at(text, end) == '.' && is(at(text, end+1), digit) {
		return false
	}
	if isPackageVersion(text, n.start, end) {
		return false
	}
	before, name := window(text, n.start-2, n.start), s.nameBefore(n.start)
	if before == "//" || at(text, end) == ':' && is(at(text, end+1), digit) {
		return true
	}
	if s.isCalledVersion(name, n.start, end) {
		s.version = value{start: n.start, end: end}
		return false
	}
	if addressWords.has(name) && !hasFoldBefore(text, n.start, "sql server ") && !hasFoldBefore(text, n.start, "exchange server ") || isUsedAsAddress(text, n.start, end) {
		return true
	}
	switch {
	case s.address > 0 && s.address+prefixAt(text, s.address, ", ", ",", " and ", " or ") == n.start:
		return true
	case part[3] == 0 && (at(text, end) == '/' || part[2] == 0), part[0] <= 2 && part[1] <= 5: // a network, or an object identifier
		return false
	case part[1] == 0 && part[0] <= 20, before == "==", before == ">=", before == "<=", before == "~=":
		return false
	case hasFoldBefore(text, n.start, ".so."), name == "to" && strings.Contains(window(text, n.start-24, n.start), "pgrade"):
		return false
	case at(text, n.start-1) == '/' && is(at(text, n.start-2), letter) && is(at(text, wordStart(text, n.start-1)), upper):
		return false // Chrome/120.0.60.71
	}
	return (part[0] > 12 && part[1]+part[2] > 0 || part[1] > 30 || part[2] > 30) && !isArtifactVersion(text, n.start) && !isInVersionColumn(text, n.start)
}

// isUsedAsAddress reports whether text[start:end] stands where logs, firewalls, zone files and ssh put an address.
func isUsedAsAddress(text string, start, end int) bool {
	if prefixAt(text, end, " port ", " - - [", " get /", " post /", "/32", " -j ") > 0 {
		return true
	}
	lead := text[lineStart(text, start, start-48):start]
	if strings.HasSuffix(lead, "@") {
		return ascii.HasAnyPart(lead, "ssh ", "scp ", "sftp ", "rsync ", "root@")
	}
	lead = strings.TrimRight(lead, " \t")
	return hasSuffixFold(lead, "connecting to") || hasSuffixFold(lead, "connected to") || strings.HasSuffix(lead, "IN A") || strings.HasSuffix(lead, "IN\tA")
}

// findRangeEnd finds the last address of a range, given the end of the first.
func (s *scanner) findRangeEnd(i int) {
	var n number
	if at(s.text, i) == '-' && n.read(s.text, i+1) && n.groups >= 4 && s.isPublicIPv4(&n) {
		s.report(ruleIP, n.start, n.ends[3])
	}
}

func isPublic(part [4]int) bool {
	a, b := part[0], part[1]
	return a != 0 && a != 10 && a != 127 && a < 224 && (a != 172 || b < 16 || b > 31) && (a != 192 || b != 168) &&
		(a != 169 || b != 254) && (a != 100 || b < 64 || b > 127)
}

// findDottedMAC finds an address as Cisco writes it: 001b.54c2.9f41.
func (s *scanner) findDottedMAC(start int) {
	text, end := s.text, start+14
	if start < 0 || at(text, start+4) != '.' || end > len(text) || is(at(text, start-1), tokenByte|dot) {
		return
	}
	v := text[start:end]
	if count(v, hexDigit) == 12 && mixed(v) && endsNumber(text, start, end) {
		s.report(ruleMAC, start, end)
	}
}

func (s *scanner) findMAC(start int) {
	text, end := s.text, start+17
	if start < 0 || end > len(text) {
		return
	}
	sep := text[start+2]
	for i := start; i < end; i += 3 {
		if !is(text[i], hexDigit) || !is(text[i+1], hexDigit) || i+2 < end && text[i+2] != sep {
			return
		}
	}
	longer := is(at(text, start-1), alnum) || is(at(text, end), alnum) || at(text, end) == sep && is(at(text, end+1), hexDigit) ||
		at(text, start-1) == sep && is(at(text, start-2), hexDigit) && is(at(text, start-3), hexDigit) && !is(at(text, start-4), letter)
	v := text[start:end]
	if sep != '_' && !longer && strings.Trim(v, "0:-") != "" && strings.Trim(v, "fF:-") != "" && (sep == ':' || mixed(v)) {
		s.report(ruleMAC, start, end)
		s.done.groups = end
	}
}

// findIPv6 reports a global unicast address, which starts with 2 or 3.
func (s *scanner) findIPv6(start int) bool {
	text := s.text
	if !oneOf(text[start], "23") || at(text, start-1) == ':' && is(at(text, start-2), digit) && !hasFold(text, start-5, "ipv6") {
		return false
	}
	end, groups, short := start, 0, false
	for groups < 8 {
		next := skip(text, end, end+4, hexDigit)
		if next == end {
			break
		}
		end, groups = next, groups+1
		if !short && hasFold(text, end, "::") {
			end, short = end+2, true
		} else if at(text, end) == ':' && is(at(text, end+1), hexDigit) && groups < 8 {
			end++
		} else {
			break
		}
	}
	if is(at(text, end), alnum) || groups < 8 && !short || groups < 3 {
		return false
	}
	s.report(ruleIP, start, end)
	s.done.groups = end
	return true
}

// findURLs reports whole web addresses.
func (s *scanner) findURLs() {
	for i := 0; ; {
		n := strings.Index(s.text[i:], "://")
		if n < 0 {
			return
		}
		start, rest := skipBack(s.text, i+n, max(i, i+n-16), letter), i+n+len("://")
		end := skipAll(s.text, rest, urlByte)
		end = rest + len(strings.TrimRight(s.text[rest:end], ".,;:!?)]}*"))
		if start < i+n && end > rest {
			s.report(ruleURL, start, end)
		}
		i = end
	}
}
