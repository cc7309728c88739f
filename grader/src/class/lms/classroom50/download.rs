//! A folder of cloned repositories.

use std::collections::HashSet;

use itertools::Itertools;

use crate::class::lms::Request;
use crate::class::people::matching::loosely;

/// Clones are named `CLASSROOM-ASSIGNMENT-USER`, and each part may have hyphens of its own. So the
/// roster tells where the user's name starts. Gives the assignment's prefix, and those of others.
pub fn clone_prefix<'a>(
    names: &HashSet<&'a str>,
    request: &Request,
) -> Result<(&'a str, Vec<&'a str>), String> {
    let is_listed = |id: &str| request.listed.contains(&loosely(id));
    let prefix = |name: &&'a str| {
        let mut ends = name.match_indices('-').map(|(at, _)| at + 1);
        Some(&name[..ends.find(|&end| is_listed(&name[end..]))?])
    };
    let unlisted = names.iter().filter(|name| !is_listed(name));
    let uses = unlisted.filter_map(prefix).counts();
    let extends_another = |own: &str| {
        uses.keys()
            .any(|other| *other != own && own.starts_with(other))
    };
    let most = uses.values().copied().max().unwrap_or(0);
    let is_real = |own: &str, count: usize| {
        let mut rests = names.iter().filter_map(|name| name.strip_prefix(own));
        // `mary-ann` is not a clone of the user `ann`, nor `team-1` of the user `1`. So a prefix needs
        // two uses or two hyphens, and something other than small numbers after it.
        (count > 1 || own.matches('-').count() > 1)
            && (!extends_another(own) || 2 * count > most)
            && rests.any(|rest| rest.parse::<u8>().is_err())
    };
    let is_usual = 2 * uses.values().sum::<usize>() > names.len();
    let are_clones = is_usual || !names.iter().any(|name| is_listed(name));
    let prefixes = uses.keys().copied().sorted();
    let mut prefixes: Vec<&str> = prefixes
        .filter(|own| are_clones && is_real(own, uses[own]))
        .collect();
    let ending = request.assignment.map(|name| format!("-{name}-"));
    let is_chosen = |own: &&str| ending.iter().any(|end| format!("-{own}").ends_with(end));
    let asked_for: Vec<&str> = prefixes.iter().copied().filter(is_chosen).collect();
    match (&asked_for[..], &prefixes[..]) {
        (_, []) => Ok(("", Vec::new())),
        (&[chosen], _) | (_, &[chosen]) => {
            prefixes.retain(|other| *other != chosen);
            Ok((chosen, prefixes))
        }
        _ => Err(format!(
            "this holds clones of several assignments; choose one with --assignment: {}",
            prefixes
                .iter()
                .map(|own| own.trim_end_matches('-'))
                .join(", ")
        )),
    }
}
