//! The worked examples of the assignment are what the reference prints.

const ASSIGNMENT: &str = include_str!("../../../../exercises/solver/README.md");

#[test]
fn every_example_is_true() {
    let blocks = ASSIGNMENT.split("```text\n").skip(1);
    let (mut printed, mut outputs) = (String::new(), 0);
    for block in blocks.filter_map(|rest| rest.split("```").next()) {
        if block.starts_with("MATRIX") {
            printed = crate::common::output(block);
            continue;
        }
        let mut rest = printed.as_str();
        for excerpt in block.split("...\n") {
            let Some(at) = rest.find(excerpt) else {
                panic!("the assignment shows\n{excerpt}but the reference prints\n{printed}");
            };
            rest = &rest[at + excerpt.len()..];
        }
        outputs += 1;
    }
    assert!(outputs >= 6, "only {outputs} examples were found");
}
