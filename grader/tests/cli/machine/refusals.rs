//! A failure names what its run was refused, and nothing that a runtime merely probed.

use std::net::TcpListener;

use serde_json::{Value, json};

use super::{assert_passes, language_case, shell_case};
use crate::common::{Scratch, assert_has, report, stdout};

/// What the failure of `source`, which must fail, says was refused.
#[track_caller]
fn refused(course: &Scratch, file: &str, source: &str) -> Value {
    let mut report = report(&mut course.check_file(file, source, ""));
    assert_eq!(report["verdict"], "wrong_output", "{report:#}");
    report["cases"][0]["failure"]["refused"].take()
}

#[test]
fn files_outside_its_folder_are_named() {
    let course = shell_case("", "ok\n");
    let secret = course.write("secret", "ok\n").display().to_string();
    let script = format!("exec 2> /dev/null; cat {secret}; chmod 0 {secret}; echo > {secret}; :");
    let attempts = ["read", "change", "write"].map(|verb| format!("{verb} {secret}"));
    assert_eq!(refused(&course, "main.sh", &script), json!(attempts));
}

#[test]
fn the_text_report_says_it_in_words() {
    let course = shell_case("", "ok\n");
    let text = stdout(&mut course.check_file("main.sh", "ls /; :", ""));
    assert_has(&text, "The grader did not allow it to read /.");
}

#[test]
fn a_refusal_alone_fails_nothing() {
    assert_passes(&shell_case("", "ok\n"), "main.sh", "ls / || echo ok");
}

#[test]
fn its_own_modes_are_no_refusal() {
    let script = "echo > own; chmod 400 own; (echo > own); :";
    assert_eq!(
        refused(&shell_case("", "ok\n"), "main.sh", script),
        Value::Null
    );
}

#[test]
fn a_file_that_runtimes_probe_is_named_only_if_the_program_complains() {
    let course = shell_case("", "ok\n");
    let silent = refused(&course, "main.sh", "cat /proc/cmdline 2> /dev/null; :");
    assert_eq!(silent, Value::Null);
    let told = refused(&course, "main.sh", "cat /proc/cmdline; :");
    assert_eq!(told, json!(["read /proc/cmdline"]));
}

#[test]
fn the_network_is_named() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let source = format!("fn main() {{ drop(std::net::TcpStream::connect(\"{address}\")); }}");
    let course = language_case("rust", "main.rs", "ok\n");
    assert_eq!(
        refused(&course, "main.rs", &source),
        json!(["use the network"])
    );
}

#[test]
#[ignore = "needs a JDK"]
fn a_jvm_is_refused_nothing_that_matters() {
    let source = r#"public class Main {
        public static void main(String[] args) throws Exception {
            java.nio.file.Files.readString(java.nio.file.Files.createTempFile("a", "b"));
            new ProcessBuilder("true").start().waitFor();
            System.out.println(java.time.ZonedDateTime.now() + System.getProperty("user.name"));
        }
    }"#;
    let course = language_case("java", "Main.java", "ok\n");
    assert_eq!(refused(&course, "Main.java", source), Value::Null);
}
