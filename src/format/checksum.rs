//! SHA-256, as `sha256sum` prints it.

use itertools::Itertools;
use sha2::{Digest, Sha256};
use std::cell::RefCell;
use std::rc::Rc;

/// Clones share one sum, so a reader can feed it from inside a parser.
#[derive(Clone)]
pub struct Checksum(Rc<RefCell<Sha256>>);

impl Checksum {
    pub fn new() -> Self {
        Self(Rc::new(RefCell::new(Sha256::new())))
    }

    pub fn update(&self, bytes: &[u8]) {
        self.0.borrow_mut().update(bytes);
    }

    pub fn hexadecimal(&self) -> String {
        format!("{:02x}", self.0.borrow().clone().finalize().iter().format(""))
    }
}
