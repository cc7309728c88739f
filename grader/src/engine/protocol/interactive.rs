//! A stored case on which the work talks with the course's interactor, which also judges it.

use super::Turn;
use crate::compare::program::{self, Call, Ruling};
use crate::engine::judge::{Judge, Judged};
use crate::model::{Case, Ending, Row, Screen, Verdict};
use crate::sandbox::{self, Exchange, Program};
use crate::util::cancel::Cancel;
use crate::util::error::Result;

pub fn run(interactor: &Program, case: &Case, turn: &Turn, cancel: &Cancel) -> Result<Judged> {
    let (subject, call) = (turn.subject, Call::new(case, b""));
    let work = (
        subject.program(cancel)?,
        &case.input,
        subject.limits(case.limits),
    );
    let Exchange {
        mut work,
        partner,
        heard,
        heard_at,
        has_partner_ended_first,
    } = sandbox::exchange(work, (interactor, &call.input, call.limits), cancel)?;
    let screen = Screen::new(&work.stdout, &heard_at, &heard).draw();

    // As in a contest, what went wrong first counts: either party may fail once the other is gone.
    let has_crashed_first = !has_partner_ended_first && !case.expected.exit.accepts(work.ending);
    let ruling = match partner.ending {
        Ending::Exited(_) | Ending::Signalled(_) if has_crashed_first => Ruling::default(),
        _ => program::verdict(case, &partner, call.limits)?,
    };
    if ruling.wrong.is_some() {
        work.ending = Ending::Exited(0);
    }
    // How far it got with printing after the verdict is a matter of timing.
    work.stdout.clear();
    let ending = work.ending;
    let mut judged = Judge::new(subject, turn.group).judge_by(case, work, |_, _| Ok(ruling))?;
    let verdict = judged.seen.verdict();
    if let Some(failure) = &mut judged.seen.failure {
        failure.screen = Row::last_lines(&screen, usize::MAX);
        if (verdict, ending) == (Verdict::TimedOut, Ending::Idle) {
            failure.advice = Some(
                "If it was waiting for a reply, flush the output after each line: until then, the \
                other side gets nothing to reply to."
                    .to_owned(),
            );
        }
    }
    Ok(judged)
}
