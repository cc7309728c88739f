//! A folder that holds classes, not students: one for each section, or for each exercise.

use itertools::Itertools;

use super::{Request, aplus, blackboard, canvas, gradescope, moodle, plain};
use crate::class::download::Download;
use crate::class::download::hand_in::Stray;
use crate::class::download::item::Item;
use crate::class::people::matching::loosely;
use crate::course::Exercise;
use crate::submission::tree::{Tree, is_archive};

/// Above this many entries, they are taken for students without a look inside.
const MAX_FOLDERS: usize = 40;

/// The students' entries: those in `items`, if the roster shows these to be sections, or else
/// `items` themselves. The error tells what to do about a download that holds several classes.
pub fn flatten<'a>(
    items: Vec<Item<'a>>,
    download: &Download,
    exercise: &Exercise,
    request: &Request,
    strays: &mut Vec<Stray>,
) -> Result<Vec<Item<'a>>, String> {
    let is_listed = |item: &Item| request.listed.contains(&loosely(plain::id(item)));
    let fits = |item: &&Item| plain::fits(item, exercise);
    let outer: Vec<&Item> = items.iter().filter(fits).collect();
    if outer.is_empty() || outer.len() > MAX_FOLDERS || items.iter().any(is_listed) {
        return Ok(items);
    }
    let several = |what: &str| {
        let names = outer.iter().take(3).map(|item| item.name).join(", ");
        let more = if outer.len() > 3 { ", …" } else { "" };
        format!(
            "this seems to hold {what} ({names}{more}); grade each on its own, or add `--layout plain` \
            if each is one student's work"
        )
    };
    if outer
        .iter()
        .all(|item| is_download(item, download, exercise))
    {
        return Err(several("whole downloads from a platform"));
    }

    let work_in = |folder: &&Item<'a>| {
        let mut inside = Item::group(&folder.parts, &mut Vec::new());
        inside.retain(|item| plain::holds_work(item, exercise));
        inside
    };
    let work: Vec<Vec<Item>> = outer.iter().map(work_in).collect();
    let mut ids = work
        .iter()
        .flat_map(|own| own.iter().map(plain::id).unique());
    let has_repeats = !ids.all_unique();
    let listed = work.iter().flatten().filter(|item| is_listed(item));
    if 2 * listed.count() > work.iter().flatten().count() {
        if has_repeats {
            return Err(several(
                "a folder for each exercise, as a student is in two",
            ));
        }
        let unfold = |item: Item<'a>| {
            let mut litter = Vec::new();
            let inside = Item::group(&item.parts, &mut litter);
            // A folder with nobody from the roster in it may be one unlisted student's.
            if !inside.iter().any(is_listed) {
                return vec![item];
            }
            strays.extend(litter);
            inside
        };
        return Ok(items.into_iter().flat_map(unfold).collect());
    }

    // Without a roster, a section is told by its many entries. A student's own folder has few, and
    // their names, such as src or round1, recur in other students' folders.
    let is_section = |items: &Vec<Item>| {
        let bundles = items.iter().filter(|item| plain::is_bundle(item));
        let starts_a_project = |item: &Item| plain::starts_a_project(item.name, exercise);
        (bundles.count() >= 2 || items.len() >= 8) && !items.iter().any(starts_a_project)
    };
    if request.path.is_some() || outer.len() < 2 || !work.iter().all(is_section) {
        Ok(items)
    } else if !has_repeats {
        Err(several(
            "a folder for each section, which a --roster would join",
        ))
    } else if outer.iter().any(|item| item.name == exercise.name) {
        Err(several("a folder for each exercise"))
    } else {
        Ok(items)
    }
}

/// Whether most of the names in a folder or an archive are a platform's.
fn is_download(item: &Item, download: &Download, exercise: &Exercise) -> bool {
    let mut tree = Tree::default();
    let names: Vec<&str> = match item.file() {
        Some(entry) if is_archive(item.name) => {
            // An archive that cannot be read is reported when it is graded.
            let _ = download.visit(entry, |member| tree.add(exercise, item.name, member));
            let inside = tree.files.keys().filter_map(|name| name.split_once('/'));
            inside.map(|(_, name)| name).collect()
        }
        _ => {
            let files = item.parts.iter().filter(|(_, entry)| !entry.is_folder());
            files.map(|(name, _)| *name).collect()
        }
    };
    let patterns = [
        aplus::download::is_named,
        blackboard::is_named,
        canvas::download::is_named,
    ];
    let tops = names.iter().filter_map(|name| name.split('/').next());
    let fitting = tops.filter(|top| patterns.iter().any(|is_named| is_named(top)));
    let is_unmistakable = |name: &&str| {
        name.ends_with(gradescope::download::METADATA) || moodle::download::is_named(name)
    };
    names.iter().any(is_unmistakable) || (names.len() > 1 && 2 * fitting.count() >= names.len())
}
