//! The exercise of `Scratch::double`: print twice the number, in `sh`.

/// Answers worth 100, 60 and 0.
pub const RIGHT: &str = "read n; echo $((n * 2))\n";
pub const SMALL_ONLY: &str = "read n; echo $((n * 2 % 100))\n";
pub const WRONG: &str = "echo no\n";
/// Needs `Scratch::short_limit`, or an interrupt.
pub const HANGS: &str = "while :; do :; done\n";

pub const SETTINGS: &str = r#"title = "Doubling"
limits = { cpu_seconds = 60 }

[languages.shell]
files = ["answer.sh"]
run = ["sh", "{build}/answer.sh"]

[[groups]]
name = "small"
points = 60

[[groups]]
name = "large"
points = 40
hidden = true
"#;
