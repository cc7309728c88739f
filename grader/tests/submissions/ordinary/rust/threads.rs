use std::{sync::Mutex, thread};
fn main() {
    let total = Mutex::new(0);
    thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(|| *total.lock().unwrap() += 1))));
    println!(
        "{} {}",
        total.lock().unwrap(),
        thread::available_parallelism().is_ok()
    );
}
