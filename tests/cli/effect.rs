//! `imset effect`.
