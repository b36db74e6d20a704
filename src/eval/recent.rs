//! What has been worked out about the last few long strings or lists. A loop or a recursion asks about the
//! same one again and again, and going through it each time would take quadratic time.

use std::cell::RefCell;
use std::rc::Rc;

const KEPT: usize = 4;

/// Each item is held, so no other can take its address.
#[derive(Debug)]
pub struct Recent<T: ?Sized, Fact>(RefCell<Vec<(Rc<T>, Fact)>>);

impl<T: ?Sized, Fact> Default for Recent<T, Fact> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T: ?Sized, Fact: Clone> Recent<T, Fact> {
    pub fn about(&self, item: &Rc<T>, work_out: impl FnOnce() -> Fact) -> Fact {
        let mut recent = self.0.borrow_mut();
        let known = recent.iter().position(|(other, _)| Rc::ptr_eq(other, item));
        let latest = known.map_or_else(|| (item.clone(), work_out()), |at| recent.remove(at));
        recent.truncate(KEPT - 1);
        recent.insert(0, latest);
        recent[0].1.clone()
    }
}
