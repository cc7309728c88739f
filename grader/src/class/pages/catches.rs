//! The part of index.html about the inputs that the stored cases lack.

use askama::Template;

use crate::class::names::{in_url, shown};
use crate::class::results::ClassResults;
use crate::render::html;

#[derive(Template)]
#[template(path = "class/catches.html")]
struct Catches<'a> {
    results: &'a ClassResults,
}

pub fn html(results: &ClassResults) -> String {
    html::filled(&Catches { results })
}
