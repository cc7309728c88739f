use std::{sync::mpsc, thread, time::Duration};
fn main() {
    let (sender, receiver) = mpsc::channel();
    println!("{:?}", receiver.recv_timeout(Duration::from_millis(10)));
    thread::spawn(move || sender.send("hello"));
    println!("{:?}", Vec::from_iter(receiver));
}
