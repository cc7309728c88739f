//! The part of index.html about the inputs that the stored cases lack.

use askama::Template;
use itertools::Itertools;

use crate::class::names::{in_url, shown};
use crate::class::results::ClassResults;
use crate::model::Generated;
use crate::render::html;
use crate::util::invocation::quote;

#[derive(Template)]
#[template(path = "class/catches.html")]
struct Catches<'a> {
    results: &'a ClassResults,
}

pub fn html(results: &ClassResults) -> String {
    html::filled(&Catches { results })
}

fn arguments(given: &Generated) -> String {
    shown(&given.args.iter().map(|word| quote(word)).join(" "))
}

fn input(given: &Generated) -> String {
    given.input.lines().map(shown).join("\n")
}
