//! The policy in words, so that a student can work out their own penalty.

use itertools::Itertools;

use super::penalty::Lateness;
use super::{AttemptRecord, Policy};

impl Policy {
    /// The deadline and all that follows from it, a phrase each.
    pub fn in_words(&self) -> Vec<String> {
        let deadline = self.deadline.as_ref();
        let cutoff = self.cutoff_of(&AttemptRecord::default());
        let phrases = [
            deadline.map(|own| format!("due {}", own.shown_as_deadline())),
            self.grace.map(|grace| format!("a grace period of {grace}")),
            self.rule().map(|rule| format!("late work loses {rule}")),
            cutoff.map(|own| format!("none is accepted after {own}")),
        ];
        phrases.into_iter().flatten().collect()
    }

    /// When `attempt` came, and the rule that this brings in. None if no rule bears on it.
    pub fn explain(&self, attempt: &AttemptRecord) -> Option<String> {
        let lateness = self.lateness(attempt);
        let outcome = match lateness {
            Lateness::OnTime | Lateness::Unknown => return None,
            Lateness::InGrace(_) => format!("up to {} counts as on time", self.grace?),
            Lateness::PastCutoff(_) => {
                format!("work is not accepted after {}", self.cutoff_of(attempt)?)
            }
            Lateness::Late(_) if self.penalty(attempt).is_none() => {
                let rule = self.rule()?;
                return Some(format!(
                    "Handed in late; the penalty of {rule} has not been taken"
                ));
            }
            Lateness::Late(_) => self.rule()?,
        };
        let due = self.due(attempt).filter(|_| attempt.time.is_some());
        let due = due.map(|due| format!(" (due {})", due.shown_as_deadline()));
        Some(format!(
            "Handed in {lateness}{}: {outcome}",
            due.unwrap_or_default()
        ))
    }

    /// Names those of `attempts` that were passed over for one that came before the cutoff.
    pub fn explain_refused(&self, attempts: &[AttemptRecord]) -> Option<String> {
        let refused = attempts.iter().positions(|own| self.is_past_cutoff(own));
        let refused: Vec<usize> = refused.collect();
        let first = refused.first().filter(|_| refused.len() < attempts.len())?;
        Some(format!(
            "Not counted, as work is not accepted after {}: attempt {}",
            self.cutoff_of(&attempts[*first])?,
            refused.iter().map(|index| index + 1).join(", ")
        ))
    }

    /// "10% for each day begun, at most 50%".
    fn rule(&self) -> Option<String> {
        let cap = self.late_cap.map(|cap| format!(", at most {cap}"));
        Some(self.late_penalty?.in_words() + &cap.unwrap_or_default())
    }

    /// An extension that ends later stands in for the cutoff.
    fn cutoff_of(&self, attempt: &AttemptRecord) -> Option<String> {
        let due = self.due(attempt)?;
        let cutoff = self.cutoff.as_ref()?.max(&due);
        Some(cutoff.in_zone_of(&due).shown_as_deadline())
    }
}
