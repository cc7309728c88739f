//! Tags for a command's options, and for how its search goes and ends.

use solver_solution::{Outcome, Reason};

use super::Tags;
use crate::run::Run;

impl Tags {
    pub fn search(&mut self, run: &Run) {
        self.add_if(run.is_traced, "the trace is shown");
        self.add_if(!run.is_traced, "the trace is not shown");
        // The driver answers `STEPS=0` itself.
        if run.limits.max_steps == Some(0) {
            return;
        }
        self.add_if(!run.steps.is_empty(), "a step is taken");
        self.add_if(run.steps.len() > 1, "several steps are taken");
        self.add_if(run.outcome == Some(Outcome::Solved), "the grid gets solved");
        // Without a trace that answer shows nothing of the steps, so wrong ones can pass.
        self.add(match run.outcome {
            Some(Outcome::Impossible) => "the answer is `Impossible`",
            _ => "the answer is not `Impossible`",
        });
        self.add_if(
            run.outcome == Some(Outcome::Partial),
            "the answer is `Partial`",
        );
        self.guesses(run);
        self.limits(run);
    }

    fn guesses(&mut self, run: &Run) {
        let guesses = run.guesses();
        self.add_if(guesses.is_empty(), "no guess is made");
        self.add_if(!guesses.is_empty(), "a guess is made");
        // How many digits have been tried at each depth that is in force.
        let mut tried: Vec<usize> = Vec::new();
        let mut previous = 0;
        for (index, depth) in guesses {
            if depth <= tried.len() {
                self.add("a guess is undone");
                self.add_if(index > previous + 1, "singles are undone with a guess");
                self.add_if(
                    depth < tried.len(),
                    "the search goes back more than one guess",
                );
            }
            tried.resize(depth, 0);
            tried[depth - 1] += 1;
            previous = index;
            self.add_if(depth > 1, "a guess rests on another");
            self.add_if(depth > 2, "guesses go 3 deep");
            self.add_if(tried[depth - 1] > 2, "a cell's third candidate is tried");
        }
    }

    fn limits(&mut self, run: &Run) {
        let is_at_limit = run.limits.max_steps == Some(run.steps.len());
        let is_partial = run.outcome == Some(Outcome::Partial);
        if !run.limits.may_guess {
            self.add("GUESS=0 is given");
            self.add_if(is_partial && !is_at_limit, "GUESS=0 stops the search");
        }
        if run.limits.max_steps.is_none() {
            return;
        }
        self.add("STEPS is 1 or more");
        self.add_if(run.limits.max_steps == Some(1), "STEPS is 1");
        self.add_if(!is_at_limit, "the limit on steps is not reached");
        if let Some(last) = run.steps.last().filter(|_| is_at_limit) {
            self.add_if(is_partial, "the limit on steps stops the search");
            self.add_if(!is_partial, "the last step allowed fills the grid");
            self.add(format!(
                "the last step allowed is {}",
                kind_of_step(last.reason)
            ));
            let rest = Run::within(run.end.clone(), 0);
            self.add_if(
                rest.is_some_and(|rest| rest.outcome == Some(Outcome::Impossible)),
                "the last step allowed leads to a dead end",
            );
        }
    }
}

fn kind_of_step(reason: Reason) -> &'static str {
    match reason {
        Reason::OnlyCandidate => "a naked single",
        Reason::UniqueInRow => "a hidden single in a row",
        Reason::UniqueInColumn => "a hidden single in a column",
        Reason::UniqueInBlock => "a hidden single in a block",
        Reason::Guess { .. } => "a guess",
    }
}
