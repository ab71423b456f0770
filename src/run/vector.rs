//! Vector instructions, chosen at run time.

/// Compiles a function twice, for any processor and for one with AVX2, and picks on each call.
/// Both give the same bits, because Rust never fuses or reorders floating-point operations.
macro_rules! vectorised {
    ($(#[$doc:meta])* $vis:vis fn $name:ident($($arg:ident: $kind:ty),* $(,)?) $(-> $out:ty)? $body:block) => {
        $(#[$doc])*
        #[inline]
        $vis fn $name($($arg: $kind),*) $(-> $out)? {
            #[inline(always)]
            fn portable($($arg: $kind),*) $(-> $out)? $body

            #[cfg(target_arch = "x86_64")]
            if std::arch::is_x86_feature_detected!("avx2") {
                #[target_feature(enable = "avx2")]
                fn wide($($arg: $kind),*) $(-> $out)? {
                    portable($($arg),*)
                }
                // SAFETY: the processor has just been seen to have AVX2.
                return unsafe { wide($($arg),*) };
            }
            portable($($arg),*)
        }
    };
}

pub(crate) use vectorised;
