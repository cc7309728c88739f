use std::fmt::Display;
fn longest<'a>(a: &'a str, b: &'a str) -> &'a str {
    if a.len() > b.len() {
        a
    } else {
        b
    }
}
fn main() {
    let all: [Box<dyn Display>; 2] = [Box::new(1.5), Box::new(longest("ab", "abc"))];
    all.iter().for_each(|one| println!("{one}"));
}
