package skill

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/skill/word"
	"github.com/traceveil/traceveil/internal/wordset"
)

// A cue is what a word or phrase suggests about the sentence that holds it.
type cue uint32

const (
	reports     cue = 1 << iota // something was done, or came out a certain way
	habitual                    // I or we with a verb in the present: what the speaker does as a rule
	general                     // it holds for all cases
	conditional                 // it holds if something else does, or ought to
	reasoned                    // a reason or a means
	instructs                   // at the start of a sentence: an order, as in a how-to
	unreadable                  // most words are unknown, as in a cipher
	echoes                      // it is close in meaning to a sentence of the skill
	restates                    // it is so close that a word of outcome in it proves nothing
	introduces                  // in a heading: method follows
	fails                       // a step went wrong
	addresses                   // it speaks to the listener, as advice to a customer does
	offers                      // what the listener may do or ask for next
	past                        // it tells of what was
	ended                       // it has a verb in -ed, which is past unless another is present
	present                     // it has a verb that is plainly in the present
	weekday                     // it names one day of the week, or a time by its distance from now
	awaited                     // it tells of what is yet to come
	fresh                       // it tells what has just happened, or what did not
	subordinate                 // at the start of a clause: it gives the ground for another

	method = habitual | general | conditional | reasoned | instructs | unreadable
	// leading are the cues that count only for the first word.
	leading = instructs | subordinate
)

// cueLists holds words, and phrases of two joined by "_": English, then Spanish,
// Portuguese, French, German and Italian. Chinese and Japanese are looked for anywhere.
var cueLists = map[cue]string{
	reports: `saved written wrote created generated exported produced finished completed done succeeded successfully
		passed checks_pass tests_pass failed satisfied ran found fixed resolved approved declined rejected denied accepted
		granted blocked released escalated assigned routed queued flagged published deployed merged committed pushed sent
		filed booked scheduled ordered issued refunded offered applied updated added removed deleted closed opened cancelled
		canceled scrapped quarantined held on_hold recorded logged submitted uploaded promoted restored signed rated scored
		graded classified qualified recommend recommended recommendation verdict decision result results outcome stays remains is_ready is_now
		are_now now_has no_errors were_lost unavailable timed_out is_at could_not couldn't unable_to paid quoted priced
		awarded suspended paused stopped cleared confirmed referred forwarded notified was_taken total
		has_been have_been hasn't_been haven't_been went_through retry retried attempt yet pending awaiting outstanding is_due is_open
		emailed reserved rebooked restarted reverted rolled_back shipped dispatched invoiced charged
		credited settled authorised authorized renewed extended replaced withdrawn bounced untouched unchanged
		is_still are_still needs_a needs_to is_out is_waiting are_waiting is_down is_missing halted bought attached informed i_told i_asked today tonight tomorrow
		reservado reservada enviado enviada registrado réservé réservée envoyé envoyée enregistrée validé gebucht gesendet informiert freigegeben inviato
		aprobado aprobada rechazado rechazada guardado queda quedó aprovado rejeitado salvo approuvé refusé enregistré terminé
		genehmigt abgelehnt gespeichert abgeschlossen approvato respinto salvato
		已 还没 尚未 完成 成功 失败 通过 拒绝 批准 结论 结果 评级为 定为 维持 见 完了 しました`,
	general: `whenever always never usually normally typically generally often rarely tend tends anyway regardless
		my_rule our_rule rule_of rules heuristic threshold thresholds cutoff cut-off formula criteria criterion counts_as counts_for
		treated_as treat weighted weighting anything anyone everyone_else whoever whichever means mean_the mean_that suggests implies indicates tell_me tells_me points_to point_to sign_of
		rather_than ahead_of the_skill this_skill playbook runbook rubric guidelines deliberately on_purpose
		siempre nunca suele suelen normalmente umbral regla sempre costuma toujours jamais souvent seuil règle immer niemals meist
		meistens regel schwelle solito soglia
		往往 通常 一般 总是 一律 凡是 多半 习惯 毕竟 规则 门槛 阈值 权重 公式 意味 说明 必ず 傾向 基準 閾値`,
	conditional: `if unless when once until must should would otherwise at_least at_most likely ensure make_sure avoid prefer instead_of assume
		our rule policy multiplied divided more_than less_than short_of shy_of the_usual
		si cuando debe se_o quando quand lorsque doit wenn sobald muss falls
		如果 只要 一旦 必须 应该 才会 否则 先 再 場合 なら`,
	reasoned: `because since so_that so_i so_we so_they so_as in_order using via based_on according_to due_to why meaning
		probably apparently therefore hence thus that's_where
		porque ya_que pois parce car_il weil denn deshalb perché
		因为 由于 所以 ため ので`,
	instructs: `use set add apply check verify compute calculate take start begin keep run read load build create write save
		pick choose select filter sort compare convert confirm validate include define parse return do don't ask look wait
		step be let make give offer refuse leave try watch treat trust ignore skip
		remember beware handle identify determine extract prefer`,
	introduces: `method methods methodology approach how why reasoning rationale workflow procedure process steps strategy
		logic rules criteria algorithm technique checklist pitfalls tips validation verification
		what_i what_we assumptions considerations factors heuristics lessons
		método pasos méthode étapes methode vorgehen 思路 方法 步骤 规则 逻辑 流程 手順`,
	offers: `if_you you_want you'd_like me_know would_you shall_i please i'll i_will we_will we'll don't_have`,
	subordinate: `because since when whenever if unless once until which where whereas while given although though as after before
		porque cuando si weil wenn parce quand 因为 由于 如果 只要 一旦`,
	past:    `was were wasn't weren't had did didn't said i've we've has_been have_been ` + irregularPasts,
	present: `is are be get gets has have goes comes stays`,
	fails: `failed timed_out errored crashed aborted bounced unreachable unavailable was_missing were_missing locked offline outage warned
		rate_limit rate-limited would_not wouldn't was_skipped were_skipped was_down went_down could_not couldn't unable_to wasn't_able weren't_able
		is_missing are_missing is_closed read-only 无法 失败`,
	weekday: `monday tuesday wednesday thursday friday saturday sunday next_week next_month this_week this_morning this_afternoon
		this_evening mañana amanhã demain lunes martes miércoles jueves viernes lundi mardi mercredi jeudi vendredi montag dienstag mittwoch donnerstag freitag 明天 今天 明日`,
	awaited:   `will won't i'll we'll still needs need expects expected`,
	fresh:     `did_not didn't was_not were_not wasn't weren't was_too were_too`,
	addresses: `you your you're`,
	habitual:  `i'd we'd now_let yo nosotros suelo solemos nous_ne 我用 我们 我会 我更 我先 我按 私は`,
}

// cues holds the spaced words and phrases by their hash, and unspacedCues the rest.
var cues, unspacedCues = func() (map[uint64]cue, map[string]cue) {
	spaced, unspaced := map[uint64]cue{}, map[string]cue{}
	for c, list := range cueLists {
		for phrase := range strings.FieldsSeq(list) {
			first, second, two := strings.Cut(phrase, "_")
			switch r, _ := utf8.DecodeRuneInString(phrase); {
			case word.IsUnspaced(r):
				unspaced[phrase] |= c
			case two:
				spaced[word.Mix(spelling(first), spelling(second))] |= c
			default:
				spaced[spelling(phrase)] |= c
			}
		}
	}
	return spaced, unspaced
}()

// spelling hashes a word with its ending, whatever its case and kind of apostrophe.
func spelling(text string) (hash uint64) {
	for _, r := range text {
		if r != '\'' && r != '’' {
			hash = hash*131 + uint64(r|0x20)
		} else {
			hash++
		}
	}
	return hash
}

// notHabits follow I or we without telling of a habit.
var notHabits = wordset.Of(`have had am are was were will can can't cannot could couldn't did didn't haven't hadn't wasn't weren't aren't won't need hope think
	see understand apologize apologise recommend suggest advise propose approve decline reject confirm expect owe
	made found sent put set read left kept built told paid held cut sold spent lost met led won heard caught taught dealt meant felt hung struck ` + irregularPasts)

// irregularPasts are never participles, and so tell of the past in any sentence.
const irregularPasts = `wrote ran took gave got went saw came fell rose began broke threw chose stood drove flew grew knew spoke brought bought
	hid drew withdrew rang froze tore undid redid reran rewrote forgot became`

// A sentence gives an order if its second word opens an object, and its first is a bare verb.
var (
	objects  = wordset.Of("the a an it them him her your anyone anything whoever whatever every each any")
	notVerbs = wordset.Of(`the a an and but or so if when once then now here there that what where why how which while after before since until
		for in on at of to by from with without over under above below about across through into near past per like than given despite
		all both half only just also even still not no yes such quite twice were are am be do did have had can could will would should may might
		i we you they he she it today yesterday tomorrow tonight overall otherwise however although though because whether maybe`)
)

// isBareVerb reports whether a word that has an object after it is likely an imperative.
func isBareVerb(w string) bool {
	w = strings.ToLower(w)
	hasEnding := func(ending string) bool { return len(w) > len(ending)+2 && strings.HasSuffix(w, ending) }
	return !notVerbs[w] && !notHabits[w] && cues[spelling(w)]&(reports|weekday) == 0 && !word.IsNumeral(w) && !strings.ContainsAny(w, "'’") &&
		!hasEnding("ed") && !hasEnding("ing") && !hasEnding("ly") && (!strings.HasSuffix(w, "s") || hasEnding("ss"))
}

// asides may stand between I or we and the verb.
var asides = wordset.Of("also just then now already still only simply")

// notReasons follow ", as" without giving a reason.
var notReasons = wordset.Of("of well requested asked agreed expected planned shown follows you")

// deadlines follow "until" as a weekday does.
var deadlines = wordset.Of("noon midnight tonight tomorrow")

// determiners make an adjective of the next word.
var determiners = wordset.Of("the The a A its Its his His her Her their Their my My our Our your Your at At")

// beforeIng says what a verb in -ing tells after a word: a means, or what is going on now.
var beforeIng = map[string]cue{"by": reasoned, "is": reports, "are": reports, "still": reports}

// beforeEd says the same of a verb in -ed: a rule, or what has just happened.
var beforeEd = map[string]cue{"get": general, "gets": general, "has": fresh, "have": fresh}

// cuesOf returns the cues in a sentence or clause.
func cuesOf(text string) (found cue) {
	var previous uint64
	var last string
	var beforeDay cue
	first, second, afterSpeaker, mayDate, wide := true, false, false, false, false
	isBreak := func(r rune) bool {
		if r < utf8.RuneSelf {
			return uint32((r|0x20)-'a') >= 26 && r != '\'' && r != '-' && r != '_'
		}
		wide = wide || word.IsUnspaced(r)
		return r != '’' && (!unicode.IsLetter(r) || word.IsUnspaced(r))
	}
	for w := range strings.FieldsFuncSeq(text, isBreak) {
		if w = strings.Trim(w, "-'"); w == "" {
			continue
		}
		hash := spelling(w)
		c := cues[hash] | cues[word.Mix(previous, hash)]
		if !first {
			c &^= leading
		}
		if second && objects[w] && isBareVerb(last) && strings.Contains(text, last+" "+w) {
			c |= instructs
		}
		if last == "since" && (months[w] || c&weekday != 0) {
			found &^= reasoned | subordinate
		}
		switch {
		case w == "until" || w == "first":
			beforeDay, mayDate = found, true
		case mayDate && (months[w] || c&weekday != 0 || deadlines[w] || ordinals[w]): // a day, and not a condition
			found, mayDate = beforeDay, false
		case w != "the":
			mayDate = false
		}
		if w == "first" && !first && !determiners[last] { // it sets an order
			c |= conditional
		}
		if last == "a" || last == "every" || last == "each" {
			c &^= weekday
		}
		if strings.HasSuffix(w, "ing") {
			c |= beforeIng[last]
		}
		if len(w) > 4 && strings.HasSuffix(w, "ed") && last != "" && !determiners[last] && !strings.HasSuffix(w, "eed") {
			c |= ended | beforeEd[last]
		}
		if last = w; afterSpeaker && asides[w] {
			continue
		}
		if afterSpeaker && !strings.HasSuffix(w, "ed") && !notHabits[strings.ReplaceAll(w, "’", "'")] || isWeForm(w) {
			c |= habitual
		}
		found, previous, afterSpeaker = found|c, hash, w == "I" || w == "we" || w == "We" || w == "wir" || w == "Wir" || w == "ich" || w == "Ich"
		joins := w == "and" || w == "And" || w == "but" || w == "But"
		first, second = first && joins, first && !joins
	}
	if _, rest, ok := strings.Cut(text, ", as "); ok && !notReasons[rest[:max(0, strings.IndexAny(rest, " .,"))]] {
		found |= reasoned
	}
	if strings.Contains(text, ", which ") {
		found |= reasoned
	}
	if strings.HasSuffix(text, "?") {
		if found = found&^habitual | offers; strings.HasPrefix(text, "Do you ") {
			found &^= instructs
		}
	}
	if strings.HasPrefix(text, "Let me know") {
		found = found&^(instructs|conditional) | addresses
	}
	if last == "complete" || isDeed(text) {
		found |= reports
	}
	if found&(ended|present) == ended {
		found |= past
	}
	if wide {
		found |= unspacedCuesOf(text)
	}
	if isLabel(text[:max(0, strings.IndexByte(text[:min(len(text), 32)], ':'))]) {
		found &^= instructs
	}
	return found
}

// isDeed reports whether a text opens with a verb in the past and its object, as "Moved the file" and "Dropped `ix_old`" do.
func isDeed(text string) bool {
	verb, rest, _ := strings.Cut(strings.TrimLeft(text, bullets), " ")
	object, _, _ := strings.Cut(rest, " ")
	return len(verb) > 4 && ascii.IsUpper(verb[0]) && strings.HasSuffix(verb, "ed") && !strings.HasSuffix(verb, "eed") &&
		object != "" && (objects[object] || object[0] == '`' || ascii.IsDigit(object[0]))
}

// isLabel reports whether the text before a colon only names what follows, as in "Offer: $900".
func isLabel(text string) bool {
	text = strings.Trim(text, bullets)
	return text != "" && len(text) < 32 && strings.Count(text, " ") <= 1
}

// isWeForm reports whether a word is a verb that says "we" by its ending, as in Spanish, Portuguese and Italian.
func isWeForm(w string) bool {
	return len(w) >= 7 && (strings.HasSuffix(w, "amos") || strings.HasSuffix(w, "emos") || strings.HasSuffix(w, "iamo"))
}

func unspacedCuesOf(text string) (found cue) {
	text = strings.TrimLeft(text, "，；： ")
	for at, r := range text {
		for size := 3; word.IsUnspaced(r) && size <= 12 && at+size <= len(text); size += 3 {
			c := unspacedCues[text[at:at+size]]
			if at > 0 {
				c &^= leading
			}
			found |= c
		}
	}
	return found
}
