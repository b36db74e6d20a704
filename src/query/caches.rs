//! A place for what each strategy remembers, in a type that only it can see into.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use crate::eval::Position;
use crate::solver::Fact;

pub trait Cache: Any {
    fn bytes(&self) -> usize {
        0
    }

    /// What it can tell about a position with no further work.
    fn known(&self, _position: &Position) -> Option<Fact> {
        None
    }
}

/// One cache, once to be found by its type and once to be asked.
type Entry = (Rc<dyn Any>, Rc<RefCell<dyn Cache>>);

#[derive(Default)]
pub struct Caches(RefCell<Vec<Entry>>);

impl Caches {
    pub fn get<T: Cache + Default>(&self) -> Rc<RefCell<T>> {
        let known = self.0.borrow().iter().find_map(|(cache, _)| cache.clone().downcast().ok());
        known.unwrap_or_else(|| {
            let fresh = Rc::<RefCell<T>>::default();
            self.0.borrow_mut().push((fresh.clone(), fresh.clone()));
            fresh
        })
    }

    pub fn is_busy(&self) -> bool {
        self.0.borrow().iter().any(|(_, cache)| cache.try_borrow_mut().is_err())
    }

    pub fn clear(&self) {
        self.0.borrow_mut().clear();
    }

    pub fn bytes(&self) -> usize {
        self.0.borrow().iter().filter_map(|(_, cache)| Some(cache.try_borrow().ok()?.bytes())).sum()
    }

    pub fn known(&self, position: &Position) -> Option<Fact> {
        self.0.borrow().iter().find_map(|(_, cache)| cache.try_borrow().ok()?.known(position))
    }
}
