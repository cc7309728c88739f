//! Turns a package's tree of test data into a flat list of groups, each with its score.

use std::path::PathBuf;

use yaml_rust2::Yaml;

use super::package::{self, Package, number, scalar, words};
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
}

/// A folder of test data.
struct Node {
    path: String,
    /// Its own settings, and then those of each folder above.
    settings: Vec<Yaml>,
    has_settings: bool,
    cases: Vec<Case>,
    children: Vec<Node>,
}

/// The samples, if there are any, and then the secret groups.
pub fn groups(package: &Package, is_scored: bool) -> Result<Vec<Group>> {
    let (top, mut bytes) = ([package.yaml(&format!("data/{LEGACY_SETTINGS}"))?], 0);
    let sample = Node::read(package, "sample", &top, &mut bytes)?;
    let secret = Node::read(package, "secret", &top, &mut bytes)?;
    let mut groups = vec![sample.whole(0.0, Scoring::Share)];
    if !is_scored {
        let needs = vec!["sample".to_owned()];
        groups.push(Group {
            needs,
            ..secret.whole(100.0, Scoring::All)
        });
    } else if package.is_legacy() || secret.has_legacy_settings() {
        groups.extend(secret.legacy_groups(package)?);
    } else {
        groups.extend(secret.current_groups(package)?);
    }
    groups.retain(|group| !group.cases.is_empty());
    if groups.iter().all(|group| group.score <= 0.0) {
        return Err(package.error("data/secret", "there is no case here that is worth points"));
    }
    Ok(groups)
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
        })
    }

    fn text(&self, key: &str) -> Option<String> {
        self.settings.iter().find_map(|own| scalar(&own[key]))
    }

    fn words(&self, key: &str) -> Option<Vec<String>> {
        self.settings.iter().find_map(|own| words(&own[key]))
    }

    /// One group of all the cases here and below.
    fn whole(self, score: f64, scoring: Scoring) -> Group {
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

    /// Drafts of the newer format still scored by testdata.yaml.
    fn has_legacy_settings(&self) -> bool {
        let mut nodes = self.children.iter().chain([self]);
        nodes.any(|node| !node.has_settings && node.settings[0].as_hash().is_some())
    }

    fn legacy_groups(mut self, package: &Package) -> Result<Vec<Group>> {
        let refusal = |what| Err(package.refusal(&format!("data/{}", self.path), what));
        let score = |key| self.text(key).and_then(|text| text.parse::<f64>().ok());
        let flags = self.words("grader_flags").unwrap_or_default();
        let modes = ["sum", "avg", "min", "max"].map(String::from);
        let mode = flags
            .iter()
            .rfind(|flag| modes.contains(flag))
            .map_or("sum", String::as_str);
        if mode == "max" {
            return refusal("a group scored by its best case (`max`)");
        } else if score("reject_score").is_some_and(|score| score != 0.0) {
            return refusal("a group that gives points for a wrong answer (`reject_score`)");
        } else if !self.settings[0]["scoring"].is_badvalue() {
            return refusal("the `scoring` key of a draft of the format");
        }
        let each = score("accept_score").unwrap_or(1.0);
        let goes_on = self
            .text("on_reject")
            .is_some_and(|then| then == "continue");
        let (children, cases) = (std::mem::take(&mut self.children), count(self.cases.len()));
        let parts = cases + count(children.len());
        let scoring = if goes_on {
            Scoring::Share
        } else {
            Scoring::All
        };
        let own_score = if mode == "min" { each } else { each * cases };
        let mut groups = vec![self.whole(own_score, scoring)];
        for child in children {
            groups.extend(child.legacy_groups(package)?);
        }
        let path = groups[0].path.clone();
        groups.retain(|group| !group.cases.is_empty());
        match mode {
            "avg" => groups.iter_mut().for_each(|group| group.score /= parts),
            "min" => {
                let score = groups
                    .iter()
                    .map(|group| group.score)
                    .reduce(f64::min)
                    .unwrap_or(0.0);
                let cases = groups.into_iter().flat_map(|group| group.cases).collect();
                let (scoring, needs) = (Scoring::All, Vec::new());
                groups = vec![Group {
                    path,
                    score,
                    scoring,
                    needs,
                    cases,
                }];
            }
            _ => {}
        }
        Ok(groups)
    }

    fn current_groups(mut self, package: &Package) -> Result<Vec<Group>> {
        let is_summed = |node: &Self, usual| {
            scalar(&node.settings[0]["score_aggregation"]).map_or(usual, |how| how == "sum")
        };
        let group = |node: Self, score, is_summed| Group {
            needs: words(&node.settings[0]["require_pass"]).unwrap_or_default(),
            ..node.whole(
                score,
                if is_summed {
                    Scoring::Share
                } else {
                    Scoring::All
                },
            )
        };
        let sums = is_summed(&self, true);
        if !sums || !self.children.iter().any(|child| child.has_settings) {
            return Ok(vec![group(self, 100.0, sums)]);
        }
        let scored = |child: Self| {
            let Some(score) = number(&child.settings[0]["max_score"]) else {
                return Err(package.refusal(
                    &format!("data/{}", child.path),
                    "a group without a `max_score`",
                ));
            };
            let sums = is_summed(&child, false);
            let mut own = group(child, score, sums);
            own.needs
                .extend(words(&self.settings[0]["require_pass"]).unwrap_or_default());
            Ok(own)
        };
        std::mem::take(&mut self.children)
            .into_iter()
            .map(scored)
            .collect()
    }
}

fn needed(package: &Package, name: &str) -> Result<PathBuf> {
    let real = package.find(name)?.filter(|real| real.is_file());
    real.ok_or_else(|| package.error(name, "this half of a case is missing"))
}

fn count(number: usize) -> f64 {
    u32::try_from(number).unwrap_or(u32::MAX).into()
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
