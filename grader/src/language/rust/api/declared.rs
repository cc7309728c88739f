//! How a submission's declarations differ from the required ones, and how the grader can make up
//! for those differences that are only of form.

use super::survey::{GLOB, Item};
use super::{answers, required, survey_apart};
use crate::course::Exercise;
use crate::language::compiler;
use crate::model::{Failure, Problem};
use crate::submission::Submission;
use crate::util::cancel::Cancel;
use crate::util::error::Result;

/// The crate's root, where the student's file has to be a module of it.
const WRAPPER: &str = "wrapper.rs";

pub struct Declared<'a> {
    submission: &'a Submission,
    items: Vec<Item>,
    /// Empty if there is no starter, or if the submission's items cannot be listed.
    required: Vec<Item>,
}

impl<'a> Declared<'a> {
    pub fn by(submission: &'a Submission, exercise: &Exercise, cancel: &Cancel) -> Result<Self> {
        let items = survey_apart(submission, cancel)?;
        let required = items.as_ref().and_then(|_| required(exercise).ok());
        Ok(Self {
            submission,
            items: items.unwrap_or_default(),
            required: required.unwrap_or_default(),
        })
    }

    fn answers_to(&self, wanted: &Item) -> Vec<&Item> {
        let items = self.items.iter();
        items
            .filter(|item| answers(item, wanted, &self.items))
            .collect()
    }

    /// Says so, if `wanted` is declared, but where the driver cannot find it.
    fn misplaced(&self, wanted: &Item) -> Option<(&Item, String)> {
        let name = &wanted.name;
        let (owner, member) = name.rsplit_once("::").unwrap_or(("", name));
        let found = self.answers_to(wanted);
        let Some(&item) = found.first() else {
            let is_namesake = |item: &&Item| {
                item.types.is_some() && item.name.rsplit("::").next() == Some(member)
            };
            let item = self.items.iter().find(is_namesake)?;
            let place = match owner {
                "" => "inside an `impl`; move it out".to_owned(),
                _ => format!("outside `impl {owner}`; move it in"),
            };
            return Some((item, format!("`{member}` stands {place}")));
        };
        let is_hidden = owner.is_empty()
            && wanted.module.is_none()
            && found.iter().all(|item| item.module.is_some())
            && self.items.iter().all(|item| item.name != GLOB);
        let module = item.module.as_ref().filter(|_| is_hidden)?;
        Some((
            item,
            format!("`{name}` is inside `mod {module}`; move it out"),
        ))
    }

    /// None unless they visibly differ.
    pub fn mismatch(&self) -> Option<Failure> {
        let problem = |wanted: &Item| {
            if let Some((item, message)) = self.misplaced(wanted) {
                let location = self.submission.locate(&item.file, item.line);
                return Some(Problem { message, location });
            }
            let found = self.answers_to(wanted);
            let fits = |item: &&Item| item.types == wanted.types || item.types.is_none();
            let fault = match found.first() {
                _ if found.iter().any(|item| item.is_pub && fits(item)) => return None,
                None => "is missing",
                Some(item) if item.types == wanted.types => "is not public",
                Some(_) => "has another signature",
            };
            let (name, declaration) = (&wanted.name, &wanted.declaration);
            Some(Problem {
                message: format!("`{name}` {fault}; expected `{declaration}`"),
                location: found
                    .first()
                    .and_then(|item| self.submission.locate(&item.file, item.line)),
            })
        };
        let problems: Vec<Problem> = self.required.iter().filter_map(problem).collect();
        let main = &self.submission.files[self.submission.language.main_file()];
        let failure = if main.trim_ascii().is_empty() {
            Failure::new(format!("{} is empty", self.submission.main_path()))
                .advise("Did you save the file, and is it the right one?")
        } else {
            compiler::undeclared(self.submission)
                .advise("Keep the names, the types and `pub` as the starter has them.")
        };
        (!problems.is_empty()).then_some(Failure {
            problems,
            ..failure
        })
    }

    /// The submission with `pub` where that is missing, and with each struct that has no fields
    /// and that it only implements. No line changes its number. None if nothing is to be mended.
    pub fn mended(&self) -> Option<Submission> {
        let (mut private, mut structs) = (Vec::new(), String::new());
        for wanted in &self.required {
            let (found, owner) = (self.answers_to(wanted), format!("{}::", wanted.name));
            if found.is_empty() && wanted.is_struct && !wanted.has_fields {
                if self.items.iter().any(|item| item.name.starts_with(&owner)) {
                    structs += &(wanted.declaration.clone() + ";\n");
                }
            } else if !found.iter().any(|item| item.is_pub) {
                // The survey knows the place for `pub` in a function and in a struct.
                let can_be_mended = |item: &&Item| item.types.is_some() || item.is_struct;
                private.extend(found.first().copied().filter(can_be_mended));
            }
        }
        if private.is_empty() && structs.is_empty() {
            return None;
        }
        let mut work = self.submission.clone();
        // From the end, so that no change moves the place of the next.
        private.sort_by_key(|item| std::cmp::Reverse(item.visibility.start));
        for item in private {
            let source = work.files.get_mut(&item.file)?;
            source.get(item.visibility.clone())?;
            source.splice(item.visibility.clone(), *b"pub ");
        }
        if !structs.is_empty() {
            // The work becomes a module, which can reach the structs through `super` or `crate`.
            let main = work.language.main_file().to_owned();
            work.files
                .get_mut(&main)?
                .extend(b"\n#[allow(unused_imports)] use crate::*;");
            let root = format!("{structs}#[path = {main:?}] mod work;\npub use work::*;\n");
            work.files.insert(WRAPPER.to_owned(), root.into_bytes());
            work.language = work.language.with_main_file(WRAPPER.to_owned());
        }
        Some(work)
    }
}
