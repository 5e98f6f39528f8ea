package skill

import "strings"

// A cue is what a word or phrase suggests about the sentence that holds it.
type cue uint8

const (
	reports    cue = 1 << iota // something was done, or came out a certain way
	explains                   // a rule, a reason or a habit
	instructs                  // at the start of a sentence: an order, as in a how-to
	habitual                   // I or we with a verb in the present: what the speaker does as a rule
	introduces                 // in a heading: method follows
)

// cues holds English words and two-word phrases.
var cues = func() map[string]cue {
	all := map[string]cue{}
	for c, list := range map[cue]string{
		reports: `saved,written,wrote,created,generated,exported,produced,finished,completed,complete,done,succeeded,successfully,
			passed,checks pass,tests pass,failed,satisfied,ran,found,fixed,resolved,approved,declined,rejected,denied,accepted,
			granted,blocked,released,escalated,assigned,routed,queued,flagged,published,deployed,merged,committed,pushed,sent,
			filed,booked,scheduled,ordered,issued,refunded,offered,applied,updated,added,removed,deleted,closed,opened,cancelled,
			canceled,scrapped,quarantined,held,on hold,recorded,logged,submitted,uploaded,promoted,restored,signed,rated,scored,
			graded,classified,qualified,recommend,recommended,verdict,decision,result,outcome,stays,remains,is ready,is now,
			are now,no errors,were lost,unavailable,timed out,is at,could not,couldn't,unable to`,
		explains: `because,since,if,unless,whenever,when,once,until,always,never,usually,typically,generally,often,tend,tends,
			must,should,would,otherwise,means,meaning,implies,suggests,so that,so i,so we,in order,rather than,instead of,
			our,my rule,rule,rules,policy,threshold,thresholds,cutoff,cut-off,formula,criteria,criterion,heuristic,
			counts as,treated as,treat,assume,weighted,weighting,multiplied,divided,at least,at most,anything,anyone,whichever,
			ensure,make sure,avoid,prefer,i use,i look,i check,i start,i also,i always,i read,i take,i count,i wait,
			by using,using,via,based on,according to,due to,which is,which often,that is,why,first then,ahead of,
			the skill,this skill,playbook,runbook,rubric,guidelines`,
		instructs: `use,set,add,apply,check,verify,compute,calculate,take,start,begin,keep,run,read,load,build,create,write,save,
			pick,choose,select,filter,sort,compare,convert,confirm,validate,include,define,parse,return,do,don't,ask,look,wait,
			first,then,next,finally,step,for,to,before,after`,
		introduces: `method,methods,methodology,approach,how,why,reasoning,rationale,workflow,procedure,process,steps,strategy,
			logic,rules,criteria,algorithm,technique,checklist,pitfalls,tips,思路,方法,步骤,规则,逻辑`,
	} {
		for phrase := range strings.SplitSeq(list, ",") {
			all[strings.TrimSpace(phrase)] |= c
		}
	}
	return all
}()

// notHabits follow I or we without telling of a habit.
var notHabits = func() map[string]bool {
	all := map[string]bool{}
	for w := range strings.FieldsSeq(`have had am are was were will can can't cannot could couldn't did didn't haven't need hope think
		see understand apologize apologise recommend suggest just also then now already
		wrote ran made found sent took gave got put set read left kept built went saw told paid held cut brought`) {
		all[w] = true
	}
	return all
}()

// unspacedCues are looked for anywhere in a sentence.
var unspacedCues = map[cue][]string{
	reports:    strings.Fields("已 完成 成功 失败 通过 拒绝 批准 结论 结果 评级为 维持 见 完了 しました"),
	explains:   strings.Fields("因为 由于 如果 只要 一旦 凡是 必须 应该 往往 通常 一般 总是 毕竟 我们 规则 门槛 阈值 权重 公式 才会 意味 先 再 场合"),
	habitual:   strings.Fields("我用 我们 我会 我更 我先 我按"),
	introduces: strings.Fields("思路 方法 步骤 规则 逻辑 流程"),
}

// cuesOf returns the cues in a sentence.
func cuesOf(text string) (found cue) {
	previous := ""
	isWordBreak := func(r rune) bool { return !(r >= 'a' && r <= 'z' || r == '\'' || r == '-' || r == '_') }
	for w := range strings.FieldsFuncSeq(strings.ReplaceAll(strings.ToLower(text), "’", "'"), isWordBreak) {
		if w = strings.Trim(w, "-'"); w == "" {
			continue
		}
		c := cues[w]
		if previous != "" {
			c = c&^instructs | cues[previous+" "+w]
		}
		if (previous == "i" || previous == "we") && !strings.HasSuffix(w, "ed") && !notHabits[w] || w == "i'd" || w == "we'd" || w == "i'm" {
			c |= habitual | explains
		}
		found, previous = found|c, w
	}
	if strings.IndexFunc(text, func(r rune) bool { return r >= 0x3040 }) >= 0 {
		for c, list := range unspacedCues {
			for _, phrase := range list {
				if strings.Contains(text, phrase) {
					found |= c
				}
			}
		}
	}
	return found
}
