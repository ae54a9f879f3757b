//! Macros for the index's small types.

/// Defines an enum with a list of its variants, so that tests and benchmarks cannot miss one.
macro_rules! enum_with_all {
    ($(#[$doc:meta])* pub enum $name:ident { $($(#[$variant_doc:meta])* $variant:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum $name { $($(#[$variant_doc])* $variant,)* }

        #[cfg(feature = "internals")]
        #[allow(dead_code, reason = "only benchmarks list the optimizations")]
        impl $name {
            /// Every variant.
            pub const ALL: &[$name] = &[$($name::$variant,)*];
        }
    };
}

/// Defines the id type of a slab. It is never zero, so an `Option` of it takes no extra space.
macro_rules! slab_id {
    ($(#[$doc:meta])* $visibility:vis struct $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        $visibility struct $name(core::num::NonZeroU32);

        impl crate::store::SlabId for $name {
            #[inline(always)]
            fn from_index(index: u32) -> Self {
                $name(core::num::NonZeroU32::MIN.saturating_add(index))
            }

            #[inline(always)]
            fn to_index(self) -> u32 {
                self.0.get() - 1
            }
        }
    };
}
