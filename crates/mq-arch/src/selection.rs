//! Which back end runs.

use crate::Backend;

/// `MQ_BACKEND` is set to something that names no back end.
#[derive(Clone, Copy, Debug, Eq, PartialEq, thiserror::Error)]
#[error("MQ_BACKEND must be portable, ssse3, avx2, avx2-gfni, avx512-gfni or neon")]
#[non_exhaustive]
pub struct UnknownBackend;

#[cfg(feature = "std")]
std::thread_local! {
    static ACTIVE: core::cell::Cell<Option<Backend>> = const { core::cell::Cell::new(None) };
}

impl Backend {
    /// The back end that operations on this thread use.
    ///
    /// That is the fastest one available. With the `std` feature, the environment variable
    /// `MQ_BACKEND` caps the choice; it is read once, and ignored if it names no back end.
    #[inline]
    pub fn active() -> Self {
        #[cfg(feature = "std")]
        {
            static CHOSEN: std::sync::OnceLock<Backend> = std::sync::OnceLock::new();
            let choose = || Self::from_environment().unwrap_or_else(|_| Self::fastest());
            ACTIVE.get().unwrap_or_else(|| *CHOSEN.get_or_init(choose))
        }
        #[cfg(not(feature = "std"))]
        Self::fastest()
    }

    /// Makes this the active back end of the calling thread while `work` runs.
    #[cfg(feature = "std")]
    pub fn scope<T>(self, work: impl FnOnce() -> T) -> T {
        struct Restore(Option<Backend>);
        impl Drop for Restore {
            fn drop(&mut self) {
                ACTIVE.set(self.0);
            }
        }
        let _restore = Restore(ACTIVE.replace(Some(self)));
        work()
    }

    /// The fastest available back end that `MQ_BACKEND` allows.
    ///
    /// # Errors
    ///
    /// If the variable names no back end. A program can call this at start-up to report a typo.
    #[cfg(feature = "std")]
    pub fn from_environment() -> Result<Self, UnknownBackend> {
        // `std::env` would copy the value to the heap, which one-use signing must never touch.
        #[cfg(any(unix, windows))]
        {
            use core::ffi::{CStr, c_char};
            unsafe extern "C" {
                fn getenv(name: *const c_char) -> *const c_char;
            }
            // SAFETY: the name ends in a zero byte.
            let value = unsafe { getenv(c"MQ_BACKEND".as_ptr()) };
            if !value.is_null() {
                // SAFETY: `getenv` gave a C string. Whoever changes the environment must see to it
                // that no other thread is reading it.
                return Self::capped(unsafe { CStr::from_ptr(value) }.to_bytes());
            }
        }
        Ok(Self::fastest())
    }

    fn fastest() -> Self {
        Self::available().last().unwrap_or(Self::PORTABLE)
    }

    #[cfg(feature = "std")]
    fn capped(cap: &[u8]) -> Result<Self, UnknownBackend> {
        let cap = cap.trim_ascii();
        if cap.is_empty() {
            return Ok(Self::fastest());
        }
        let place =
            Self::NAMES.iter().position(|(name, _)| cap.eq_ignore_ascii_case(name.as_bytes()));
        let allowed = match Self::NAMES.split_at(place.ok_or(UnknownBackend)? + 1).0 {
            [.., (_, false)] => return Ok(Self::PORTABLE),
            names => names,
        };
        let fastest =
            Self::available().filter(|backend| allowed.contains(&(backend.name(), true))).last();
        Ok(fastest.unwrap_or(Self::PORTABLE))
    }
}

#[cfg(all(test, feature = "std"))]
mod tests {
    use super::*;

    #[test]
    fn a_cap_selects_its_back_end() {
        for backend in Backend::available() {
            assert_eq!(Backend::capped(backend.name().as_bytes()), Ok(backend));
            let as_typed = std::format!(" {}\r\n", backend.name().to_uppercase());
            assert_eq!(Backend::capped(as_typed.as_bytes()), Ok(backend));
        }
        let best = |is_ours| Ok(if is_ours { Backend::fastest() } else { Backend::PORTABLE });
        assert_eq!(Backend::capped(b"avx512-gfni"), best(cfg!(target_arch = "x86_64")));
        assert_eq!(Backend::capped(b""), Ok(Backend::fastest()));
        assert_eq!(Backend::capped(b"neon"), best(cfg!(has_neon)));
        assert_eq!(Backend::capped(b"avx3"), Err(UnknownBackend));
    }

    #[test]
    fn scopes_nest_and_end() {
        let before = Backend::active();
        Backend::fastest().scope(|| {
            assert_eq!(Backend::PORTABLE.scope(Backend::active), Backend::PORTABLE);
            assert_eq!(Backend::active(), Backend::fastest());
        });
        assert_eq!(Backend::active(), before);
    }
}
