//! Whatever can be fixed for a run is the same each time.

use super::{assert_passes, language_case, shell_case};

#[test]
fn hash_order_and_addresses_are_the_same_each_time() {
    let source = r#"fn main() {
        let numbers: std::collections::HashSet<u32> = (0..20).collect();
        println!("{numbers:?} {:p} {:p} {:p}", &numbers, Box::new(1), main as fn());
    }"#;
    let course = language_case("rust", "main.rs", "");
    course.write("main.rs", source);
    let printed = || course.stdout("run --submission main.rs --case all/one");
    let first = printed();
    assert!(first.contains("19"), "{first}");
    assert_eq!(first, printed());
}

#[test]
fn so_are_the_zone_the_locale_and_the_mode_of_new_files() {
    let course = shell_case("", "00:00 UTC\nC.UTF-8\n0022\n");
    assert_passes(&course, "main.sh", "date -d @0 '+%R %Z'; echo $LANG; umask");
}
