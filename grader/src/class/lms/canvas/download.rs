//! Canvas: `<name>[_LATE]_<user>_<attachment>_<file>`, all in one folder.

use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::{Captures, Regex};

use crate::class::dates::LateMark;
use crate::class::download::hand_in::{HandIn, Person};
use crate::class::download::item::Item;
use crate::util::text::regex;

/// A group's name may end in a number, and a file's may start with one. So `a_1_2_3_lib.rs` has two
/// readings: the first pattern gives user 1, and the second user 2 of the group `a_1`.
static READINGS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    let file = r"(?:(?<attachment>\d+)_(?<file>.+)|(?<typed>text\.html|link\.html))";
    // Under anonymous grading there is no name, and `anon_…` stands for the user.
    let anonymous = r"(?<anon_late>LATE_)?(?<anon>anon_[[:alnum:]]{5})";
    [".*?", r".*?_\d+"].map(|name| {
        let named = format!(r"(?<name>{name})_(?<late>LATE_)?(?<id>\d+)");
        let pattern = format!("(?s)^(?<owner>{anonymous}|{named})_{file}$");
        regex(&pattern)
    })
});

/// What Canvas adds to a name that the student has used before.
static REPEAT: LazyLock<Regex> = LazyLock::new(|| {
    let uuid = "[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}";
    regex(&format!(r"(?:-{uuid}|-\d+)+(\.[^.]+)$"))
});

/// One reading of a file's name.
struct Upload<'a> {
    owner: &'a str,
    name: &'a str,
    id: &'a str,
    late: LateMark,
    /// None for text or a link that was typed into Canvas.
    attachment: Option<u64>,
    file: String,
}

pub fn is_named(name: &str) -> bool {
    READINGS[0].is_match(name)
}

/// `listed` has the ids on the roster.
pub fn read<'a>(items: &[Item<'a>], listed: &HashSet<String>) -> Vec<HandIn<'a>> {
    let readings = items
        .iter()
        .filter_map(|item| Some((item, readings(item.name)?)));
    let readings: Vec<_> = readings.collect();
    let certain = readings.iter().filter(|(_, (_, other))| other.is_none());
    let certain: Vec<&Upload> = certain.map(|(_, (upload, _))| upload).collect();
    let owners: HashSet<&str> = certain.iter().map(|upload| upload.owner).collect();
    let attachments = certain.iter().filter_map(|one| one.attachment);
    let attachments: Vec<u64> = attachments.sorted().collect();
    // Canvas numbers attachments in order, so those of one assignment lie close together.
    let usual = attachments.get(attachments.len() / 2).copied();
    let evidence = |upload: &Upload| {
        let is_near = |(own, usual): (u64, u64)| own.abs_diff(usual) <= usual / 10;
        let is_known = listed.contains(upload.id) || owners.contains(upload.owner);
        (is_known, upload.attachment.zip(usual).is_some_and(is_near))
    };

    let mut by_id: BTreeMap<&str, (Vec<_>, Option<String>)> = BTreeMap::new();
    for (item, (first, second)) in readings {
        let rank = |one: &Upload| (evidence(one), one.attachment.unwrap_or(u64::MAX));
        let (upload, rival) = match second {
            Some(second) if rank(&second) >= rank(&first) => (second, Some(first)),
            second => (first, second),
        };
        let (uploads, doubt) = by_id.entry(upload.id).or_default();
        if let Some(rival) = rival.filter(|rival| evidence(rival) == evidence(&upload)) {
            *doubt = Some(format!(
                "{} could also be the work of user {}; give the gradebook's export as --roster",
                item.name, rival.id
            ));
        }
        uploads.push((item, upload));
    }
    let hand_ins = by_id.into_values();
    hand_ins
        .map(|(uploads, doubt)| hand_in(&uploads, doubt))
        .collect()
}

fn hand_in<'a>(uploads: &[(&Item<'a>, Upload)], doubt: Option<String>) -> HandIn<'a> {
    let uses = uploads.iter().counts_by(|(_, upload)| &upload.file);
    let mut files = Vec::new();
    for (item, upload) in uploads {
        // lib.rs and lib-1.rs both become lib.rs. Each gets a folder, so that neither hides the other.
        let path = match uses[&upload.file] {
            1 => upload.file.clone(),
            _ => format!("{}/{}", upload.attachment.unwrap_or(0), upload.file),
        };
        files.extend(item.files(&path));
    }
    let first = &uploads[0].1;
    let other = uploads.iter().find(|(_, other)| other.owner != first.owner);
    let one = first.owner;
    let mixed =
        other.map(|(_, two)| format!("the files of {one} and {} were graded as one", two.owner));
    // An anonymous id must stand first. Else Canvas takes the first two numbers, wherever they are.
    let lead = if first.id.starts_with("anon_") {
        ""
    } else {
        "feedback_"
    };
    let attachment = uploads.iter().find_map(|(_, upload)| upload.attachment);
    HandIn {
        address: attachment.map(|number| format!("{lead}{}_{number}_feedback.html", first.id)),
        label: first.owner.to_owned(),
        people: vec![Person::new(first.id, first.name)],
        late: first.late,
        doubt: doubt.or(mixed),
        files,
        ..HandIn::default()
    }
}

fn readings(name: &str) -> Option<(Upload<'_>, Option<Upload<'_>>)> {
    let [first, second] = READINGS.each_ref().map(|pattern| pattern.captures(name));
    let (first, second) = (Upload::new(&first?), second.as_ref().map(Upload::new));
    // Canvas leaves no `_N_` inside a name, so only the very next number can be the user's.
    let shifted = format!("{}_{}", first.name, first.id);
    let second = second.filter(|second| first.late != LateMark::Late && second.name == shifted);
    Some((first, second))
}

impl<'a> Upload<'a> {
    fn new(parts: &Captures<'a>) -> Self {
        let part = |name: &str| parts.name(name).map(|found| found.as_str());
        let late = part("late").or(part("anon_late"));
        let file = part("file").or(part("typed")).unwrap_or_default();
        Self {
            owner: part("owner").unwrap_or_default(),
            name: part("name").unwrap_or_default(),
            id: part("id").or(part("anon")).unwrap_or_default(),
            late: late.map_or(LateMark::OnTime, |_| LateMark::Late),
            attachment: part("attachment").and_then(|number| number.parse().ok()),
            file: REPEAT.replace(file, "$1").into_owned(),
        }
    }
}
