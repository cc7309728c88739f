//! One exercise: its settings, and where its parts lie.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::Spanned;

use super::compile_hints::{self, CompileHint};
use super::config::{ExerciseFile, Group};
use super::explain::Explanation;
use super::language::Language;
use super::layout::{EXERCISE_FILE, EXERCISES, FIXTURES, SOLUTIONS, STARTER};
use super::profile::Profile;
use super::rubric;
use super::template::{Fault, Keys, Template};
use super::toml_file::TomlFile;
use super::trials::Framing;
use super::values::{Generator, Replacement};
use crate::model::{Case, Compare, Feed, GroupKind, Limits, Trial};
use crate::util::error::{Result, did_you_mean};

#[derive(Clone)]
pub struct Exercise {
    pub name: String,
    pub title: String,
    pub prompt: Option<String>,
    pub masks: Vec<Replacement>,
    pub simplify: Vec<Replacement>,
    pub explain: Vec<Explanation>,
    /// Its own, and then the course's.
    pub compile_hints: Vec<CompileHint>,
    pub limits: Limits,
    compare: Compare,
    pub generator: Generator,
    pub framing: Framing,
    /// Never empty.
    pub languages: Vec<Language>,
    pub groups: Vec<Group>,
    /// The course's folder.
    pub root: PathBuf,
}

impl Exercise {
    pub fn load(root: &Path, name: &str) -> Result<Self> {
        let source = TomlFile::read(&root.join(FIXTURES).join(name).join(EXERCISE_FILE))?;
        let file: ExerciseFile = source.parse_versioned()?;
        let mut groups = Vec::new();
        for mut group in file.groups {
            let template =
                template_of(&group).map_err(|(span, cause)| source.error(&span, cause))?;
            group.get_mut().template = template.map(Arc::new);
            let own = group.get_ref();
            let rule = own.compare.as_ref().or(file.compare.as_ref());
            let has_checker = rule.is_some_and(|rule| rule.0.checker.is_some());
            if let Some(cause) = group_error(own, &groups)
                .or(topics_error(own, has_checker))
                .or(rule.and_then(|rule| interactor_error(own, &rule.0)))
                .or(tests_error(own, &groups, file.languages.len()))
            {
                return Err(source.error(&group.span(), cause));
            }
            rubric::check(&source, &group, &groups)?;
            groups.push(group.into_inner());
        }
        let is_program = groups.iter().any(|group| group.kind.runs_a_program());
        Ok(Self {
            name: name.to_owned(),
            title: file.title,
            prompt: file.prompt.filter(|prompt| !prompt.is_empty()),
            masks: file.masks,
            simplify: file.simplify,
            explain: file.explain,
            compile_hints: compile_hints::checked(file.compile_hints, &source)?,
            limits: file.limits.over(Limits::CASE),
            compare: file.compare.map(|own| own.0).unwrap_or_default(),
            generator: file.generator,
            framing: file.trials,
            languages: file
                .languages
                .of(&root.join(EXERCISES).join(name), is_program),
            groups,
            root: root.to_owned(),
        })
    }

    /// Where the student works.
    pub fn folder(&self) -> PathBuf {
        self.root.join(EXERCISES).join(&self.name)
    }

    pub fn starter_folder(&self) -> PathBuf {
        self.folder().join(STARTER)
    }

    pub fn fixtures_folder(&self) -> PathBuf {
        self.root.join(FIXTURES).join(&self.name)
    }

    pub fn solution_folder(&self) -> PathBuf {
        self.root.join(SOLUTIONS).join(&self.name)
    }

    /// Whether students have the cases of the group with this `name`.
    pub fn shows_cases_of(&self, name: &str) -> bool {
        self.group(name)
            .is_some_and(|group| group.kind.is_fixed() && !group.hidden)
    }

    /// False in a student's workspace.
    pub fn has_reference(&self) -> bool {
        self.solution_folder().is_dir()
    }

    /// How the cases of `group` are compared, unless they have a rule of their own.
    pub fn compare_in(&self, group: &Group) -> Compare {
        group
            .compare
            .as_ref()
            .map_or(&self.compare, |own| &own.0)
            .clone()
    }

    /// The language that takes a source file of this `name`.
    pub fn language_of(&self, name: &str) -> Option<&Language> {
        self.languages.iter().find(|one| one.is_source(name))
    }

    /// `group` with the masks for `topic`: its own, or else those of the group that has its name.
    pub fn group_for_topic(&self, group: &Group, topic: &str) -> Group {
        let namesake = self.group(topic).map(|other| &other.masks);
        let masks = group.topic_masks.get(topic).or(namesake);
        let mut group = group.clone();
        group.masks.extend(masks.into_iter().flatten().cloned());
        group
    }

    /// One run of `trials`, under the name of the last one's topic. It gets the time and the output
    /// of `count` cases.
    pub fn case_of_trials(&self, group: &Group, trials: &[&Trial]) -> Case {
        let name = group.case_of_topic(trials.last().map_or("", |trial| &trial.topic));
        let (input, answer) = self.framing.join(trials.iter().copied());
        let (mut limits, compare) = (group.limits.over(self.limits), self.compare_in(group));
        let count = group
            .count
            .and_then(|count| u32::try_from(count.get()).ok());
        limits.cpu_seconds *= count.map_or(1.0, f64::from);
        limits.output_mib *= count.map_or(1.0, f64::from);
        let mut case = Case::generated(name, input.into(), limits, compare);
        case.expected.stdout = Some(answer.into());
        if let [only] = trials {
            case.tags.clone_from(&only.tags);
        }
        case
    }

    /// The run of a `trial` that has a process of its own.
    pub fn case_of_trial(&self, group: &Group, trial: &Trial) -> Case {
        let (name, limits) = (
            group.case_of_topic(&trial.topic),
            group.limits.over(self.limits),
        );
        let mut case = Case::generated(
            name,
            trial.input.clone().into(),
            limits,
            self.compare_in(group),
        );
        case.input.args.clone_from(&trial.args);
        case.tags.clone_from(&trial.tags);
        if group.typed.is_some() {
            case.input.feed = Feed::Terminal;
        }
        case.expected.stdout = Some(trial.answer.clone().into());
        case.expected.typed_at.clone_from(&trial.typed_at);
        case
    }

    pub fn has_group(&self, kind: GroupKind) -> bool {
        self.groups.iter().any(|group| group.kind == kind)
    }

    /// False if the work is only tested and linted, and so needs no `main`.
    pub fn runs_a_program(&self) -> bool {
        self.groups.is_empty() || self.groups.iter().any(|group| group.kind.runs_a_program())
    }

    pub fn group(&self, name: &str) -> Option<&Group> {
        self.groups.iter().find(|group| *group.name == *name)
    }
}

/// None if `group` has none of a template's keys.
fn template_of(group: &Spanned<Group>) -> Result<Option<Template>, Fault> {
    /// Each takes a process, for every student.
    const MOST_TRIALS: usize = 1000;
    let (span, group) = (group.span(), group.get_ref());
    let (input, values, tags) = (
        group.input.as_ref().or(group.typed.as_ref()),
        &group.values,
        &group.tags,
    );
    let cause = if input.is_none() && values.is_empty() && tags.is_empty() {
        return Ok(None);
    } else if group.kind != GroupKind::Generated {
        "has a template, which is for `kind = \"generated\"`"
    } else if group.input.is_some() && group.typed.is_some() {
        "has both `input` and `typed`; keep one"
    } else if values.is_empty() {
        "needs the `values` to draw"
    } else if !group.topics.is_empty() {
        "has a template and `topics`, which are for a generator"
    } else if group.count.is_some_and(|count| count.get() > MOST_TRIALS) {
        &format!("can have a `count` of at most {MOST_TRIALS} trials")
    } else {
        let (args, is_typed) = (&group.args, group.typed.is_some());
        return Template::read(&Keys {
            input,
            is_typed,
            args,
            values,
            tags,
            span,
        })
        .map(Some);
    };
    Err((span, format!("group `{}` {cause}", group.name)))
}

/// What is wrong with `group`, given those before it.
fn group_error(group: &Group, earlier: &[Group]) -> Option<String> {
    let name = &group.name;
    let is_earlier = |name: &str| earlier.iter().any(|group| *group.name == *name);
    let is_generated = matches!(group.kind, GroupKind::Generated | GroupKind::Race);
    let has_args = !group.args.is_empty();
    let is_unscored = group.optional || group.kind == GroupKind::Race;
    let mut needs = group.needs.iter().chain(&group.needs_passed);
    if let Some(need) = needs.find(|need| !is_earlier(need)) {
        let nearest = did_you_mean(need, earlier.iter().map(|group| &*group.name));
        return Some(format!(
            "group `{name}` needs `{need}`, which is no earlier group{nearest}"
        ));
    }
    let cause = if is_earlier(name) {
        "is declared twice"
    } else if group.kind == GroupKind::Race && group.count.is_none() {
        "needs a `count` of inputs to generate"
    } else if !is_generated
        && (group.count.is_some() || (has_args && group.kind != GroupKind::Lint))
    {
        "has `count` or `args`, which are for generated groups"
    } else if is_unscored && group.points > 0 {
        "is optional or a race, so it cannot have points"
    } else {
        return None;
    };
    Some(format!("group `{name}` {cause}"))
}

fn interactor_error(group: &Group, rule: &Compare) -> Option<String> {
    let is_generated = matches!(group.kind, GroupKind::Generated | GroupKind::Race);
    (is_generated && rule.interactor.is_some()).then(|| {
        let name = &group.name;
        format!("group `{name}` is generated, and an `interactor` is only for stored cases")
    })
}

fn topics_error(group: &Group, has_checker: bool) -> Option<String> {
    let topics: Vec<&str> = group.topics.iter().map(|topic| &**topic).collect();
    let twice = (0..topics.len()).find(|&index| topics[..index].contains(&topics[index]));
    let mut masked = group.topic_masks.keys();
    let cause = if let Some(name) = masked.find(|name| !topics.contains(&name.as_str())) {
        let nearest = did_you_mean(name, topics.iter().copied());
        format!("has masks for `{name}`, which is none of its `topics`{nearest}")
    } else if let Some(index) = twice {
        format!("has the topic `{}` twice", topics[index])
    } else if topics.is_empty() {
        return None;
    } else if group.kind != GroupKind::Generated {
        "has `topics`, which are for generated groups".to_owned()
    } else if has_checker && group.is_joined() {
        "has `topics` and a checker, which can judge only a whole run; with no `count`, each trial is one".to_owned()
    } else {
        return None;
    };
    Some(format!("group `{}` {cause}", group.name))
}

fn tests_error(group: &Group, earlier: &[Group], languages: usize) -> Option<String> {
    let (is_tests, has_command) = (group.kind == GroupKind::Tests, group.command.is_some());
    let has_files = !group.files.0.is_empty() || has_command;
    let picks_tests = !group.only.is_empty() || !group.except.is_empty() || group.own_tests;
    let others = earlier.iter().filter(|other| other.hidden != group.hidden);
    let mut others = others.flat_map(|other| &other.files.0);
    let is_test = |file: &&String| Profile::of_file(file).is_some();
    let cause = if !is_tests && (picks_tests || (has_files && group.kind != GroupKind::Lint)) {
        "has keys that are for `kind = \"tests\"`".to_owned()
    } else if is_tests && !has_files && !group.hidden {
        "needs the `files` that hold its tests, or a `command`".to_owned()
    } else if is_tests && !has_command && languages > 1 {
        "has unit tests, so the exercise can take only their language".to_owned()
    } else {
        let file = others.find(|file| is_test(file) && group.files.0.contains(file))?;
        format!("shares {file} between hidden and visible tests; students get all of that file")
    };
    Some(format!("group `{}` {cause}", group.name))
}
