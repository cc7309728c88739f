struct Noisy(&'static str);
impl Drop for Noisy {
    fn drop(&mut self) {
        println!("{} is dropped", self.0);
    }
}
fn main() {
    let (_kept, moved) = (Noisy("kept"), Noisy("moved"));
    drop(moved);
}
