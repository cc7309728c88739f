//! The paths of handed-in files, which have `/` on every system.

use std::cmp::Reverse;

/// Whether `tail` is the last whole parts of `path`.
pub fn ends_in(path: &str, tail: &str) -> bool {
    path.strip_suffix(tail)
        .is_some_and(|head| head.is_empty() || head.ends_with('/'))
}

pub fn file_name(path: &str) -> &str {
    &path[folder_of(path).len()..]
}

/// The file's name without its extension.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// With its last `/`, or empty.
pub fn folder_of(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
}

/// The deepest folder that holds both, as [`folder_of`] writes it.
pub fn common_folder<'a>(path: &'a str, other: &str) -> &'a str {
    let folders = path.rmatch_indices('/').map(|(slash, _)| &path[..=slash]);
    folders
        .into_iter()
        .find(|folder| other.starts_with(folder))
        .unwrap_or("")
}

/// `path` without `.` and `..`. None if it leads out of the top folder.
pub fn normalised(path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// Of the `paths` that end in `tail`, in any letter case, the one that lies nearest to `from`.
pub fn nearest<'a>(
    paths: impl IntoIterator<Item = &'a str>,
    tail: &str,
    from: &str,
) -> Option<&'a str> {
    let fits = |path: &&str| {
        let end = path
            .len()
            .checked_sub(tail.len())
            .and_then(|at| path.get(at..));
        end.is_some_and(|end| end.eq_ignore_ascii_case(tail) && ends_in(path, end))
    };
    let distance = |path: &&str| {
        (
            Reverse(common_folder(path, from).len()),
            path.len(),
            !path.ends_with(tail),
        )
    };
    paths.into_iter().filter(fits).min_by_key(distance)
}

/// Whether a build's folder can take this path. No folder in it may have a dot, so that it cannot
/// clash with a file, or with the grader's own grader.d/.
pub fn can_be_written(path: &str) -> bool {
    let is_plain = |part: &str| {
        (1..=200).contains(&part.len()) && !part.contains(|c: char| c.is_control() || c == ':')
    };
    path.len() <= 1000 && path.split('/').all(is_plain) && !folder_of(path).contains('.')
}

/// Those of `names` that are `better`, or all of them if none is.
pub fn prefer(mut names: Vec<&str>, better: impl Fn(&str) -> bool) -> Vec<&str> {
    if names.iter().any(|name| better(name)) {
        names.retain(|name| better(name));
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_file_wins_in_any_letter_case() {
        let paths = ["old/a.h", "hw/include/A.h", "hw/src/data.h"];
        assert_eq!(nearest(paths, "a.h", "hw/src/main.c"), Some(paths[1]));
        assert_eq!(nearest(paths, "ta.h", "hw/src/main.c"), None);
    }

    #[test]
    fn a_path_that_leads_out_has_no_normal_form() {
        assert_eq!(normalised("./src/../a.h").as_deref(), Some("a.h"));
        assert_eq!(normalised("src/../../a.h"), None);
    }
}
