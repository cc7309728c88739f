//! Estimates how likely each candidate is, by belief propagation.
//!
//! Each rule tells each of its candidates how good its chances are there: the better, the less
//! the *other* three rules of its rivals want those rivals. Some rounds of such messages give a
//! rough picture of where the solutions lie. It only orders the guesses, so it need not be right.

use super::model::{MAX_SIZE, Model, ones};
use super::state::State;

const ROUNDS: usize = 20;
/// Keeps a product of four messages well within the range of a float.
const CERTAIN: f32 = 1e4;

/// The odds of each candidate that is still open.
pub fn estimate(state: &State, model: &Model) -> Vec<f32> {
    // For each candidate, what each of its four rules last told it.
    let mut messages = vec![[1.0_f32; 4]; model.candidates()];
    let mut support = [0.0; MAX_SIZE];
    for _ in 0..ROUNDS {
        for (number, (rule, &alive)) in model.rules.iter().zip(state.alive()).enumerate() {
            if alive.is_power_of_two() {
                continue;
            }
            let candidate = |position: usize| rule.members()[position].candidate();
            // A rule of a row, say, has the same one of the four seats in all of its candidates.
            let seats = model.seats[candidate(0)];
            let own = seats
                .iter()
                .take_while(|seat| usize::from(seat.rule) != number)
                .count();
            let mut total = 0.0;
            for position in ones(alive) {
                let told = messages[candidate(position)];
                support[position] = told[(own + 1) % 4] * told[(own + 2) % 4] * told[(own + 3) % 4];
                total += support[position];
            }
            for position in ones(alive) {
                let rivals = (total - support[position]).max(f32::MIN_POSITIVE);
                let message = &mut messages[candidate(position)][own % 4];
                // Only half way from the old message to 1 / rivals, or they would swing for ever.
                *message = (*message / rivals).sqrt().clamp(1.0 / CERTAIN, CERTAIN);
            }
        }
    }
    messages.iter().map(|told| told.iter().product()).collect()
}
