//! Structural accuracy of one graph against another.
