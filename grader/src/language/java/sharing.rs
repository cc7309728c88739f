//! Whether a program's cases may share a JVM.
//!
//! There each case gets fresh copies of the program's classes, but the library's are shared. So the
//! program may call only those parts of the library that remember nothing, and that leave nothing
//! to chance: a case that fails there is run again by itself, which must not be a second throw.

use super::class_file::Class;

const PACKAGES: [&str; 8] = [
    "java.lang",
    "java.lang.runtime",
    "java.math",
    "java.text",
    "java.util",
    "java.util.function",
    "java.util.regex",
    "java.util.stream",
];
/// The starts of the names of classes in those that are left out.
const BUT_NOT: [&str; 14] = [
    "Calendar",
    "ClassLoader",
    "Date",
    "Inheritable",
    "Module",
    "Process",
    "Random",
    "Runtime",
    "ServiceLoader",
    "SplittableRandom",
    "Stack",
    "Thread",
    "Timer",
    "UUID",
];
/// Allowed all the same. Those of `invoke` are what javac makes of a lambda.
const CLASSES: [&str; 20] = [
    "java.lang.RuntimeException",
    "java.util.Stack",
    "java.io.BufferedInputStream",
    "java.io.BufferedOutputStream",
    "java.io.BufferedReader",
    "java.io.BufferedWriter",
    "java.io.DataInputStream",
    "java.io.IOException",
    "java.io.InputStream",
    "java.io.InputStreamReader",
    "java.io.OutputStream",
    "java.io.OutputStreamWriter",
    "java.io.PrintStream",
    "java.io.PrintWriter",
    "java.io.Serializable",
    "java.io.StreamTokenizer",
    "java.lang.invoke.LambdaMetafactory",
    "java.lang.invoke.MethodHandles",
    "java.lang.invoke.MethodHandles$Lookup",
    "java.nio.charset.StandardCharsets",
];
/// Methods of allowed classes that are not.
const METHODS: [&str; 20] = [
    "clearProperty",
    "currentTimeMillis",
    "exit",
    "finalize",
    "forName",
    "getProperties",
    "getStackTrace",
    "identityHashCode",
    "intern",
    "load",
    "loadLibrary",
    "nanoTime",
    "parallel",
    "parallelStream",
    "random",
    "setDefault",
    "setProperties",
    "setProperty",
    "setSecurityManager",
    "shuffle",
];

pub fn is_safe(classes: &[Class]) -> bool {
    let is_own = |name: &str| classes.iter().any(|class| class.name == name);
    let used = || classes.iter().flat_map(|class| &class.uses);
    let calls = |names: &[&str]| {
        let mut all = classes.iter().flat_map(|class| &class.calls);
        all.any(|(owner, method)| !is_own(owner) && names.contains(&&**method))
    };
    // The order of the program's own objects in a hash table depends on what ran before.
    let may_walk_objects = classes.iter().filter(|class| !class.has_main).count() > 1
        && used().any(|name| name.starts_with("java.util.Hash"))
        && calls(&["iterator", "stream", "forEach"]);
    used().all(|name| is_own(name) || is_allowed(name)) && !calls(&METHODS) && !may_walk_objects
}

fn is_allowed(name: &str) -> bool {
    let (package, class) = name.rsplit_once('.').unwrap_or_default();
    let is_array = name.starts_with('[');
    is_array
        || CLASSES.contains(&name)
        || (PACKAGES.contains(&package) && !BUT_NOT.iter().any(|start| class.starts_with(start)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_remembers_nothing_is_safe() {
        for (owner, method, expected) in [
            ("java.util.HashSet", "add", true),
            ("java.lang.RuntimeException", "<init>", true),
            ("Main", "shuffle", true),
            ("java.lang.System", "setProperty", false),
            ("java.lang.Math", "random", false),
            ("java.lang.Thread", "start", false),
            ("java.io.FileReader", "<init>", false),
            (
                "java.util.concurrent.Executors",
                "newFixedThreadPool",
                false,
            ),
        ] {
            let class = Class {
                name: "Main".to_owned(),
                uses: vec![owner.to_owned()],
                calls: vec![(owner.to_owned(), method.to_owned())],
                ..Class::default()
            };
            assert_eq!(is_safe(&[class]), expected, "{owner}.{method}");
        }
    }
}
