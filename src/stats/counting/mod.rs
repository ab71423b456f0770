//! The innermost step of counting, on a block of lanes: with NEON on Arm, and elsewhere plainly,
//! in a form that the compiler turns into vector instructions. On Arm it makes up to twice
//! as many of the plain form. The other kernels of `vectorised!` it turns into NEON by itself.

#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(any(test, not(target_arch = "aarch64")))]
mod plain;
#[cfg(test)]
mod tests;

#[cfg(target_arch = "aarch64")]
pub use neon::Masked;
#[cfg(not(target_arch = "aarch64"))]
pub use plain::Masked;
