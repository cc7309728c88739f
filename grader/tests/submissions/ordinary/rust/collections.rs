use std::collections::{BTreeMap, BinaryHeap, HashMap};
fn main() {
    let mut counts = HashMap::new();
    "to be or not to be"
        .split(' ')
        .for_each(|word| *counts.entry(word).or_insert(0) += 1);
    println!(
        "{:?} {:?}",
        BTreeMap::from_iter(&counts),
        BinaryHeap::from([1, 5, 2]).pop()
    );
}
