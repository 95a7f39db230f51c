//! The examination that every field takes.

/// Declares a module `$name` that tests the field laws on the elements that `$strategy` gives.
///
/// `mq_field::Field` must be in scope.
#[macro_export]
macro_rules! field_laws {
    ($name:ident: $field:ty, order_minus_one = $group_order:expr, $strategy:expr) => {
        mod $name {
            use $crate::proptest::prelude::*;

            use super::*;

            fn element() -> impl Strategy<Value = $field> {
                prop_oneof![1 => Just(<$field>::ZERO), 1 => Just(<$field>::ONE), 8 => $strategy]
            }

            proptest! {
                #![proptest_config($crate::seeded(128))]

                #[test]
                fn is_a_commutative_ring(a in element(), b in element(), c in element()) {
                    prop_assert_eq!((a + b, a * b), (b + a, b * a));
                    prop_assert_eq!(((a + b) + c, (a * b) * c), (a + (b + c), a * (b * c)));
                    prop_assert_eq!(a * (b + c), a * b + a * c);
                    prop_assert_eq!((a + <$field>::ZERO, a * <$field>::ONE), (a, a));
                    prop_assert_eq!((a + -a, a - b + b), (<$field>::ZERO, a));
                }

                #[test]
                fn all_but_zero_form_a_group_of_its_order(a in element()) {
                    let expected = if a == <$field>::ZERO { a } else { <$field>::ONE };
                    prop_assert_eq!(a * a.invert_or_zero(), expected);
                    prop_assert_eq!(a.invert_or_zero().invert_or_zero(), a);
                    prop_assert_eq!(a.pow_vartime($group_order), expected);
                }
            }
        }
    };
}
