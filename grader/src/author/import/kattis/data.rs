//! Reads a package's tree of test data.

use std::path::PathBuf;

use yaml_rust2::Yaml;

use super::package::{self, Package, scalar, words};
use crate::model::Scoring;
use crate::util::error::Result;
use crate::util::files::Files;
use crate::util::text;

const LEGACY_SETTINGS: &str = "testdata.yaml";
const SETTINGS: &str = "test_group.yaml";

pub struct Group {
    /// Its folder below data/, such as `secret/small`.
    pub path: String,
    pub score: f64,
    pub scoring: Scoring,
    /// The folders of the groups that must be passed first.
    pub needs: Vec<String>,
    pub cases: Vec<Case>,
}

pub struct Case {
    /// Its path below data/, without `.in`.
    pub path: String,
    pub input: PathBuf,
    pub answer: PathBuf,
    pub files: Files,
    pub args: Vec<String>,
    pub validator_args: Vec<String>,
    pub hint: Option<String>,
    /// The most that the validator can give it, if the validator scores it.
    pub max_score: Option<f64>,
}

/// A folder of test data.
pub struct Node {
    pub path: String,
    /// Its own settings, and then those of each folder above.
    pub settings: Vec<Yaml>,
    pub has_settings: bool,
    pub cases: Vec<Case>,
    pub children: Vec<Node>,
}

/// The samples, the secret cases, and the settings of data/ itself.
pub fn read(package: &Package) -> Result<(Node, Node, Yaml)> {
    let (top, mut bytes) = ([package.yaml(&format!("data/{LEGACY_SETTINGS}"))?], 0);
    let sample = Node::read(package, "sample", &top, &mut bytes)?;
    let secret = Node::read(package, "secret", &top, &mut bytes)?;
    let [top] = top;
    Ok((sample, secret, top))
}

impl Node {
    fn read(package: &Package, path: &str, above: &[Yaml], bytes: &mut u64) -> Result<Self> {
        let folder = format!("data/{path}");
        let has_settings = package.find(&format!("{folder}/{SETTINGS}"))?.is_some();
        let file = if has_settings {
            SETTINGS
        } else {
            LEGACY_SETTINGS
        };
        let mut node = Self {
            path: path.to_owned(),
            settings: [&[package.yaml(&format!("{folder}/{file}"))?], above].concat(),
            has_settings,
            cases: Vec::new(),
            children: Vec::new(),
        };
        if node
            .text("grading")
            .is_some_and(|grading| grading != "default")
        {
            return Err(package.refusal(&folder, "a group with a custom grader"));
        } else if !node.settings[0]["static_validation_score"].is_badvalue() {
            return Err(package.refusal(&folder, "a group with a static validator"));
        }
        for name in package.list(&folder)? {
            let inner = format!("{path}/{name}");
            if let Some(stem) = inner.strip_suffix(".in") {
                let case = node.case(package, stem)?;
                *bytes += package::size(&case.input) + package::size(&case.answer);
                if *bytes > package::MAX_BYTES {
                    return Err(package.error("data", "there is more than 2 GiB of test data"));
                }
                node.cases.push(case);
            } else if let Some(stem) = inner.strip_suffix(".ans") {
                needed(package, &format!("data/{stem}.in"))?;
            } else if inner.strip_suffix(".files").is_none()
                && package.is_folder(&format!("data/{inner}"))?
            {
                node.children
                    .push(Self::read(package, &inner, &node.settings, bytes)?);
            }
        }
        Ok(node)
    }

    fn case(&self, package: &Package, path: &str) -> Result<Case> {
        let part = |extension: &str| format!("data/{path}.{extension}");
        let own = package.yaml(&part("yaml"))?;
        let list = |key: &str| words(&own[key]).or_else(|| self.words(key));
        let hint = package.read(&part("hint"))?;
        let hint = hint.map(|bytes| text::decode_to_string(&bytes));
        Ok(Case {
            path: path.to_owned(),
            input: needed(package, &part("in"))?,
            answer: needed(package, &part("ans"))?,
            files: package.read_all(&part("files"))?,
            args: list("args").unwrap_or_default(),
            validator_args: list("output_validator_args")
                .or_else(|| list("output_validator_flags"))
                .unwrap_or_default(),
            hint: scalar(&own["hint"])
                .or(hint)
                .map(|hint| hint.trim().to_owned()),
            max_score: None,
        })
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.settings.iter().find_map(|own| scalar(&own[key]))
    }

    pub fn words(&self, key: &str) -> Option<Vec<String>> {
        self.settings.iter().find_map(|own| words(&own[key]))
    }

    /// One group of all the cases here and below.
    pub fn whole(self, score: f64, scoring: Scoring) -> Group {
        let mut cases = self.cases;
        for child in self.children {
            cases.extend(child.whole(score, scoring).cases);
        }
        let (path, needs) = (self.path, Vec::new());
        Group {
            path,
            score,
            scoring,
            needs,
            cases,
        }
    }
}

fn needed(package: &Package, name: &str) -> Result<PathBuf> {
    let real = package.find(name)?.filter(|real| real.is_file());
    real.ok_or_else(|| package.error(name, "this half of a case is missing"))
}

/// Whole points in proportion to `scores` that add up to 100. The largest remainders are rounded up.
pub fn points(scores: &[f64]) -> Vec<u16> {
    let total: f64 = scores.iter().sum();
    let mut points = vec![0_u16; scores.len()];
    for _ in 0..100 {
        let owed = |&index: &usize| 100.0 * scores[index] / total - f64::from(points[index]);
        let most = (0..scores.len())
            .rev()
            .max_by(|a, b| owed(a).total_cmp(&owed(b)));
        points[most.unwrap_or(0)] += 1;
    }
    points
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_keep_their_proportions_and_add_up_to_100() {
        assert_eq!(points(&[0.0, 19.0, 81.0]), [0, 19, 81]);
        assert_eq!(points(&[1.0, 1.0, 1.0]), [34, 33, 33]);
        assert_eq!(points(&[0.0, 1.0, 4.0]), [0, 20, 80]);
    }
}
