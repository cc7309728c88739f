//! Chooses a guess: the likeliest candidate of a rule that has few left and has caused trouble.

use super::model::{Fact, Model, ones};
use super::state::State;

/// Each dead end weighs this much more than the one before, so that old trouble fades.
const RECENCY: f32 = 1.01;
/// Weights are scaled down when they near this, long before they would overflow.
const CEILING: f32 = 1e20;

pub struct Chooser {
    /// For each rule, how much its candidates have figured in dead ends.
    weights: Vec<f32>,
    penalty: f32,
    /// For each candidate, the odds that it is part of a solution.
    odds: Vec<f32>,
}

impl Chooser {
    pub fn new(model: &Model) -> Self {
        Self {
            weights: vec![1.0; model.rules.len()],
            penalty: 1.0,
            odds: vec![1.0; model.candidates()],
        }
    }

    pub fn set_odds(&mut self, odds: Vec<f32>) {
        self.odds = odds;
    }

    /// Adds weight to the rules of the candidates that had a part in a dead end.
    pub fn blame(&mut self, candidates: &[usize], model: &Model) {
        for seat in candidates
            .iter()
            .flat_map(|&candidate| model.seats[candidate])
        {
            self.weights[usize::from(seat.rule)] += self.penalty;
        }
        self.penalty *= RECENCY;
        if self.penalty > CEILING {
            self.penalty /= CEILING;
            for weight in &mut self.weights {
                // Never zero, which `choose` takes for a rule that is met.
                *weight = (*weight / CEILING).max(1.0 / CEILING);
            }
        }
    }

    /// Gives `None` when every rule is met.
    pub fn choose(&self, state: &State, model: &Model) -> Option<Fact> {
        // Positive floats sort as their bits do. With the rule's number in place of the lowest
        // bits, the best rule is a plain maximum, which the compiler does with vectors.
        const NUMBER: i32 = 0xFFF;
        let mut best = 0;
        for ((&alive, &weight), number) in state.alive().iter().zip(&self.weights).zip(0..) {
            #[expect(clippy::cast_precision_loss, reason = "it is at most 25")]
            let choices = alive.count_ones() as f32;
            let urgency = (weight / (choices * choices)).to_bits().cast_signed();
            best = best.max(if choices > 1.0 {
                urgency & !NUMBER | number
            } else {
                0
            });
        }
        if best == 0 {
            return None;
        }
        let rule = (best & NUMBER).cast_unsigned() as usize;
        let members = model.rules[rule].members();
        let open = ones(state.alive()[rule]).map(|position| members[position]);
        open.max_by_key(|placement| self.odds[placement.candidate()].to_bits())
    }
}
