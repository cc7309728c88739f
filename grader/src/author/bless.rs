//! Finds the stored files that are not what the reference and its variants give today.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use std::{fs, thread};

use super::handout::Prepared;
use super::{catalogue, evidence};
use crate::compare::{self, Masks, dialogue, diff};
use crate::course::cases::{Listing, STDERR, StoredCase, WRITTEN};
use crate::course::config::Group;
use crate::course::dialogue::Dialogue;
use crate::course::mistakes::Evidence;
use crate::course::{Course, Exercise};
use crate::engine::{Checkers, Reference};
use crate::language::libraries;
use crate::model::{
    Case, Collect, Difference, Exit, Failure, Feed, GroupKind, Output, Prompts, Screen,
};
use crate::util::cancel::Cancel;
use crate::util::error::{Error, IoContext, Result};
use crate::util::{files, parallel, text};

/// How often the reference is run again at least. A tossed coin goes unnoticed once in 2^this times.
const RERUNS: usize = 10;
pub const SEEDING: &str = "If it draws random numbers, put a seed in the input and use it: \
    random.seed(n), srand(n), new Random(n).\n\
    A time or a process id can be hidden by `masks`, and a checker can accept many outputs.";

/// A file that is missing or out of date.
pub struct Stale {
    pub path: PathBuf,
    pub contents: Vec<u8>,
    pub change: Change,
}

pub enum Change {
    New,
    Differs(Difference),
    /// The evidence for these mistakes.
    Evidence(Vec<String>),
    Prepared,
}

impl Stale {
    /// None if the file holds `new` already.
    fn new(path: PathBuf, old: Option<&Vec<u8>>, new: &[u8]) -> Option<Self> {
        let change = match old {
            Some(old) => Change::Differs(diff::first_difference(old, new)?.difference?),
            None => Change::New,
        };
        let contents = new.to_vec();
        Some(Self {
            path,
            contents,
            change,
        })
    }

    pub fn write(&self) -> Result<()> {
        files::write_atomically(&self.path, &self.contents)
    }
}

/// The expected outputs of an exercise's stored cases.
pub struct Outputs {
    pub cases: usize,
    pub stale: Vec<Stale>,
    /// The cases that expected nothing yet.
    new: Vec<String>,
    /// Lists `new` while they are written. Without it, a case that a kill left half written would
    /// look finished, since any of its files may be absent on purpose.
    journal: PathBuf,
}

impl Outputs {
    /// It is an error if the reference is refused something, or if its output varies.
    pub fn find(exercise: &Exercise, cancel: &Cancel) -> Result<Self> {
        let journal = exercise.fixtures_folder().join(".blessing");
        let blesser = Blesser {
            exercise,
            reference: Reference::new(exercise),
            checkers: Checkers::default(),
            masks: Masks::new(&exercise.masks, &[]),
            unfinished: fs::read_to_string(&journal).unwrap_or_default(),
        };
        let mut cases = Vec::new();
        for group in exercise
            .groups
            .iter()
            .filter(|own| own.kind == GroupKind::Cases)
        {
            let found = Listing::of_group(exercise, group)?.cases;
            cases.extend(found.into_iter().map(|case| (case, group)));
        }
        let cores = parallel::all_cores();
        let mut changed = parallel::map(&cases, cores, cancel, |(stored, group), cancel| {
            blesser.bless(stored, group, cancel)
        })?;
        changed.retain(|own| !own.stale.is_empty());

        if !changed.is_empty() {
            wait_for_next_second();
        }
        let again: Vec<_> = changed
            .iter()
            .cycle()
            .take(changed.len().max(RERUNS))
            .collect();
        parallel::map(&again, cores, cancel, |own, cancel| {
            blesser.repeat(own, cancel)
        })?;

        let new = changed.iter().filter(|own| own.is_new);
        Ok(Self {
            cases: cases.len(),
            new: new.map(|own| own.case.name.clone()).collect(),
            stale: changed
                .into_iter()
                .flat_map(|own| own.stale)
                .chain(stale_locks(exercise)?)
                .collect(),
            journal,
        })
    }

    pub fn write(&self) -> Result<()> {
        if !self.new.is_empty() {
            files::write_atomically(&self.journal, self.new.join("\n"))?;
        }
        self.stale.iter().try_for_each(Stale::write)?;
        if self.journal.exists() {
            fs::remove_file(&self.journal).cannot("remove", &self.journal)?;
        }
        Ok(())
    }
}

/// `srand(time(NULL))` gives the same numbers until the clock's second changes.
fn wait_for_next_second() {
    let now = SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .unwrap_or_default();
    // `time` reads a coarse clock, which may lag a little.
    thread::sleep(Duration::from_millis((1020 - now.subsec_millis()).into()));
}

struct Blesser<'a> {
    exercise: &'a Exercise,
    reference: Reference,
    checkers: Checkers,
    masks: Masks,
    /// The journal of an earlier run that was cut short.
    unfinished: String,
}

/// A case as it will be once its `stale` files are written.
struct Blessed<'a> {
    case: Case,
    group: &'a Group,
    is_new: bool,
    stale: Vec<Stale>,
}

impl Blesser<'_> {
    /// A file that the reference passes is left alone: it may hold a more exact answer.
    fn bless<'a>(
        &self,
        stored: &StoredCase,
        group: &'a Group,
        cancel: &Cancel,
    ) -> Result<Blessed<'a>> {
        let mut case = stored.read_unblessed(self.exercise, group)?;
        let old = case.expected.clone();
        let is_unfinished = self.unfinished.lines().any(|name| name == case.name);
        // An empty stderr.txt or written file only asks for its contents.
        let mut others = old.stderr.iter().chain(old.written.values());
        let is_new = is_unfinished || (old.stdout.is_none() && others.all(Vec::is_empty));
        // A pair of files has no place for any other.
        let is_new_folder = is_new && stored.path.is_dir();
        let wants_files = is_new_folder || stored.path.join(WRITTEN).is_dir();
        if wants_files && (old.written.is_empty() || is_unfinished) {
            case.input.collect = Collect::Changed;
        }
        let mut stale = Vec::new();
        // What the reference prints there is no answer to store.
        if case.input.feed == Feed::Interactor {
            return Ok(Blessed {
                case,
                group,
                is_new,
                stale,
            });
        }
        let output = self.reference.run(&case, cancel)?;

        let is_stdout_stale = match old.stdout {
            Some(_) => self
                .judge_stdout(&case, &output, &self.masks, cancel)?
                .is_some(),
            None => is_new || old.typed_at.is_some(),
        };
        if is_stdout_stale {
            stale.extend(self.renew_stdout(&mut case, &output, stored.output_file()?)?);
        }
        let is_stderr_stale = match &old.stderr {
            Some(old) => self
                .masks
                .compare(old, &output.stderr, &case.compare)
                .is_some(),
            None => is_new_folder && old.exit != Exit::Zero && !output.stderr.is_empty(),
        };
        if is_stderr_stale {
            let new = case
                .expected
                .stderr
                .insert(self.masks.apply(&output.stderr));
            stale.extend(Stale::new(
                stored.path.join(STDERR),
                old.stderr.as_ref(),
                new,
            ));
        }
        for name in old
            .written
            .keys()
            .chain(output.written.keys())
            .collect::<BTreeSet<_>>()
        {
            let (path, old) = (stored.path.join(WRITTEN).join(name), old.written.get(name));
            let Some(Ok(new)) = output.written.get(name) else {
                return Err(Error::in_file(
                    &path,
                    None,
                    "the reference leaves no such file",
                ));
            };
            if old.is_none_or(|old| {
                compare::compare_file(old, new, &self.masks, &case.compare).is_some()
            }) {
                let new = if compare::is_text(new) {
                    self.masks.apply(new)
                } else {
                    new.clone()
                };
                stale.extend(Stale::new(path, old, &new));
                case.expected.written.insert(name.clone(), new);
            }
        }
        Ok(Blessed {
            case,
            group,
            is_new,
            stale,
        })
    }

    /// Makes `case` expect the standard output in `output`, which is stored at `path`.
    fn renew_stdout(
        &self,
        case: &mut Case,
        output: &Output,
        path: PathBuf,
    ) -> Result<Option<Stale>> {
        let refusal = |cause| Err(Error::in_file(&path, None, cause));
        let stdin = &case.input.stdin;
        if case.input.feed == Feed::Terminal && output.asked.is_none() {
            return refusal(
                "it can be written only on Linux, where the grader sees when a program reads",
            );
        } else if let Some(asked) = case.expected.typed_at.as_ref().and(output.asked.as_ref()) {
            let mut screen = Screen::new(&output.stdout, asked, stdin);
            for piece in &mut screen.printed {
                *piece = self.masks.apply(piece);
            }
            return renew_dialogue(case, &screen, &path);
        } else if dialogue::is_transcript(case.expected.stdout(), &output.stdout, stdin) {
            return refusal(
                "this is a copy of the screen: it has the typed input, which the reference does \
                not print\nRename it to dialogue.txt, put what is typed in [[double brackets]], \
                and delete input.txt",
            );
        }
        let new = self.masks.apply(&output.answers());
        let old = case.expected.stdout.replace(new.clone());
        Ok(Stale::new(path, old.as_ref(), &new))
    }

    /// It is an error unless the reference passes what it has just given.
    fn repeat(&self, Blessed { case, group, .. }: &Blessed, cancel: &Cancel) -> Result<()> {
        let (output, masks) = (
            self.reference.run(case, cancel)?,
            Masks::new(&self.exercise.masks, &group.masks),
        );
        let stdout = self.judge_stdout(case, &output, &masks, cancel)?;
        let Some(failure) = compare::check(case, &output, &masks, stdout) else {
            return Ok(());
        };
        let (name, summary) = (&self.exercise.name, &failure.summary);
        Err(Error::new(match &case.compare.checker {
            Some(checker) => format!(
                "{checker} rejects the reference of `{name}` on {}: {summary}",
                case.name
            ),
            None => format!(
                "the output of the reference of `{name}` varies from run to run on {}: {summary}\n\
                {SEEDING}",
                case.name
            ),
        }))
    }

    fn judge_stdout(
        &self,
        case: &Case,
        output: &Output,
        masks: &Masks,
        cancel: &Cancel,
    ) -> Result<Option<Failure>> {
        match self.checkers.of(self.exercise, case, cancel)? {
            Some(checker) if case.compare.prompts == Prompts::Any => {
                Ok(compare::program::ask(&checker, case, &output.answers(), cancel)?.wrong)
            }
            Some(checker) => {
                Ok(compare::program::ask(&checker, case, &output.stdout, cancel)?.wrong)
            }
            // With the reference's prompts in output.txt, no others would pass.
            None if case.expected.typed_at.is_none() && output.asked.is_some() => {
                Ok(compare::stdout(case, &output.answers(), masks))
            }
            None => Ok(dialogue::wrong(case, output, &output.stdout, masks)),
        }
    }
}

fn renew_dialogue(case: &mut Case, screen: &Screen, path: &Path) -> Result<Option<Stale>> {
    let drawn = screen.draw();
    let dialogue = Dialogue::parse(&drawn, path)?;
    let unread = text::lines(&case.input.stdin).count() - screen.typed.len();
    let obstacle = if unread > 0 {
        let lines = text::count(unread, "typed line");
        format!("the reference ends without asking for the last {lines}")
    } else if dialogue.stdin != case.input.stdin {
        "a prompt that ends in \\ or [ cannot be written here; use input.txt".to_owned()
    } else if dialogue.stdout.trim_ascii().is_empty() {
        "the reference prints nothing; use input.txt".to_owned()
    } else {
        case.expected.stdout = Some(dialogue.stdout);
        case.expected.typed_at = Some(dialogue.typed_at);
        let old = text::decode(&files::read(path)?);
        return Ok(Stale::new(path.to_owned(), Some(&old), &drawn));
    };
    Err(Error::in_file(path, None, obstacle))
}

/// The files that lock the versions of the exercise's libraries, if they are stale.
pub fn stale_locks(exercise: &Exercise) -> Result<Vec<Stale>> {
    let stale = |(name, new): (String, Vec<u8>)| {
        let path = exercise.root.join(name);
        let old = fs::read(&path).ok();
        Stale::new(path, old.as_ref(), &new)
    };
    Ok(libraries::locks(exercise, true)?
        .into_iter()
        .filter_map(stale)
        .collect())
}

/// mistakes.json, if it is stale. The outputs must be up to date, or the evidence means nothing.
pub fn stale_evidence(exercise: &Exercise, cancel: &Cancel) -> Result<Option<Stale>> {
    let fresh = evidence::gather(exercise, &catalogue::read(exercise)?, cancel)?;
    let stored = match Evidence::load(exercise) {
        Ok(stored) if stored == fresh => return Ok(None),
        other => other.unwrap_or_default(),
    };
    let changed = fresh.iter().filter(|new| !stored.contains(new));
    let gone = stored
        .iter()
        .filter(|old| fresh.iter().all(|new| new.name != old.name));
    let names = changed.chain(gone).map(|own| own.name.clone()).collect();
    Ok(Some(Stale {
        path: Evidence::path(exercise),
        contents: Evidence::to_json(fresh).into_bytes(),
        change: Change::Evidence(names),
    }))
}

/// What is stored for `init`, if it is stale. A course asks for it by having the file, even empty.
pub fn stale_prepared(
    course: &Course,
    exercise: &Exercise,
    cancel: &Cancel,
) -> Result<Option<Stale>> {
    let path = Prepared::path(exercise);
    if !path.exists() {
        return Ok(None);
    }
    let fresh = Prepared::make(course, exercise, cancel)?;
    let is_stale = Prepared::stored(course, exercise)?.as_ref() != Some(&fresh);
    Ok(is_stale.then(|| Stale {
        path,
        contents: fresh.to_bytes(),
        change: Change::Prepared,
    }))
}
