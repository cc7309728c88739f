use std::{cell::RefCell, rc::Rc};
fn main() {
    let list = Rc::new(RefCell::new(vec![1]));
    let other = Rc::clone(&list);
    other.borrow_mut().push(2);
    println!("{:?} {}", list.borrow(), Rc::strong_count(&list));
}
