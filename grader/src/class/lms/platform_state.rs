//! What a download tells of the platform's side, kept with the results for the import file.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::{Contents, Layout};
use crate::class::download::hand_in::HandIn;
use crate::class::people::students::Student;

#[derive(Default, Serialize, Deserialize)]
pub struct PlatformState {
    /// The exercise's id in A+, if the download tells it.
    pub exercise_id: Option<u64>,
    /// The most points that A+ has given each student, by their id.
    pub points: BTreeMap<String, u32>,
    /// The ids that come from the roster alone, and may be of a kind that the platform does not use.
    pub unconfirmed: BTreeSet<String>,
    /// The name in the feedback zip for each hand-in, by its label.
    #[serde(default)]
    pub addresses: BTreeMap<String, String>,
    /// How often aplus.json has changed in this folder of results.
    pub revision: u32,
}

impl PlatformState {
    pub fn new(contents: &Contents, students: &[Student]) -> Self {
        let downloaded: HashSet<&str> = contents.people().map(|person| &*person.id).collect();
        let is_downloaded = |student: &&Student| downloaded.contains(&*student.id);
        let needs_proof = match contents.layout {
            Layout::Aplus => true,
            // Canvas names just one member of a group, so one id in common confirms the whole roster's.
            Layout::Canvas => students.iter().filter(is_downloaded).all(|s| s.is_unlisted),
            _ => false,
        };
        let unconfirmed = students
            .iter()
            .filter(|s| (needs_proof || s.member.lacks_account) && !is_downloaded(s));
        let most = |student: &Student| {
            let attempts = student.attempts.iter();
            let points = attempts.filter_map(|&at| contents.hand_ins[at].points);
            Some((student.id.clone(), points.max()?))
        };
        Self {
            exercise_id: contents.exercise_id,
            points: students.iter().filter_map(most).collect(),
            unconfirmed: unconfirmed.map(|student| student.id.clone()).collect(),
            addresses: addresses(contents, students),
            revision: 0,
        }
    }
}

/// An older Moodle takes a group's number for a participant's, and would give them the group's page.
fn addresses(contents: &Contents, students: &[Student]) -> BTreeMap<String, String> {
    let by_id: HashMap<&str, &Student> = students.iter().map(|own| (&*own.id, own)).collect();
    let entry = |(index, hand_in): (usize, &HandIn)| {
        let namesake = by_id.get(&*hand_in.people.first()?.id);
        let is_safe = namesake.is_none_or(|student| student.attempts.contains(&index));
        Some((
            hand_in.label.clone(),
            hand_in.address.clone().filter(|_| is_safe)?,
        ))
    };
    contents
        .hand_ins
        .iter()
        .enumerate()
        .filter_map(entry)
        .collect()
}
