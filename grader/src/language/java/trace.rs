//! Reads the stack trace of an uncaught exception.

use crate::language::crash::Crash;
use crate::model::Verdict;
use crate::submission::Submission;

const HEAD: &str = "Exception in thread \"";
/// Exceptions that only carry another.
const WRAPPERS: [&str; 4] = [
    "java.lang.reflect.InvocationTargetException",
    "java.lang.ExceptionInInitializerError",
    "java.util.concurrent.ExecutionException",
    "java.util.concurrent.CompletionException",
];

pub fn crash(stderr: &str, code: Option<&Submission>) -> Option<Crash> {
    let start = stderr.rfind(HEAD)?;
    let (_thread, all) = stderr[start + HEAD.len()..].split_once("\" ")?;
    let mut causes = all.split("\nCaused by: ");
    let is_real = |trace: &&str| !WRAPPERS.iter().any(|name| trace.starts_with(name));
    let trace = causes.find(is_real).unwrap_or(all);
    let exception = trace.lines().next()?;
    // The standard library's frames start with their module, as in java.base/java.util.Arrays.
    let frame = |line: &'_ str| {
        let (method, place) = line.strip_prefix("\tat ")?.split_once('(')?;
        let (file, number) = place.strip_suffix(')')?.split_once(':')?;
        let at = code?.locate(file, number.parse().ok()?)?;
        let name = method.rsplit('.').next()?.to_owned();
        (!method.contains('/')).then_some((at, name))
    };
    let frames: Vec<_> = trace.lines().filter_map(frame).take(40).collect();
    let mut crash = Crash::new(Verdict::Exception, exception, start);
    match exception.split(':').next()? {
        "java.lang.StackOverflowError" => {
            let methods: Vec<&str> = frames.iter().map(|(_, name)| &**name).collect();
            crash = Crash::overflow("StackOverflowError", &methods, start);
        }
        "java.lang.OutOfMemoryError" => crash.verdict = Verdict::MemoryLimit,
        // What NetBeans and VS Code put in a method that is still to be written.
        "java.lang.UnsupportedOperationException"
            if ["Not supported yet", "Unimplemented"]
                .iter()
                .any(|words| exception.contains(words)) =>
        {
            crash.verdict = Verdict::NotImplemented;
        }
        "java.util.NoSuchElementException" if trace.contains("java.util.Scanner.") => {
            crash = crash.advise(
                "It reads past the end of the input. Use one `Scanner` for all of it: each reads ahead.",
            );
        }
        _ => {}
    }
    crash.location = frames.into_iter().next().map(|(at, _)| at);
    Some(crash)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cause_is_told_at_the_students_own_line() {
        let work = Submission::of_text("Arrays.java", "one\ntwo\nthree\n");
        let stderr = "mine\nException in thread \"main\" java.lang.reflect.InvocationTargetException\n\
            \tat Driver.main(Driver.java:1)\nCaused by: java.lang.IllegalStateException: no\n\
            \tat java.base/java.util.Arrays.fill(Arrays.java:1)\n\tat a.Arrays.f(Arrays.java:3)\n";
        let crash = crash(stderr, Some(&work)).unwrap();
        assert_eq!(crash.message, "java.lang.IllegalStateException: no");
        assert_eq!((crash.start, crash.location.unwrap().line), (5, 3));
    }
}
