//! Standard input and named pipes.

use crate::data::Watch;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::sync::mpsc::{self, Receiver};

/// Bytes read and decoded at a time: few enough to stay in the cache.
pub const BLOCK: usize = 1 << 16;

pub fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(match path.as_os_str() == "-" {
        true => Box::new(io::stdin()),
        false => Box::new(std::fs::File::open(path)?),
    })
}

/// Opens and reads on another thread, so that a pipe that has no writer or has stalled cannot
/// outlast the limits.
pub struct Pipe {
    blocks: Receiver<io::Result<Vec<u8>>>,
    block: Cursor<Vec<u8>>,
    watch: Watch,
}

impl Pipe {
    pub fn new(path: &Path, watch: &Watch) -> Self {
        let ((sender, blocks), path) = (mpsc::sync_channel(2), path.to_owned());
        std::thread::spawn(move || {
            let mut bytes = match open(&path) {
                Ok(bytes) => bytes,
                Err(error) => return drop(sender.send(Err(error))),
            };
            loop {
                let mut block = Vec::with_capacity(BLOCK);
                let read = bytes.by_ref().take(BLOCK as u64).read_to_end(&mut block);
                let last = block.len() < BLOCK;
                if sender.send(read.map(|_| block)).is_err() || last {
                    break;
                }
            }
        });
        Self { blocks, block: Cursor::default(), watch: watch.clone() }
    }
}

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.block.position() == self.block.get_ref().len() as u64 {
            let block = self.watch.wait_for(&self.blocks).map_err(io::Error::other)?;
            self.block = Cursor::new(block.transpose()?.unwrap_or_default());
        }
        self.block.read(buffer)
    }
}
