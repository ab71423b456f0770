//! SHA-256, as `sha256sum` prints it.

use itertools::Itertools;
use ring::digest::{Context, SHA256};
use std::cell::RefCell;
use std::rc::Rc;

/// Clones share one sum, so a reader can feed it from inside a parser.
#[derive(Clone)]
pub struct Checksum(Rc<RefCell<Context>>);

impl Checksum {
    pub fn new() -> Self {
        Self(Rc::new(RefCell::new(Context::new(&SHA256))))
    }

    pub fn update(&self, bytes: &[u8]) {
        self.0.borrow_mut().update(bytes);
    }

    pub fn hexadecimal(&self) -> String {
        format!("{:02x}", self.0.borrow().clone().finish().as_ref().iter().format(""))
    }
}
