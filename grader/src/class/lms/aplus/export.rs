//! A+, whose MOOC-Grader runs a container and posts what it leaves in /feedback.
//!
//! The image holds no course, so it may be published. Nor does /exercise, which every user in the
//! container can read: the course is mounted apart, below a folder that only root can enter.

use std::path::Path;

use askama::Template;

use crate::model::Visible;
use crate::platform::{Bundle, Export, Request, filled, named, quoted};
use crate::render::html;
use crate::util::files::{self, Files};
use crate::util::invocation::quote;

#[derive(Template)]
#[template(path = "export/aplus/config.yaml", escape = "none")]
struct Config<'a> {
    bundle: &'a Bundle,
    image: &'a str,
    /// The export's path in the A+ course, with its last `/`.
    place: &'a str,
}

#[derive(Template)]
#[template(path = "export/aplus/run.sh", escape = "none")]
struct Run<'a> {
    bundle: &'a Bundle,
}

const DOCKERFILE: &[u8] = include_bytes!("../../../../templates/export/aplus/Dockerfile");

pub fn export(bundle: &Bundle, request: &Request) -> Export {
    let (name, out) = (&bundle.exercise.name, &request.out);
    let placeholder = format!("ACCOUNT/grade-{name}:1");
    let image = request.image.as_ref().unwrap_or(&placeholder);
    let found = place_in_course(out);
    let place = &found.clone().unwrap_or(format!("exercises/{name}/"));

    let config = Config {
        bundle,
        image,
        place,
    };
    let mut files = named([
        ("config.yaml", filled(&config)),
        ("exercise/run.sh", filled(&Run { bundle })),
        ("private/course.tar.gz", bundle.course.clone()),
        ("image/Dockerfile", DOCKERFILE.into()),
    ]);
    let tools = bundle.tools().into_iter();
    files.extend(tools.map(|(name, bytes)| (format!("image/{name}"), bytes)));

    let context = quote(&files::shown(&out.join("image")));
    let steps = [
        request.image.is_none().then(|| {
            "Put your registry account for ACCOUNT, below and in config.yaml; --image does both.".to_owned()
        }),
        Some(format!(
            "Build and push the image, which holds nothing of the course:\n\
             docker build --platform linux/amd64 --tag {image} {context}\n\
             docker push {image}"
        )),
        found.is_none().then(|| {
            format!("Move the folder to {place} in your A+ course, where config.yaml expects it.")
        }),
        Some(format!(
            "Name {place}config.yaml as an exercise's `config`, and commit the folder.\n\
             In a hand-written index.yaml, give the exercise these lines too, or private/ is not sent:\n\
             {}",
            files_to_send(place)
        )),
        bundle.has_reference.then(|| {
            "Keep that repository from students: private/ holds the references and hidden cases.".to_owned()
        }),
    ];
    Export {
        folder: out.clone(),
        files,
        steps: steps.into_iter().flatten().collect(),
    }
}

/// By default A+'s Git Manager sends the grader only the folder in `mount`. This list replaces that
/// default, so it names both folders.
fn files_to_send(place: &str) -> String {
    let lines = ["exercise", "private"].map(|folder| {
        let path = quoted(format!("{place}{folder}"));
        format!("\n    {path}: {path}")
    });
    format!("configure:\n  files:{}", lines.concat())
}

/// Where `out` lies in the A+ course around it, if there is one.
fn place_in_course(out: &Path) -> Option<String> {
    let signs = ["index.yaml", "index.json", "index.rst", "apps.meta"];
    let is_course = |folder: &&Path| signs.iter().any(|sign| folder.join(sign).is_file());
    let inside = out.strip_prefix(out.ancestors().find(is_course)?).ok()?;
    let parts = inside.iter().map(|part| part.display().to_string() + "/");
    Some(parts.collect())
}

/// Every file that any language asks for.
fn uploads(bundle: &Bundle) -> impl Iterator<Item = &String> {
    let languages = bundle.exercise.languages.iter();
    languages.flat_map(crate::course::language::Language::files)
}

pub fn results(report: &Visible) -> Files {
    let exercise = &report.exercises[0];
    let points = format!("{}/{}\n", exercise.score.unwrap_or(0), exercise.max_score);
    named([
        ("out", html::fragment(report).into()),
        ("points", points.into()),
    ])
}
