//! Follows a source file's references to the files beside it: modules, headers and classes.

use std::collections::BTreeSet;

use super::paths::{folder_of, stem};
use crate::course::profile::{BuiltIn, JAVA_CLASSES, Profile, found};

/// The paths of the files that the file `name` may mean. Most of them do not exist.
pub fn imported(profile: &Profile, name: &str, source: &[u8]) -> BTreeSet<String> {
    let source = String::from_utf8_lossy(source);
    let mut names = BTreeSet::new();
    for list in found(profile.import, &source) {
        let words = list.split(|c: char| !c.is_alphanumeric() && !r"_-./\".contains(c));
        let words = words.map(|word| word.replace(['.', '\\'], "/").trim_matches('/').to_owned());
        let words: Vec<String> = words.filter(|word| !word.is_empty()).collect();
        // In `from a import b`, b may be a file in a.
        names.extend(words.iter().skip(1).map(|b| format!("{}/{b}", words[0])));
        names.extend(words);
    }
    if profile.id == BuiltIn::Java {
        for own in found(JAVA_CLASSES, &source) {
            names.remove(own);
        }
    }
    let mut paths = BTreeSet::new();
    for template in profile.import_paths {
        let template = template
            .replace("{folder}", folder_of(name))
            .replace("{stem}", stem(name));
        for name in &names {
            let path = template.replace("{name}", name);
            let extensions = profile.extensions.iter().chain(profile.companions);
            paths.extend(extensions.map(|extension| format!("{path}.{extension}")));
        }
    }
    paths.remove(name);
    paths
}

/// Each part of each path that `source` may have in quotes or angle brackets, in lower case.
pub fn quoted_names(source: &[u8]) -> BTreeSet<String> {
    let source = String::from_utf8_lossy(source);
    let quoted = found(r#"(".*"|'.*'|<[\w./]+>)"#, &source).into_iter();
    let parts = quoted.flat_map(|text| text.split(['"', '\'', '<', '>', '/', '\\']));
    parts.map(str::to_lowercase).collect()
}

/// `roots`, and then the files that they refer to, directly or not. `read` gives those that exist.
pub fn reachable(
    profile: &Profile,
    roots: &[impl AsRef<str>],
    mut read: impl FnMut(&str) -> Option<Vec<u8>>,
) -> Vec<String> {
    let mut pending: Vec<String> = roots.iter().map(|root| root.as_ref().to_owned()).collect();
    let (mut seen, mut reached) = (BTreeSet::from_iter(pending.clone()), Vec::new());
    while !pending.is_empty() {
        for name in std::mem::take(&mut pending) {
            if let Some(source) = read(&name) {
                let paths = imported(profile, &name, &source).into_iter();
                pending.extend(paths.filter(|path| seen.insert(path.clone())));
                reached.push(name);
            }
        }
    }
    reached
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is reached from the first of `files`.
    fn reached(files: &[(&str, &str)]) -> Vec<String> {
        let read = |name: &str| Some(files.iter().find(|file| file.0 == name)?.1.into());
        reachable(Profile::of_file(files[0].0).unwrap(), &[files[0].0], read)
    }

    #[test]
    fn each_language_reaches_what_it_refers_to_and_no_more() {
        let rust = [
            ("lib.rs", "mod a;"),
            ("a.rs", "mod b;"),
            ("a/b/mod.rs", ""),
            ("c.rs", ""),
        ];
        assert_eq!(reached(&rust), ["lib.rs", "a.rs", "a/b/mod.rs"]);
        let main = "#include \"lib/a.h\"\n// #include \"b.h\"\n#include \"../c.h\"";
        let cpp = [
            ("m.cc", main),
            ("lib/a.h", ""),
            ("lib/a.cxx", ""),
            ("b.h", ""),
            ("../c.h", ""),
        ];
        assert_eq!(reached(&cpp), ["m.cc", "lib/a.cxx", "lib/a.h"]);
        let main = "import os, a\nfrom p import (\n q)\n# import b";
        let python = [("m.py", main), ("a.py", ""), ("p/q.py", ""), ("b.py", "")];
        assert_eq!(reached(&python), ["m.py", "a.py", "p/q.py"]);
        let main = "class M { A a; /* B */ class C {} }";
        let java = [
            ("M.java", main),
            ("A.java", ""),
            ("B.java", ""),
            ("C.java", ""),
        ];
        assert_eq!(reached(&java), ["M.java", "A.java"]);
    }
}
