//! GitHub and GitLab, which grade each push to a student's repository, for the student to see.

use std::path::Path;

use askama::Template;

use super::{Bundle, Export, filled};
use crate::submission::tree::extension;

#[derive(Template)]
#[template(path = "export/github.yml", escape = "none")]
struct Workflow<'a> {
    bundle: &'a Bundle,
}

#[derive(Template)]
#[template(path = "export/gitlab.yml", escape = "none")]
struct Pipeline<'a> {
    bundle: &'a Bundle,
}

const COMMIT: &str = "Commit the files to the repository that students start from.\n\
    They hold no reference, seed or hidden case.";

pub fn github(bundle: &Bundle, out: &Path) -> Export {
    let (root, chosen) = split(out, ".github");
    let usual = format!(".github/workflows/grade-{}.yml", bundle.exercise.name);
    let name = chosen.unwrap_or(usual);
    let is_astray = !name.starts_with(".github/workflows/");
    let step =
        is_astray.then(|| format!("Move {name} into .github/workflows/, or it will not run."));
    let workflow = (name, filled(&Workflow { bundle }));
    export(bundle, root, ".github", workflow, step)
}

pub fn gitlab(bundle: &Bundle, out: &Path) -> Export {
    const USUAL: &str = ".gitlab-ci.yml";
    let (root, chosen) = split(out, ".gitlab");
    let name = chosen.unwrap_or(USUAL.to_owned());
    let step = (name != USUAL).then(|| format!("List {name} under `include` in {USUAL}."));
    let pipeline = (name, filled(&Pipeline { bundle }));
    export(bundle, root, ".gitlab", pipeline, step)
}

/// The repository that `out` is or is in, and the name in it of the workflow, if `out` gives one.
fn split<'a>(out: &'a Path, host_folder: &str) -> (&'a Path, Option<String>) {
    let is_file = ["yml", "yaml"].contains(&extension(&out.to_string_lossy()).as_str());
    let inner = out.ancestors().find(|step| step.ends_with(host_folder));
    let above = inner.or(is_file.then_some(out)).and_then(Path::parent);
    let root = above.unwrap_or(out);
    let name = out.strip_prefix(root).ok().filter(|_| is_file);
    let name = name.map(|name| name.to_string_lossy().replace('\\', "/"));
    (root, name)
}

fn export(
    bundle: &Bundle,
    root: &Path,
    host_folder: &str,
    workflow: (String, Vec<u8>),
    first_step: Option<String>,
) -> Export {
    let name = &bundle.exercise.name;
    let place = |(file, bytes)| (format!("{host_folder}/grader/{name}/{file}"), bytes);
    let files = bundle.files().into_iter().map(place);
    Export {
        folder: root.to_owned(),
        files: files.chain([workflow]).collect(),
        steps: first_step.into_iter().chain([COMMIT.to_owned()]).collect(),
    }
}
