pub struct Tally {}

impl Tally {
    pub fn new() -> Self {
        todo!("make an empty tally in `new`")
    }

    pub fn add(&mut self, digit: i32) {
        todo!("count {digit} in `add`")
    }

    pub fn check(&self) -> bool {
        todo!("look for repeated digits in `check`")
    }

    pub fn print(&self) {
        todo!("draw the tally in `print`")
    }
}
