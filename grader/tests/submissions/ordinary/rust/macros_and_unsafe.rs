macro_rules! twice {
    ($value:expr) => {
        2 * $value
    };
}
fn main() {
    let numbers = [20, 21];
    println!("{}", twice!(unsafe { *numbers.as_ptr().add(1) }));
}
