//! Turns the tree of test data into a flat list of groups that score as the package does. What
//! would score otherwise is refused.

use std::mem::take;

use yaml_rust2::Yaml;

use super::data::{self, Group, Node};
use super::package::{Package, number, scalar, words};
use crate::model::Scoring;
use crate::util::error::{Error, Result};

/// The samples, if there are any, and then the secret groups. If the package `has_scores`, its
/// validator may score each case.
pub fn groups(package: &Package, is_scored: bool, has_scores: bool) -> Result<Vec<Group>> {
    let (sample, secret, top) = data::read(package)?;
    let mut groups = vec![sample.whole(0.0, Scoring::Share)];
    if is_scored {
        groups.extend(
            Scorer {
                package,
                has_scores,
            }
            .groups(secret, &top)?,
        );
    } else {
        let needs = vec!["sample".to_owned()];
        groups.push(Group {
            needs,
            ..secret.whole(100.0, Scoring::All)
        });
    }
    groups.retain(|group| !group.cases.is_empty());
    if groups.iter().all(|group| group.score <= 0.0) {
        return Err(package.error("data/secret", "there is no case here that is worth points"));
    }
    Ok(groups)
}

struct Scorer<'a> {
    package: &'a Package,
    /// Whether the validator may give a case less than its whole score.
    has_scores: bool,
}

impl Scorer<'_> {
    /// `top` has the settings of data/ itself.
    fn groups(&self, secret: Node, top: &Yaml) -> Result<Vec<Group>> {
        // Drafts of the newer format still scored by testdata.yaml.
        let is_legacy = |node: &Node| !node.has_settings && node.settings[0].as_hash().is_some();
        if !self.package.is_legacy() && !secret.children.iter().chain([&secret]).any(is_legacy) {
            return self.current(secret);
        }
        let ignores_sample = words(&top["grader_flags"]).unwrap_or_default();
        let ignores_sample = ignores_sample.iter().any(|flag| flag == "ignore_sample");
        let goes_on = scalar(&top["on_reject"]).is_some_and(|then| then == "continue");
        let mut groups = self.legacy(secret)?;
        for group in groups.iter_mut().filter(|_| !goes_on && !ignores_sample) {
            group.needs.push("sample".to_owned());
        }
        Ok(groups)
    }

    fn refusal(&self, path: &str, what: &str) -> Error {
        self.package.refusal(&format!("data/{path}"), what)
    }

    fn legacy(&self, mut node: Node) -> Result<Vec<Group>> {
        let path = node.path.clone();
        let refuse = |what| Err(self.refusal(&path, what));
        let score = |key| node.text(key).and_then(|text| text.parse::<f64>().ok());
        let flags = node.words("grader_flags").unwrap_or_default();
        let mut modes = flags.iter().map(String::as_str);
        let mode = modes.rfind(|flag| ["sum", "avg", "min", "max"].contains(flag));
        let mode = mode.unwrap_or("sum");
        let breaks = node.text("on_reject").is_none_or(|then| then != "continue");
        let (cases, parts) = (node.cases.len(), node.cases.len() + node.children.len());
        if mode == "max" {
            return refuse("a group scored by its best case (`max`)");
        } else if score("reject_score").is_some_and(|score| score != 0.0) {
            return refuse("a group that gives points for a wrong answer (`reject_score`)");
        } else if !node.settings[0]["scoring"].is_badvalue() {
            return refuse("the `scoring` key of a draft of the format");
        } else if breaks && mode == "avg" && parts > 1 {
            return refuse("a group that averages its cases up to a failure (`avg` with `break`)");
        } else if breaks && mode == "sum" && cases > 0 && parts > cases {
            return refuse("a group of both cases and groups that ends at a failure (`break`)");
        }

        let mut each = score("accept_score").unwrap_or(1.0);
        if self.has_scores && cases > 0 {
            // The range of a group above is for all of the groups in it together.
            let own = &node.settings[..if path == "secret" { 2 } else { 1 }];
            let range = own.iter().find_map(|own| words(&own["range"]));
            let most = range.and_then(|range| range.get(1)?.parse::<f64>().ok());
            let Some(most) = most.filter(|most| most.is_finite() && *most > 0.0) else {
                return refuse(
                    "a group that its validator scores, with no `range` that has an end,",
                );
            };
            each = if mode == "sum" {
                most / count(parts)
            } else {
                most
            };
            node.cases
                .iter_mut()
                .for_each(|case| case.max_score = Some(each));
        }
        let (score, scoring) = match mode {
            "min" => (each, Scoring::All),
            _ if !breaks => (each * count(cases), Scoring::Share),
            _ if cases == 1 => (each, Scoring::All),
            _ => (each * count(cases), Scoring::UntilFailure),
        };
        let children = take(&mut node.children);
        let mut groups = vec![node.whole(score, scoring)];
        groups.retain(|group| !group.cases.is_empty());
        // The groups whose failure ends this one.
        let mut before: Vec<String> = Vec::new();
        for child in children {
            let flags = child.words("grader_flags").unwrap_or_default();
            let has = |flag: &str| flags.iter().any(|own| own == flag);
            if breaks && has("accept_if_any_accepted") {
                return refuse("a group that ends at a failure, of groups that pass by any case,");
            }
            let mut own = self.legacy(child)?;
            for group in &mut own {
                group.needs.extend(before.clone());
            }
            if breaks && !has("always_accept") {
                before.extend(own.iter().map(|group| group.path.clone()));
            }
            groups.extend(own);
        }
        if mode == "avg" {
            for group in &mut groups {
                group.score /= count(parts);
            }
        } else if mode == "min" && parts > cases {
            return self.least_of(path, groups, parts - cases + usize::from(cases > 0));
        }
        Ok(groups)
    }

    /// One group that earns the least of what `groups` do, which came of so many `parts`.
    fn least_of(&self, path: String, groups: Vec<Group>, parts: usize) -> Result<Vec<Group>> {
        let is_whole = |group: &Group| group.scoring == Scoring::All || group.cases.len() == 1;
        if self.has_scores || groups.len() > parts || !groups.iter().all(is_whole) {
            let what = "a group scored by the least of groups that can earn a part (`min`)";
            return Err(self.refusal(&path, what));
        }
        let scores = groups.iter().map(|group| group.score);
        Ok(vec![Group {
            path,
            score: scores.reduce(f64::min).unwrap_or(0.0),
            scoring: Scoring::All,
            needs: Vec::new(),
            cases: groups.into_iter().flat_map(|group| group.cases).collect(),
        }])
    }

    fn current(&self, mut secret: Node) -> Result<Vec<Group>> {
        let how = aggregation(&secret, "sum");
        if how == "pass-fail" || !secret.children.iter().any(|child| child.has_settings) {
            return Ok(vec![self.current_group(secret, "sum", Some(100.0))?]);
        } else if how != "sum" {
            return Err(self.refusal("secret", "a problem scored by its worst group (`min`)"));
        }
        let needs = words(&secret.settings[0]["require_pass"]).unwrap_or_default();
        let group = |child| {
            let mut own = self.current_group(child, "pass-fail", None)?;
            own.needs.extend(needs.clone());
            Ok(own)
        };
        take(&mut secret.children).into_iter().map(group).collect()
    }

    /// `how` and `score` hold where the group does not say.
    fn current_group(&self, node: Node, how: &str, score: Option<f64>) -> Result<Group> {
        let (how, stated) = (aggregation(&node, how), &node.settings[0]["max_score"]);
        let score = if stated.is_badvalue() {
            score
        } else {
            number(stated)
        };
        let Some(score) = score else {
            return Err(self.refusal(&node.path, "a group without a `max_score`"));
        };
        let needs = words(&node.settings[0]["require_pass"]).unwrap_or_default();
        let scoring = if how == "sum" {
            Scoring::Share
        } else {
            Scoring::All
        };
        let mut group = node.whole(score, scoring);
        if self.has_scores && how != "pass-fail" && score > 0.0 {
            let sharing = if how == "sum" { group.cases.len() } else { 1 };
            let each = score / count(sharing);
            group
                .cases
                .iter_mut()
                .for_each(|case| case.max_score = Some(each));
        }
        Ok(Group { needs, ..group })
    }
}

fn aggregation(node: &Node, usual: &str) -> String {
    scalar(&node.settings[0]["score_aggregation"]).unwrap_or(usual.to_owned())
}

fn count(number: usize) -> f64 {
    u32::try_from(number).unwrap_or(u32::MAX).into()
}
