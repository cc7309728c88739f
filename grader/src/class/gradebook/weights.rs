//! `--weights`: how much each exercise counts in the total.

use std::str::FromStr;

use itertools::Itertools;

use crate::util::error::{Error, Result, did_you_mean};

/// So that no sum overflows.
const MAX_WEIGHT: f64 = 1e6;

#[derive(Debug, Clone)]
pub struct Weight {
    exercise: String,
    value: f64,
}

impl FromStr for Weight {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let (exercise, number) = text.split_once('=')?;
            let value = number.trim().trim_end_matches('%').parse().ok()?;
            let exercise = exercise.trim().to_owned();
            (0.0..=MAX_WEIGHT)
                .contains(&value)
                .then_some(Self { exercise, value })
        };
        parse().ok_or("write each as NAME=N, with N from 0 to a million: sudoku=1,solver=2.5")
    }
}

/// Each of the `exercises`' share of the total, in percent. None if no weight is given.
///
/// None is assumed for an exercise left out: 1 would suit `a=2`, but not `a=30,b=70`.
pub fn percentages(weights: &[Weight], exercises: &[&str]) -> Result<Option<Vec<f64>>> {
    if weights.is_empty() {
        return Ok(None);
    }
    let refuse = |cause: String| Error::new(format!("--weights {cause}"));
    let mut names = weights.iter().map(|weight| &*weight.exercise);
    if let Some(name) = names.find(|name| !exercises.contains(name)) {
        let nearest = did_you_mean(name, exercises.iter().copied());
        let known = exercises.join(", ");
        return Err(refuse(format!(
            "names `{name}`, but the results are of {known}{nearest}"
        )));
    }
    let value = |name: &&str| {
        let own = weights.iter().filter(|weight| weight.exercise == *name);
        match own.at_most_one() {
            Ok(Some(weight)) => Ok(weight.value),
            Err(_) => Err(refuse(format!("names `{name}` twice"))),
            Ok(None) => Err(refuse(format!(
                "lacks `{name}`; give every exercise a weight, 0 if it does not count"
            ))),
        }
    };
    let values = exercises.iter().map(value).collect::<Result<Vec<_>>>()?;
    match values.iter().sum::<f64>() {
        0.0 => Err(refuse("are all 0".to_owned())),
        sum => Ok(Some(values.iter().map(|one| 100.0 * one / sum).collect())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<f64>, String> {
        let weights: Result<Vec<Weight>, _> = text.split(',').map(str::parse).collect();
        let found = percentages(&weights?, &["first", "second"]);
        Ok(found.map_err(|error| error.to_string())?.unwrap())
    }

    #[test]
    fn only_the_proportions_count() {
        for text in [
            "first=1,second=3",
            "second=75%, first = 25%",
            "first=0.25,second=.75",
        ] {
            assert_eq!(read(text), Ok(vec![25.0, 75.0]), "{text}");
        }
    }

    #[test]
    fn no_weight_is_guessed() {
        for (text, message) in [
            ("first=2", "lacks `second`"),
            ("frist=1,second=1", "did you mean `first`?"),
            ("first=1,second=1,first=2", "names `first` twice"),
            ("first=0,second=0", "are all 0"),
            ("first=0,5,second=1", "NAME=N"),
            ("first=-1,second=1", "NAME=N"),
            ("first=NaN,second=1", "NAME=N"),
        ] {
            let error = read(text).unwrap_err();
            assert!(error.contains(message), "{text}: {error}");
        }
    }
}
